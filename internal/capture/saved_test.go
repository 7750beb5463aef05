package capture

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
)

func TestForms(t *testing.T) {
	const tools = `[{"name":"a","n":9007199254740993}]`
	for text, want := range map[string]contract.Origin{
		tools:                     contract.ToolList,
		`{"tools":` + tools + `}`: contract.ToolList,
		`{"jsonrpc":"2.0","id":1,"result":{"tools":` + tools + `,"nextCursor":""}}`:     contract.ToolList,
		`{"initialize":{"capabilities":{},"instructions":"Hi."},"tools":` + tools + `}`: contract.Captured,
	} {
		s, err := ParseSaved([]byte(text))
		if err != nil || s.Origin != want || s.Tools[0].Name != "a" || "["+string(s.Tools[0].Raw)+"]" != tools ||
			(s.Instructions == "Hi.") != (want == contract.Captured) {
			t.Errorf("%s: got %+v, %v", text, s, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		``:                                 "invalid JSON",
		`{"name":"package"}`:               "not a tool list",
		`{"tools":null}`:                   "not a tool list",
		`{"error":{"message":"no token"}}`: "no token",
		`{"tools":[],"nextCursor":"2"}`:    "only one page",

		"[" + strings.Repeat("{},", MaxEntries) + "{}]": "limit of 100000 tools",
		"[[" + strings.Repeat(`"",`, MaxValues) + "0]]": "limit of 2000000 JSON values",
	} {
		if _, err := ParseSaved([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", text, err, want)
		}
	}
}
