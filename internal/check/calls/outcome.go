package calls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

var (
	callUnanswered = &contract.Rule{
		ID: "call-unanswered", Check: contract.CheckCalls, Severity: contract.Error, Final: true,
		Reason: "The handler panicked, hung or took the server down, so there is no result to check or record.",
		Fix:    "Mend the handler. If it is only slow, raise the timeout.",
	}
	callFailed = &contract.Rule{
		ID: "call-failed", Check: contract.CheckCalls, Severity: contract.Error, Final: true,
		Reason: "A sample call that fails shows nothing of the tool's results, and its golden would record the failure as the contract.",
		Fix:    "Mend the call or the handler. If the failure is what you mean to record, mark the call as expecting an error.",
	}
	callSucceeded = &contract.Rule{
		ID: "call-succeeded", Check: contract.CheckCalls, Severity: contract.Error, Final: true,
		Reason: "The server now takes a call that it is meant to refuse.",
		Fix:    "Have the handler refuse the call, or stop expecting an error from it.",
	}
	callUnknownTool = &contract.Rule{
		ID: "call-unknown-tool", Check: contract.CheckCalls, Severity: contract.Error, Final: true,
		Reason: "No client can make the call, since the server does not list the tool.",
		Fix:    "Correct the name in the sample call, or remove the call.",
	}
)

// checkOutcome compares how a call ended with how it was meant to end.
func checkOutcome(s *contract.Snapshot, call *check.Call) []contract.Finding {
	place := call.Place(contract.InResult)
	failed := call.Call.Error != nil || call.IsError()
	var f contract.Finding
	switch {
	case call.Call.Failure != "":
		summary, stack, _ := strings.Cut(call.Call.Failure, "\n")
		f = callUnanswered.At(place, "the call got no answer: "+summary)
		f.Detail = stack
	case failed && call.Call.WantError:
		return nil
	// Goldens lack the tools that a server lists only after a call.
	case call.Call.Method == contract.CallTool && call.Tool == nil && (failed || s.Origin != contract.Goldens):
		f = callUnknownTool.At(place, "the server lists no such tool"+text.Hint(call.Call.Name, toolNames(s)))
	case failed:
		f = failedFinding(call)
	case call.Call.WantError && call.Complete():
		f = callSucceeded.At(place, "the call succeeded, but an error was expected")
	default:
		return nil
	}
	return []contract.Finding{f}
}

func toolNames(s *contract.Snapshot) []string {
	names := make([]string, len(s.Tools))
	for i, tool := range s.Tools {
		names[i] = tool.Name
	}
	return names
}

// failedFinding reports a refusal in the server's own words.
func failedFinding(call *check.Call) contract.Finding {
	how, words := "the tool reported an error", strings.Join(call.Texts(), "\n")
	if rpc := jsonv.Of(call.Call.Error); rpc != nil {
		how, words = "the call failed with JSON-RPC error "+rpc.Get("code").Brief(), rpc.Get("message").Text()
	}
	const lineLimit, detailLimit = 300, 4000
	words = cmp.Or(strings.TrimSpace(words), call.Structured().Brief(), "no reason given")
	line, _, _ := strings.Cut(words, "\n")
	line = text.Clip(strings.TrimSpace(line), lineLimit)
	f := callFailed.At(call.Place(contract.InResult), how+": "+line)
	if line != words {
		f.Detail = text.Clip(words, detailLimit)
	}
	if containsAny(words, "validating tool output", "Output validation error") {
		f.Reason = "The server's SDK checked the handler's output against the output schema, and refused to send it."
		f.Fix, f.BySDK = outputFix(words)
	}
	return f
}

// outputFix names the usual cause of an SDK's refusal of an output. The words
// are those of go-sdk, Python's jsonschema and zod.
func outputFix(words string) (string, *contract.SDKFixes) {
	switch {
	case containsAny(words, `has type "null"`, "None is not of type", "received null"):
		return nullFix, &nullBySDK
	case strings.Contains(words, `want one of "null, array"`):
		return "go-sdk infers a list of numbers for []byte and json.RawMessage, which marshal as something else. " +
			"Use a string or a concrete type, or build the schema with core.SchemaFor[Out]().", nil
	}
	return "Make the output and its schema agree.", &contract.SDKFixes{Go: "The usual cause is a nil map, or a type with its own MarshalJSON."}
}

func containsAny(words string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, phrase) })
}
