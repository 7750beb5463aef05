package upstream

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/text"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

var (
	failureFatal = &contract.Rule{
		ID: "upstream-failure-fatal", Check: contract.CheckUpstream, Severity: contract.Error,
		Reason: "Every API fails at times. The client then waits in vain, or loses the server and all of its tools.",
		Fix:    "Handle the failure in the tool, bound its retries, and return a result marked isError.",
	}
	failureHidden = &contract.Rule{
		ID: "upstream-failure-hidden", Check: contract.CheckUpstream, Severity: contract.Warning,
		Reason: "The model takes the result for the truth: that nothing was found, or that the change was made.",
		Fix:    "Check the status and the body of the response, and return a result marked isError.",
	}
	credentialEchoed = &contract.Rule{
		ID: "credential-echoed", Check: contract.CheckUpstream, Severity: contract.Error,
		Reason: "The credential reaches the model, the conversation and whatever logs those.",
		Fix:    "Keep the request's URL and headers out of the error, or send the credential in a header.",
	}
)

// A Try makes a sample call again, with the given arguments and with its requests
// answered by the fault, if any. It returns false if the server can take no more.
type Try func(arguments json.RawMessage, fault upstream.Fault) (contract.Answer, upstream.Trial, bool)

// A prober probes one sample call.
type prober struct {
	tool *check.Tool
	call contract.Call
	try  Try
	// usual and usualTrial are what the call gives when it is merely repeated.
	usual      contract.Answer
	usualTrial upstream.Trial
}

// Probe varies the arguments of each call, and then has each call's upstream fail
// in each way. The faults come last since a server may remember them. tries has
// the way to repeat each call, or nil for one that is not to be probed.
func Probe(tools map[string]*check.Tool, calls []contract.Call, tries []Try) (findings []contract.Finding) {
	var probers []*prober
	for i, call := range calls {
		if tries[i] == nil {
			continue
		}
		p := &prober{tool: tools[call.Name], call: call, try: tries[i]}
		var ok bool
		if p.usual, p.usualTrial, ok = p.try(call.Sent, upstream.NoFault); p.usual.Failure != "" {
			p.usual, p.usualTrial, ok = p.try(call.Sent, upstream.NoFault) // another probe had left the server dead
		}
		// A call that cannot be repeated would fail for reasons of its own.
		if ok && !p.usual.Failed() && !p.usualTrial.Incomplete {
			probers, findings = append(probers, p), append(findings, p.arguments()...)
		}
	}
	seen := make([]failures, len(probers))
	for _, fault := range upstream.Faults() {
		for i, p := range probers {
			p.fail(fault, &seen[i])
		}
	}
	for i, p := range probers {
		findings = append(findings, seen[i].findings(p.call)...)
	}
	return findings
}

// failures holds, for each rule, the faults under which a call broke it.
type failures struct{ fatal, hidden, echoed evidence }

type evidence struct {
	faults []string
	// detail is what the call did under the first.
	detail string
}

func (e *evidence) add(fault upstream.Fault, detail string) {
	if e.faults = append(e.faults, string(fault)); len(e.faults) == 1 {
		e.detail = detail
	}
}

func (p *prober) fail(fault upstream.Fault, seen *failures) {
	const mostFatal = 2 // as each may cost a timeout
	if len(seen.fatal.faults) == mostFatal {
		return
	}
	answer, trial, ok := p.try(p.call.Sent, fault)
	switch {
	case !ok || !trial.Faulted:
		return
	case answer.Failure != "":
		seen.fatal.add(fault, text.ClipLines(answer.Failure, mostLines))
		return
	// A tool that does not read the body has no cause to mind what it is.
	case !answer.Failed() && (fault != upstream.NotJSON || !sameAnswer(answer, p.usual)):
		seen.hidden.add(fault, "The result: "+answerText(answer))
	}
	for _, credential := range trial.Credentials {
		if secret.CouldBe(credential) && shows(credential, answer.Result, answer.Error) && !shows(credential, p.usual.Result, p.call.Sent) {
			seen.echoed.add(fault, "The answer: "+strings.ReplaceAll(answerText(answer), credential, "<the credential>"))
			break
		}
	}
}

// shows reports whether any of the JSON has a value, as it is or as a URL spells it.
func shows(value string, data ...json.RawMessage) bool {
	return slices.ContainsFunc(data, func(raw json.RawMessage) bool {
		plain := jsonv.Of(raw).String()
		return strings.Contains(plain, value) || strings.Contains(plain, url.QueryEscape(value))
	})
}

func sameAnswer(a, b contract.Answer) bool {
	return a.Failure == b.Failure && jsonv.Equal(jsonv.Of(a.Result), jsonv.Of(b.Result)) && jsonv.Equal(jsonv.Of(a.Error), jsonv.Of(b.Error))
}

func (f failures) findings(call contract.Call) (findings []contract.Finding) {
	add := func(rule *contract.Rule, e evidence, what string) {
		if e.faults == nil {
			return
		}
		finding := rule.At(contract.Place{Tool: call.Name, Label: call.Label, In: contract.InUpstream}, what+" when the upstream "+either(e.faults))
		finding.Detail, finding.Fault = e.detail, strings.Join(e.faults, ",")
		findings = append(findings, finding)
	}
	add(failureFatal, f.fatal, "the call gets no answer")
	add(credentialEchoed, f.echoed, "the answer shows the server's credential")
	add(failureHidden, f.hidden, "the tool reports success")
	return findings
}
