package upstream

import (
	"net/http"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

// A hider takes the credentials out of one request or response.
type hider struct {
	*credentials
	upstream string
	// real says that the traffic is that with a real API, and its credentials too.
	real bool
	// inArguments and inResponses report whether the server was given a value there.
	inArguments, inResponses func(value string) bool
	// found are the values of the credentials that stood under a telling name.
	found []string
}

// learn has a real credential hidden from now on, and returns its stand-in.
func (p *hider) learn(value, name string) string {
	standIn := "<" + name + ">"
	if p.real && !p.inArguments(value) {
		p.known = p.known.With(value, standIn)
	}
	return standIn
}

// oauthSecrets are the credentials of a token request whose names do not say so.
const oauthSecrets = "code code_verifier device_code assertion client_assertion"

// namesSession reports whether a name is that of a session. That is a credential in a
// header and in the answer to a login, and elsewhere as often the id of a thing.
func namesSession(name string) bool {
	return listed("*session *sessionid *session-id *session_id sid", strings.ToLower(name))
}

// isLogin reports whether r asks for a token, or sends a password as a login does.
func (r request) isLogin() bool {
	return r.isTokenRequest() || slices.ContainsFunc(bodyOf(r.rest).Value.Members(), func(m jsonv.Member) bool {
		return strings.EqualFold(m.Key, "password")
	})
}

func (p *hider) request(r request) request {
	if !p.real {
		r = p.withTemplates(r)
	}
	asksToken := r.isTokenRequest()
	members := slices.Clone(r.rest.Members())
	for i, part := range members {
		members[i].Value = mapScalars(part.Value, "", func(key string, v *jsonv.Value) *jsonv.Value {
			value := v.Text()
			switch {
			case part.Key == "headers" && namesSession(key) && secret.LooksGenerated(value) && !p.inArguments(value):
				return jsonv.NewString(p.named(key, value))
			case value == "" || !secret.NamedBy(key) && (!asksToken || !listed(oauthSecrets, key)):
			case part.Key == "headers":
				return jsonv.NewString(p.header(key, value))
			case p.inArguments(value) && secret.DetectUnder(key, value) == nil: // such as a "token" that is a currency
			case !secret.NamedBy(key) || secret.MeansCredential(key),
				// A name such as "key" is as often that of an id, which the server was given.
				(p.slots[key] || secret.IsCredential(key, value)) && !p.inResponses(value):
				return jsonv.NewString(p.named(key, value))
			}
			return v
		})
	}
	for i, part := range r.rest.Get(partsBody).Items() {
		if name, value := part.Get("name").Text(), part.Get(textBody).Text(); value != "" && secret.MeansCredential(name) {
			parts := slices.Clone(members[len(members)-1].Value.Items())
			parts[i] = part.With(textBody, jsonv.NewString(p.named(name, value)))
			members[len(members)-1].Value = jsonv.NewArray(parts...)
		}
	}
	r.path, r.rest = p.text("", r.path), p.anywhere(jsonv.NewObject(members...))
	return r
}

func (p *hider) header(name, value string) string {
	scheme, rest := cutScheme(value)
	user, password, basic := (&http.Request{Header: http.Header{"Authorization": {value}}}).BasicAuth()
	if !basic {
		return scheme + p.named(name, rest)
	}
	// Some APIs take their key as the user, with no password or one such as "X".
	if p.learn(rest, name); password == "" || p.isCredentialVariable(user) && !p.isCredentialVariable(password) {
		password = user
	}
	return scheme + p.named(name, password)
}

func (p *hider) isCredentialVariable(value string) bool {
	return secret.NamedBy(strings.Trim(p.variableFor(value, p.upstream), "${}"))
}

// named returns the stand-in for a value that its name shows to be a credential.
func (p *hider) named(name, value string) string {
	if p.found = append(p.found, value); isStandIn(value) {
		return value
	}
	if standIn := p.variableFor(value, p.upstream); standIn != "" {
		return standIn
	}
	if standIn := p.known.Known(value); isStandIn(standIn) {
		return standIn
	}
	// A plain word under a doubtful name is not looked for elsewhere, where it means itself.
	if secret.NamedBy(name) && !secret.IsCredential(name, value) {
		return "<" + name + ">"
	}
	return p.learn(value, name)
}

// text returns a string without the credentials that are known or evident.
func (p *hider) text(key, text string) string {
	text = p.known.Known(text)
	var out strings.Builder
	done := 0
	for _, m := range secret.DetectUnder(key, text) {
		if value := text[m.Start:m.End]; m.Start >= done && !p.inArguments(value) {
			out.WriteString(text[done:m.Start] + p.learn(value, m.Kind))
			done = m.End
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// asNumber ends the stand-in of a variable whose value stood as a JSON number.
const asNumber = " as number}"

// anywhere hides the credentials in a request or response, wherever they are.
func (p *hider) anywhere(message *jsonv.Value) *jsonv.Value {
	return mapScalars(mapTexts(message, p.known.Known), "", func(key string, v *jsonv.Value) *jsonv.Value {
		if v.Kind() == jsonv.Number {
			if standIn := p.known.Known(v.String()); strings.HasPrefix(standIn, "${") && isStandIn(standIn) {
				return jsonv.NewString(strings.TrimSuffix(standIn, "}") + asNumber)
			}
		} else if key != binaryBody && v.Text() != "" {
			return jsonv.NewString(p.text(key, v.Text()))
		}
		return v
	})
}

func (p *hider) response(to request, response *jsonv.Value) *jsonv.Value {
	issuesToken := to.isLogin() || bodyOf(response).Value.Get("access_token") != nil
	members := slices.Clone(response.Members())
	for i, part := range members {
		members[i].Value = mapScalars(part.Value, "", func(key string, v *jsonv.Value) *jsonv.Value {
			named := secret.MeansCredential(key) || namesSession(key) && secret.LooksGenerated(v.Text())
			if v.Text() != "" && (issuesToken || part.Key == "headers") && named {
				return jsonv.NewString(p.named(key, v.Text()))
			}
			return v
		})
	}
	return p.anywhere(jsonv.NewObject(members...))
}

// cookies has the values of cookies hidden wherever else they show. A short one is
// a setting, such as a language.
func (p *hider) cookies(cookies []*http.Cookie) {
	const shortest = 12
	for _, c := range cookies {
		if len(c.Value) >= shortest && !p.inResponses(c.Value) && p.known.Known(c.Value) == c.Value {
			p.learn(c.Value, "cookie")
		}
	}
}
