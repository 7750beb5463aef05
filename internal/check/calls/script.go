package calls

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A Script is what the user demands of one call, and what the run saw of it,
// beyond what its golden records.
type Script struct {
	// Expect is an object of paths and values, or nil.
	Expect *jsonv.Value
	// Answers are nil if the user gave none, and else all that they gave.
	Answers []json.RawMessage
	// ChangedFiles are those in the server's fresh folder that a call to a
	// read-only tool added, changed or removed.
	ChangedFiles []string
}

var (
	// ExpectFailed is also the rule for a Go test's own check of a result.
	ExpectFailed = &contract.Rule{
		ID: "expect-failed", Check: contract.CheckCalls, Severity: contract.Error, Final: true,
		Reason: "The result is not what the sample call says that it must be. No update overwrites that.",
		Fix:    "Mend the handler, or else the expectation.",
	}
	questionUnanswered = &contract.Rule{
		ID: "question-unanswered", Check: contract.CheckCalls, Severity: contract.Error, Final: true,
		Reason: "The server asks more of the client than the sample call expects, so the call did not reach its end.",
		Fix:    "If the question is meant, add its answer to the call's answers.",
	}
	answerUnused = &contract.Rule{
		ID: "answer-unused", Check: contract.CheckCalls, Severity: contract.Error, Final: true,
		Reason: "The server did not ask what the sample call expects. If that was a confirmation, the tool now acts without one.",
		Fix:    "Have the handler ask, or remove the answer.",
	}
	callUnfinished = &contract.Rule{
		ID: "call-unfinished", Check: contract.CheckCalls, Severity: contract.Warning,
		Reason: "The call stops at the server's question, so nothing tests what the tool does with an answer.",
		Fix:    "Give the call answers, such as {action: accept, content: {confirm: true}}.",
	}
	readOnlyWrites = &contract.Rule{
		ID: "read-only-changes-file", Check: contract.CheckCalls, Severity: contract.Warning,
		Reason: "Clients run a read-only tool without asking the user, and this one changed the server's data.",
		Fix:    "Drop readOnlyHint, or stop the write. Keep a log or a cache outside ${mcpsnap.tmp}.",
	}
)

// check finds how a call departs from its script. Of a call that did not end as
// it was meant to, that alone is said.
func (s Script) check(server *contract.Snapshot, call *check.Call) []contract.Finding {
	findings, stopped := s.checkQuestions(call)
	if stopped {
		return findings
	}
	if outcome := checkOutcome(server, call); outcome != nil {
		return append(findings, outcome...)
	}
	return slices.Concat(findings, s.checkExpectations(call), s.checkFiles(call))
}

// checkQuestions compares what the server asked with the answers that the user
// gave. It reports whether a question had none, which explains any other ending.
func (s Script) checkQuestions(call *check.Call) (findings []contract.Finding, stopped bool) {
	place := call.Place(contract.InResult)
	if requests := call.Result.Get("inputRequests").Members(); s.Answers == nil && len(requests) > 0 && !call.Complete() {
		asked := describeQuestion(requests[0].Value.Get("method").Text(), requests[0].Value.Get("params"))
		return []contract.Finding{callUnfinished.At(place, "the call has no answers, and ends where the server asks "+asked)}, false
	}
	unused := slices.Clone(s.Answers)
	for _, q := range call.Call.Questions {
		if q.Answer == nil {
			message := "the call has no answer left when the server asks " + describeQuestion(q.Method, jsonv.Of(q.Params))
			return []contract.Finding{questionUnanswered.At(place, message)}, true
		}
		if i := slices.IndexFunc(unused, func(a json.RawMessage) bool { return bytes.Equal(a, q.Answer) }); i >= 0 {
			unused = slices.Delete(unused, i, i+1)
		}
	}
	// A call that has failed is not blamed for what would have come after.
	if len(unused) > 0 && call.Call.Failure == "" && (call.Call.WantError || call.Call.Error == nil && !call.IsError()) {
		findings = append(findings, answerUnused.At(place, "the server asked nothing that takes the answer "+jsonv.Of(unused[0]).Brief()))
	}
	return findings, false
}

func describeQuestion(method string, params *jsonv.Value) string {
	if message := params.Get("message"); message != nil {
		return message.Brief() + " (" + text.Clip(method, 40) + ")"
	}
	return "for " + text.Clip(method, 40)
}

// checkExpectations holds the values of an answer to those that the user wrote.
func (s Script) checkExpectations(call *check.Call) (findings []contract.Finding) {
	if s.Expect == nil {
		return nil
	}
	answer := jsonv.NewObject(jsonv.Member{Key: "result", Value: call.Result}, jsonv.Member{Key: "error", Value: jsonv.Of(call.Call.Error)})
	for _, want := range s.Expect.Members() {
		place := call.Place(contract.InResult)
		place.Path = want.Key
		switch got, err := masking.Pick(answer, want.Key); {
		case err != nil:
			findings = append(findings, ExpectFailed.At(place, fmt.Sprintf("%s is expected, but %v", want.Value.Brief(), err)))
		case !jsonv.Equal(got, want.Value):
			f := ExpectFailed.At(place, fmt.Sprintf("result %s is %s, but %s is expected", want.Key, got.Brief(), want.Value.Brief()))
			if got.Brief() != got.String() || want.Value.Brief() != want.Value.String() {
				const limit = 4000
				f.Detail = "got:      " + text.Clip(got.String(), limit) + "\nexpected: " + text.Clip(want.Value.String(), limit)
			}
			findings = append(findings, f)
		}
	}
	return findings
}

func (s Script) checkFiles(call *check.Call) []contract.Finding {
	if s.ChangedFiles == nil {
		return nil
	}
	message := "the tool is marked read-only, but the call changed " + text.List(s.ChangedFiles, 3) + " in ${mcpsnap.tmp}"
	return []contract.Finding{readOnlyWrites.At(call.Place(contract.InResult), message)}
}
