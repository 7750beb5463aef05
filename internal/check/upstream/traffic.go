package upstream

import (
	"fmt"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/text"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

var (
	requestChanged = &contract.Rule{
		ID: "request-changed", Check: contract.CheckUpstream, Severity: contract.Error, Final: true,
		Reason: "What the server asks of the API is no longer what was reviewed, even if the result looks the same.",
		Fix:    "If the change is meant, run mcpsnap -update, which needs no credentials. If the value changes on every run, mask it.",
	}
	requestUnrecorded = &contract.Rule{
		ID: "request-unrecorded", Check: contract.CheckUpstream, Severity: contract.Error, Final: true,
		Reason: "There is no response to replay, so the server got an error. Nothing was sent to the real API.",
		Fix:    "If the request is meant, run mcpsnap -record with real credentials, or write a response by hand.",
	}
	requestUnsent = &contract.Rule{
		ID: "request-unsent", Check: contract.CheckUpstream, Severity: contract.Error, Final: true,
		Reason: "The server no longer does something that it was recorded doing, even if the result looks the same.",
		Fix:    "If the change is meant, run mcpsnap -update.",
	}
	recordingFailed = &contract.Rule{
		ID: "recording-failed", Check: contract.CheckUpstream, Severity: contract.Error, Final: true,
		Reason: "A recording is all or nothing, so that a bad connection or credential cannot replace a good one.",
		Fix:    "Check the upstream's URL and the credentials, and record again. If the failure is what you mean to record, mark the call as expecting an error.",
	}
	upstreamUnnamed = &contract.Rule{
		ID: "upstream-unnamed", Check: contract.CheckUpstream, Severity: contract.Error,
		Reason: "Only the named upstreams are served, so the server got an error and nothing was sent.",
		Fix:    "Add the host to the upstreams. To let a command reach it unseen, as npx must reach its registry, put the host in the command's NO_PROXY.",
	}
	upstreamUnsupported = &contract.Rule{
		ID: "upstream-unsupported", Check: contract.CheckUpstream, Severity: contract.Error, Final: true,
		Reason: "A recording holds whole requests and responses of a bounded size, so the server got an error.",
		Fix:    "Choose arguments that ask for less, raise the timeout for a slow response, or leave this call out.",
	}
	credentialMisdirected = &contract.Rule{
		ID: "credential-misdirected", Check: contract.CheckUpstream, Severity: contract.Error,
		Reason: "Whoever runs the other API can now use the credential.",
		Fix:    "Add each credential only to the requests for its own API, and drop it on a redirect. If both APIs are meant to have it, record the call again.",
	}
)

// mostShown is how many requests of one call get a finding of each rule.
const mostShown = 10

// A step is the traffic of the start or of one call.
type step struct {
	upstream.Outcome
	Options
	// call is zero for the start.
	call contract.Call
}

func (opts Options) checkTraffic(p *check.Pass) []contract.Finding {
	steps := make([]step, len(opts.Traffic.Steps))
	for i, outcome := range opts.Traffic.Steps {
		steps[i] = step{Outcome: outcome, Options: opts}
		if i > 0 {
			steps[i].call = p.Calls[i-1].Call
		}
	}
	findings, silent := opts.checkSilence(steps)
	for _, s := range steps {
		s.Unsent = slices.DeleteFunc(slices.Clone(s.Unsent), func(c upstream.Change) bool { return silent[c.Was.Upstream] })
		findings = slices.Concat(findings, s.refusals(), s.misdirections(), s.unrecorded(), s.changes(), s.unsent(), s.failedRecording())
	}
	return findings
}

// name returns what -record takes for this step.
func (s step) name() string {
	if s.call.Name == "" {
		return upstream.StartName
	}
	return s.call.ID()
}

// at returns a finding about a request. The message follows the request's name.
func (s step) at(rule *contract.Rule, e contract.Exchange, index int, message string) contract.Finding {
	subject := e.Endpoint()
	if len(s.Ways) > 1 {
		subject += " to " + e.Upstream
	}
	if s.call.Name == "" {
		subject = "at the start, " + subject
	}
	return rule.At(check.ExchangePlace(s.call, e, index), subject+" "+message)
}

// each returns the findings of the first few changes, and counts the rest.
func each(changes []upstream.Change, finding func(upstream.Change) contract.Finding) (findings []contract.Finding) {
	for _, c := range changes[:min(len(changes), mostShown)] {
		findings = append(findings, finding(c))
	}
	if len(changes) > mostShown {
		findings[mostShown-1].Message += fmt.Sprintf(" (and %d more requests)", len(changes)-mostShown)
	}
	return findings
}

func (s step) failedUnexpectedly() bool {
	return s.notStarted || s.call.Name != "" && s.call.Failed() && !s.call.WantError
}

func (s step) changes() []contract.Finding {
	if s.Updating {
		return nil
	}
	return each(s.Changed, func(c upstream.Change) contract.Finding {
		differences := upstream.Differences(*c.Was, c.Now)
		if differences == nil {
			f := s.at(requestChanged, c.Now, c.Index, "is sent more often than is recorded")
			f.Fix = "If the server is right, run " + s.UpdateCommand
			return f
		}
		var paths []string
		for _, d := range differences {
			paths = append(paths, d.Path)
		}
		f := s.at(requestChanged, c.Now, c.Index, "differs in "+text.List(paths, 4))
		f.Detail = diff(differences)
		f.Fix = s.adviseOn(differences)
		return f
	})
}

func (s step) unrecorded() []contract.Finding {
	return each(s.Unrecorded, func(c upstream.Change) contract.Finding {
		f := s.at(requestUnrecorded, c.Now, c.Index, "has no recording")
		file := path.Join(filepath.ToSlash(s.Goldens), s.File)
		response := "add it to " + file + " with a response"
		if f.Detail = toPaste(c.Now); c.Was != nil {
			if differences := upstream.Differences(*c.Was, c.Now); differences == nil {
				f.Message, f.Detail = strings.TrimSuffix(f.Message, "recording")+"response in its recording", ""
				response = "write one"
			} else {
				f.Message += "; the nearest is " + c.Was.Endpoint()
				f.Detail, response = diff(differences), "edit "+file
			}
		}
		only := s.name()
		if !slices.ContainsFunc(s.Traffic.Steps, func(o upstream.Outcome) bool { return o.Recorded != nil }) {
			only = ""
		}
		f.Fix = "If the request is meant, run " + s.RecordCommand(only) + " with real credentials, or " + response + "."
		return f
	})
}

func (s step) unsent() []contract.Finding {
	// A call that got our error, or gave no answer, has stopped short. One finding says so already.
	if s.Unrecorded != nil || s.call.Failure != "" || s.Refusals != nil && s.failedUnexpectedly() || s.Updating && !s.failedUnexpectedly() {
		return nil
	}
	return each(s.Unsent, func(c upstream.Change) contract.Finding {
		f := s.at(requestUnsent, *c.Was, c.Index, "is no longer sent")
		if f.Fix = "If the server is right, run " + s.UpdateCommand; s.failedUnexpectedly() {
			f.Fix = "Mend the call first. An update does not drop the recording of a call that fails."
		} else if variable := credentialIn(string(c.Was.Request)); variable != "" && s.call.Name == "" {
			f.Fix += ". If it sends this only for a credential of a certain form, give " + variable + " a default of that form."
		}
		return f
	})
}

func (s step) refusals() (findings []contract.Finding) {
	for _, r := range s.Refusals {
		place := contract.Place{Tool: s.call.Name, Label: s.call.Label, In: contract.InUpstream}
		switch r.Cause {
		case upstream.Unnamed:
			place.Path = r.What
			f := upstreamUnnamed.At(place, "the server asked for "+r.What+", which is not among its upstreams")
			// A server may do without a host, as for telemetry. If it cannot, there is nothing to accept.
			if s.failedUnexpectedly() {
				f.Rule, f.Severity = requestUnrecorded, requestUnrecorded.Severity
			}
			findings = append(findings, f)
		case upstream.Unsupported:
			findings = append(findings, upstreamUnsupported.At(place, r.What))
		case upstream.Unreachable:
			f := recordingFailed.At(place, r.What)
			f.Fix = "Check the upstream's URL and the connection, and record again."
			findings = append(findings, f)
		}
	}
	return findings
}

func (s step) misdirections() (findings []contract.Finding) {
	for _, m := range s.Misdirected {
		f := s.at(credentialMisdirected, m.Request, -1, fmt.Sprintf("carries %s, which is recorded only for %s", m.Credential, text.List(m.Owners, 3)))
		f.Path = m.Request.Upstream + " " + m.Credential
		findings = append(findings, f)
	}
	return findings
}

// failedRecording finds a call that the real API has refused.
func (s step) failedRecording() []contract.Finding {
	if !s.Record || s.Refusals != nil || !s.failedUnexpectedly() {
		return nil
	}
	for _, e := range s.Exchanges {
		if status := upstream.Status(e); status >= http.StatusBadRequest {
			f := s.at(recordingFailed, e, -1, fmt.Sprintf("got %d %s from the real API", status, http.StatusText(status)))
			if f.Detail = responseText(e); status == http.StatusUnauthorized || status == http.StatusForbidden {
				f.Fix = "Put the real credentials in the environment, and record again."
				if slices.ContainsFunc(s.Traffic.Steps[1:], func(o upstream.Outcome) bool { return !o.Record }) {
					f.Fix += " If the server logs in during an earlier call, record that too: " + s.RecordCommand("CALL,"+s.name())
				}
			}
			return []contract.Finding{f}
		}
	}
	if s.Exchanges == nil && s.Recorded != nil && !s.notStarted {
		place := contract.Place{Tool: s.call.Name, Label: s.call.Label, In: contract.InUpstream}
		f := recordingFailed.At(place, "the call failed before it sent a request, so its recording would be lost")
		f.Detail = answerText(s.call.Answer)
		return []contract.Finding{f}
	}
	return nil
}
