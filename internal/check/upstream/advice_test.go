package upstream

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

func TestAdviceOnAChangedRequest(t *testing.T) {
	const update = "If the server is right, run mcpsnap -update, which needs no credentials."
	s := step{Options: Options{UpdateCommand: "mcpsnap -update", SpellMasks: config.SpellMasks}}
	for d, want := range map[upstream.Difference]string{
		{Path: "json.private", Was: "true", Now: "false"}:         update,
		{Path: "query.state", Was: `"open"`}:                      update,
		{Path: "json.id", Was: `"a1"`, Now: `"<uuid-1>"`}:         update,
		{Path: "json.meta.ts", Was: "1", Now: "2"}:                update + " If a value changes on every run, add to the call: " + `masks: [{path: "meta.ts"}]`,
		{Path: "query.appid", Was: `"${API_KEY}"`, Now: `"none"`}: "If API_KEY is merely not set, give it a default, as in ${API_KEY:-placeholder}. " + update,
	} {
		if got := s.adviseOn([]upstream.Difference{d}); got != want {
			t.Errorf("%s:\n got %s\nwant %s", d.Path, got, want)
		}
	}
}

func TestAdviceOnARefusedRecording(t *testing.T) {
	refused := upstream.Outcome{Step: upstream.Step{Record: true}, Exchanges: []contract.Exchange{{Method: "GET", Path: "/a", Response: []byte(`{"status":401}`)}}}
	for _, recordsAll := range []bool{true, false} {
		earlier := upstream.Outcome{Step: upstream.Step{Record: recordsAll}}
		s := step{
			Outcome: refused, call: contract.Call{Name: "get", Answer: contract.Answer{Result: []byte(`{"isError":true}`)}},
			Options: Options{Traffic: upstream.Traffic{Steps: []upstream.Outcome{earlier, earlier, refused}}, RecordCommand: func(calls string) string { return "-record=" + calls }},
		}
		if fix := s.failedRecording()[0].Fix; strings.HasSuffix(fix, "-record=CALL,get") == recordsAll {
			t.Errorf("recording all is %t, and the advice is %s", recordsAll, fix)
		}
	}
}
