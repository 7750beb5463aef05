package check

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
)

func TestSDK(t *testing.T) {
	const (
		plain   = `{"name":"a","inputSchema":{"type":"object"}}`
		draft07 = `{"name":"a","inputSchema":{"$schema":"http://json-schema.org/draft-07/schema#","type":"object"}}`
		hints   = `"annotations":{"title":"A","destructiveHint":true,"openWorldHint":true}`
	)
	for _, c := range []struct {
		command, tool string
		want          contract.SDK
	}{
		{"./server", plain, ""},
		{"go run .", plain, contract.Go},
		{".venv/bin/python3.12 -m server", plain, contract.Python},
		{`C:\tools\NPX.cmd server`, plain, contract.TypeScript},
		{"env A=b dist/server.mjs", plain, contract.TypeScript},
		{"", draft07, contract.TypeScript1},
		{"uvx server", draft07, contract.Python},
		{"", `{"name":"a","inputSchema":{"$schema":"http://json-schema.org/draft-07/schema#","title":"A"}}`, ""},
		{"", `{"name":"a","inputSchema":{"type":"object","$schema":"https://json-schema.org/draft/2020-12/schema"}}`, contract.TypeScript2},
		{"npx proxy", `{"name":"a","_meta":{"fastmcp":{}}}`, contract.FastMCP},
		{"", `{"name":"a","inputSchema":{"title":"aArguments","properties":{"due_at":{"title":"Due At"}}}}`, contract.PythonMCP},
		{"", `{"name":"a","inputSchema":{"properties":{"b":{"anyOf":[{},{"type":"null"}],"default":null}}}}`, contract.Python},
		{"", `{"name":"a","outputSchema":{"items":{"type":["null","array"]}}}`, contract.Go},
		{"", `{"inputSchema":{"type":"object"},"name":"a"}`, contract.GoSDK},
		{"", `{` + hints + `,"inputSchema":{"type":"object"},"name":"a","title":"A"}`, contract.Core},
		{"", `{` + hints + `,"inputSchema":{"properties":{},"required":[],"type":"object"},"name":"a"}`, contract.MCPGo},
	} {
		p := NewPass(&contract.Snapshot{Tools: []contract.Tool{{Name: "a", Raw: []byte(c.tool)}}})
		p.Language = LanguageOf(strings.Fields(c.command))
		if got := p.SDK(); got != c.want {
			t.Errorf("%q with %s: got %q, want %q", c.command, c.tool, got, c.want)
		}
	}
}

func TestAFixEndsWithTheWordsForTheSDK(t *testing.T) {
	rule := &contract.Rule{Fix: "Mend it.", BySDK: contract.SDKFixes{Go: "In Go.", MCPGo: "With mcp-go."}}
	c := Check{Run: func(*Pass) []contract.Finding {
		usual, exact, both := rule.At(contract.Place{}, ""), rule.At(contract.Place{}, ""), rule.At(contract.Place{}, "")
		exact.Fix = "Drop it."
		both.Fix, both.BySDK = "Move it.", &contract.SDKFixes{Go: "Like so."}
		return []contract.Finding{usual, exact, both}
	}}
	for sdk, want := range map[contract.SDK]string{
		contract.Python: "Mend it. | Drop it. | Move it.",
		contract.GoSDK:  "Mend it. In Go. | Drop it. | Move it. Like so.",
		contract.MCPGo:  "Mend it. With mcp-go. | Drop it. | Move it. Like so.",
	} {
		p := NewPass(&contract.Snapshot{})
		p.Language = sdk
		var got []string
		for _, f := range c.Apply(p) {
			got = append(got, f.Fix)
		}
		if got := strings.Join(got, " | "); got != want {
			t.Errorf("%s: got %q, want %q", sdk, got, want)
		}
	}
}
