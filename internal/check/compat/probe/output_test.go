package probe_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/probe"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/testutil/probetest"
)

// A server that does not validate its own results leaves that to the client.
func TestResultsAreHeldToTheOutputSchema(t *testing.T) {
	tool := check.NewTool(contract.Tool{Name: "tool", Raw: fmt.Appendf(nil, `{"inputSchema":%s,"outputSchema":%s}`,
		probetest.ObjectSchema(`"required":["n"],"properties":{"n":{"type":"integer"}}`),
		probetest.ObjectSchema(`"properties":{"n":{"minimum":0}}`))})
	echoing := func(arguments json.RawMessage) contract.Answer {
		if violations, _ := tool.Input.Validate(jsonv.Of(arguments)); len(violations) > 0 {
			return isError("Input validation error")
		}
		return contract.Answer{Result: fmt.Appendf(nil, `{"structuredContent":%s}`, arguments)}
	}
	sample := json.RawMessage(`{"n":1}`)
	findings, variations := probe.Edges(tool, contract.Call{Sent: sample, Answer: echoing(sample)}, echoing)
	probetest.Expect(t, findings, "error probe-output-invalid: output breaks its schema when input n gets -1")
	if variations != 6 { // left out, 0, -1, 1.5, a string and null
		t.Errorf("tried %d variations, want 6", variations)
	}

	// What the sample's own result has wrong is not found again for each variation.
	alwaysWrong := func(arguments json.RawMessage) contract.Answer {
		if answer := echoing(arguments); strings.Contains(string(answer.Result), "isError") {
			return answer
		}
		return ok()
	}
	findings, _ = probe.Edges(tool, contract.Call{Sent: sample, Answer: ok()}, alwaysWrong)
	probetest.Expect(t, findings)
}

func TestAnEitherOrIsNotAdvisedAtTheRoot(t *testing.T) {
	findings, _ := scripted(`"properties":{"id":{"const":1},"name":{"const":"a"}}`, true, `{"id":1}`, func(arguments string) contract.Answer {
		switch arguments {
		case `{"id":1}`:
			return ok()
		case `{}`:
			return isError("id or name is required")
		}
		return isError("no")
	})
	if len(findings) != 1 || !strings.Contains(findings[0].Fix, "say so in their descriptions") {
		t.Errorf("got %+v", findings)
	}
}

func TestOnlyPositionsAreSentFar(t *testing.T) {
	const rest = `"properties":{"index":{"type":"integer"},"seconds":{"type":"integer"},"page_size":{"type":"integer"}}`
	for readOnly, want := range map[bool]int{true: 1, false: 0} {
		_, sent := scripted(rest, readOnly, `{}`, decline)
		if all := strings.Join(sent, ""); strings.Count(all, "9999") != want || strings.Count(all, `"index":9999`) != want {
			t.Errorf("with readOnlyHint %t it sent %s", readOnly, all)
		}
	}
}
