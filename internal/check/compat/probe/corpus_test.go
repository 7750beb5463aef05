package probe

import (
	"encoding/json"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

// A server that enforces exactly its schema gets no finding, whatever the schema.
func TestEnforcedCorpusSchemasAreQuiet(t *testing.T) {
	probed := 0
	for _, name := range corpus.Files(t) {
		for _, entry := range jsonv.Of(corpus.Read(t, name)).Get("tools").Items() {
			doc := schema.New(entry.Get("inputSchema"))
			sample := example(applied.Root(doc))
			if sample == nil {
				continue // It requires an address.
			}
			probed++
			enforce := func(arguments json.RawMessage) contract.Answer {
				if violations, _ := doc.Validate(jsonv.Of(arguments)); len(violations) > 0 {
					return contract.Answer{Error: json.RawMessage(`{"code":-32602,"message":"Input validation error"}`)}
				}
				return contract.Answer{Result: json.RawMessage(`{"content":[]}`)}
			}
			findings, _ := Edges(check.NewTool(contract.Tool{Raw: entry.Raw()}), contract.Call{Sent: sample.Raw()}, enforce)
			for _, f := range findings {
				t.Errorf("%s %s: %s", name, entry.Get("name"), f.Message)
			}
		}
	}
	if probed == 0 {
		t.Error("no tool was probed")
	}
}
