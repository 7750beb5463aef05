package store

import (
	"errors"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
)

func TestARecordingFollowsItsCall(t *testing.T) {
	// A call is written TOOL.LABEL=ID.
	parse := func(list string) (calls []contract.Call) {
		for word := range strings.FieldsSeq(list) {
			name, id, _ := strings.Cut(word, "=")
			name, label, _ := strings.Cut(name, ".")
			calls = append(calls, contract.Call{
				Method: contract.CallTool, Name: name, Label: label, Arguments: []byte(`{"id":"` + id + `"}`),
				Answer: contract.Answer{Result: []byte(`{}`)}, Exchanges: []contract.Exchange{{Upstream: "api", Method: "GET", Path: "/" + id}},
			})
		}
		return calls
	}
	stored, s := Files{}, &contract.Snapshot{Calls: parse("get=a get.2=b put=a")}
	if err := errors.Join(stored.putCalls(s.Calls), stored.putRecordings(s)); err != nil {
		t.Fatal(err)
	}
	for planned, want := range map[string]string{
		"get=a get.2=b put=a":         "get get.2 put",
		"get=b put=a":                 "get.2 put",
		"get=b get.2=a put=a":         "get.2 get put",
		"get.first=a get.2=b put=a":   "get get.2 put",
		"get=a get.2=b save=a":        "get get.2 put",
		"get=c get.2=b put=a":         "get get.2 put",
		"get=a get.2=b get.3=a put=a": "get get.2 get.3 put",
		"get=a get.2=b put=c del=a":   "get get.2 put del",
	} {
		origins := strings.Join(stored.RecordingOrigins(parse(planned))[1:], " ")
		if got := strings.NewReplacer("upstream/", "", ".json", "").Replace(origins); got != want {
			t.Errorf("%s: got %s, want %s", planned, got, want)
		}
	}
}
