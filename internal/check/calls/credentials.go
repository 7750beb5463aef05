package calls

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

var (
	credentialLeaked = &contract.Rule{
		ID: "credential-leaked", Check: contract.CheckCalls, Severity: contract.Error,
		Reason: "The server shows the model a credential that it was given. From there it reaches the client's logs, the model's provider and whoever can steer the model. It is kept out of the goldens.",
		Fix:    "Leave it out of results, errors and descriptions. Errors that quote a URL, a header or a connection string are the usual cause.",
	}
	credentialInResult = &contract.Rule{
		ID: "credential-in-result", Check: contract.CheckCalls, Severity: contract.Warning,
		Reason: "The result holds what looks like a credential, and the model reads it too. It is kept out of the goldens.",
		Fix:    "Return only the fields that the model needs, and not a whole upstream record. If handing it over is the tool's job, accept the finding.",
	}
)

// checkCredentials finds those in an answer that the call itself did not send.
func checkCredentials(call *check.Call, secrets *secret.Set, origin contract.Origin) []contract.Finding {
	if origin == contract.Goldens {
		return nil
	}
	answer, raw := call.Result, call.Call.Result
	if answer == nil {
		answer, raw = jsonv.Of(call.Call.Error), call.Call.Error
	}
	var findings []contract.Finding
	sent := call.Call.Name + call.Arguments.String()
	// The structured content and its text often hold the same, which is one fault.
	reported, asking := map[string]bool{}, false
	report := func(rule *contract.Rule, keys []string, identity, fault, what string) {
		if !reported[identity] {
			reported[identity] = true
			place := call.Place(contract.InResult, keys...)
			f := rule.At(place, place.Where()+" holds "+what)
			if asking {
				f = rule.At(call.Place(contract.InResult), "a question of the server holds "+what)
			}
			f.Fault = faultOf(fault)
			findings = append(findings, f)
		}
	}
	echoed := secrets.CredentialsIn(sent)
	search := func(v *jsonv.Value, raw []byte) {
		if secrets.MayBeIn(raw) {
			v.Walk(func(keys []string, v *jsonv.Value) {
				own := secrets.CredentialsIn(v.Text())
				for _, m := range v.Members() {
					own = append(own, secrets.CredentialsIn(m.Key)...)
				}
				for _, standIn := range own {
					if !slices.Contains(echoed, standIn) {
						report(credentialLeaked, keys, standIn, standIn, "the server's own credential, "+standIn)
					}
				}
			})
		}
		secret.Walk(v, func(keys []string, kind, value string) {
			if !strings.Contains(sent, value) && secrets.Known(value) == value {
				report(credentialInResult, keys, value, kind, "a credential ("+kind+")")
			}
		})
	}
	search(answer, raw)
	for _, q := range call.Call.Questions {
		asking = true
		search(jsonv.Of(q.Params), q.Params)
	}
	return check.Fold(findings)
}

// checkListedCredentials finds the server's own in its instructions and lists.
func checkListedCredentials(p *check.Pass, secrets *secret.Set) (findings []contract.Finding) {
	report := func(place contract.Place, subject, text string) {
		if found := secrets.CredentialsIn(text); found != nil {
			f := credentialLeaked.At(place, subject+" the server's own credential, "+strings.Join(found, ", "))
			f.Fault = faultOf(found...)
			findings = append(findings, f)
		}
	}
	report(contract.Place{In: contract.InInstructions}, "the instructions hold", p.Instructions)
	for _, tool := range p.Tools {
		if secrets.MayBeIn(tool.Raw) {
			report(contract.Place{Tool: tool.Name}, "the tool's definition holds", tool.String())
		}
	}
	for _, list := range []struct {
		in      contract.Part
		entries []json.RawMessage
	}{{contract.InPrompts, p.Prompts}, {contract.InResources, p.Resources}, {contract.InTemplates, p.Templates}} {
		var texts []string
		for _, entry := range list.entries {
			if secrets.MayBeIn(entry) {
				texts = append(texts, jsonv.Of(entry).String())
			}
		}
		report(contract.Place{In: list.in}, "the list of "+string(list.in)+" holds", strings.Join(texts, "\n"))
	}
	return findings
}

// faultOf names credentials for accepted.txt, so that accepting one excuses no other.
func faultOf(names ...string) string {
	var words []string
	for _, name := range names {
		words = append(words, strings.Join(strings.Fields(strings.Trim(name, "<>${}-")), "-"))
	}
	return strings.Join(words, ",")
}
