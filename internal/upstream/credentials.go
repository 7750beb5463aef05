package upstream

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

// A keeper takes the credentials out of traffic. In their place it puts a stand-in:
// ${NAME} for the value of a variable, and else a name such as <access_token>.
//
// A replay sends placeholders, which do not look like credentials. So in a request
// it is the name of a header or a key that decides, wherever that can.
type keeper struct {
	// known grows by each credential that real traffic shows, so that one is also
	// found where it has no telling name.
	known *secret.Set
	// variables has today's values, defaults included.
	variables map[string]string
	// slots are the keys under which the recordings have a credential.
	slots map[string]bool
	// owners has, for each stand-in, the upstreams that the recordings send it to.
	owners map[string][]string
}

// isStandIn reports whether the whole of a text takes the place of a credential.
func isStandIn(text string) bool {
	return strings.HasPrefix(text, "${") && strings.Index(text, "}") == len(text)-1 ||
		strings.HasPrefix(text, "<") && strings.Index(text, ">") == len(text)-1
}

// cutScheme splits "Bearer abc" after its space. Most values have no scheme.
func cutScheme(value string) (scheme, rest string) {
	const longestScheme = len("AWS4-HMAC-SHA256")
	word, rest, found := strings.Cut(value, " ")
	if !found || word == "" || len(word) > longestScheme || strings.ContainsFunc(word, func(r rune) bool { return r > 'z' || !isNameByte(byte(r)) }) {
		return "", value
	}
	return word + " ", rest
}

// study notes where a recorded request has credentials.
func (k *keeper) study(r request) {
	own := func(standIn string) {
		if !slices.Contains(k.owners[standIn], r.upstream) {
			k.owners[standIn] = append(k.owners[standIn], r.upstream)
		}
	}
	for _, standIn := range k.credentialsIn(r, func(key string) { k.slots[key] = true }) {
		own(standIn)
	}
}

// credentialsIn returns the stand-ins of the credentials in a request. It tells
// slot of each key whose whole value is one.
func (k *keeper) credentialsIn(r request, slot func(key string)) (standIns []string) {
	visit := func(key string, v *jsonv.Value) *jsonv.Value {
		if _, rest := cutScheme(v.Text()); isStandIn(rest) && secret.NamedBy(key) && !strings.HasPrefix(rest, "${"+Variable("")) {
			slot(key)
			standIns = append(standIns, rest)
		} else if strings.Contains(v.Text(), "${") {
			for name := range k.variables {
				if secret.MeansCredential(name) && strings.Contains(v.Text(), "${"+name+"}") {
					standIns = append(standIns, "${"+name+"}")
				}
			}
		}
		return v
	}
	visit("", jsonv.NewString(r.path))
	mapScalars(r.rest, "", visit)
	return standIns
}

// misdirected returns the credentials in r that the recordings send only elsewhere.
func (k *keeper) misdirected(r request) (found []string) {
	for _, standIn := range k.credentialsIn(r, func(string) {}) {
		if owners := k.owners[standIn]; owners == nil || slices.Contains(owners, r.upstream) {
			continue
		}
		// A credential that no variable names may as well be this upstream's own, if it has any.
		hasOwn := slices.ContainsFunc(slices.Collect(maps.Values(k.owners)), func(owners []string) bool { return slices.Contains(owners, r.upstream) })
		if standIn[0] == '$' || !hasOwn {
			found = append(found, standIn)
		}
	}
	return found
}

// variableFor returns the stand-in of the variable that has a value, or "". Several
// may share a placeholder; the one that belongs to the upstream is then meant.
func (k *keeper) variableFor(value, upstream string) (standIn string) {
	best := 0
	for name, has := range k.variables {
		if has != value {
			continue
		}
		candidate, rank := "${"+name+"}", 1
		if owners := k.owners[candidate]; slices.Contains(owners, upstream) {
			rank = 3
		} else if owners == nil {
			rank = 2
		}
		if rank > best || rank == best && candidate < standIn {
			standIn, best = candidate, rank
		}
	}
	return standIn
}

// A pass takes the credentials out of one request or response.
type pass struct {
	*keeper
	upstream string
	// real says that the traffic is that with a real API, and its credentials too.
	real bool
	// inArguments and inResponses report whether the server was given a value there.
	inArguments, inResponses func(value string) bool
	// found are the values of the credentials that stood under a telling name.
	found []string
}

// learn has a real credential hidden from now on, and returns its stand-in.
func (p *pass) learn(value, name string) string {
	standIn := "<" + name + ">"
	if p.real && !p.inArguments(value) {
		p.known = p.known.With(value, standIn)
	}
	return standIn
}

// oauthSecrets are the credentials of a token request whose names do not say so.
const oauthSecrets = "code code_verifier device_code assertion client_assertion"

func (p *pass) request(r request) request {
	asksToken := r.isTokenRequest()
	members := slices.Clone(r.rest.Members())
	for i, part := range members {
		members[i].Value = mapScalars(part.Value, "", func(key string, v *jsonv.Value) *jsonv.Value {
			value := v.Text()
			switch {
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
	for i, part := range bodyParts(r.rest) {
		if name, value := part.Get("name").Text(), part.Get(textBody).Text(); value != "" && secret.MeansCredential(name) {
			parts := slices.Clone(members[len(members)-1].Value.Items())
			parts[i] = part.With(textBody, jsonv.NewString(p.named(name, value)))
			members[len(members)-1].Value = jsonv.NewArray(parts...)
		}
	}
	r.path, r.rest = p.text("", r.path), p.anywhere(jsonv.NewObject(members...))
	return r
}

func bodyParts(rest *jsonv.Value) []*jsonv.Value { return rest.Get(partsBody).Items() }

func (p *pass) header(name, value string) string {
	scheme, rest := cutScheme(value)
	user, password, basic := (&http.Request{Header: http.Header{"Authorization": {value}}}).BasicAuth()
	if !basic {
		return scheme + p.named(name, rest)
	}
	// Some APIs take their key as the user, with no password.
	if p.learn(rest, name); password == "" {
		password = user
	}
	return scheme + p.named(name, password)
}

// named returns the stand-in for a value that its name shows to be a credential.
func (p *pass) named(name, value string) string {
	if p.found = append(p.found, value); isStandIn(value) {
		return value
	}
	if standIn := p.variableFor(value, p.upstream); standIn != "" {
		return standIn
	}
	if standIn := p.known.Known(value); isStandIn(standIn) {
		return standIn
	}
	return p.learn(value, name)
}

// text returns a string without the credentials that are known or evident.
func (p *pass) text(key, text string) string {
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
func (p *pass) anywhere(message *jsonv.Value) *jsonv.Value {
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

func (p *pass) response(to request, response *jsonv.Value) *jsonv.Value {
	issuesToken := to.isTokenRequest() || bodyOf(response).Value.Get("access_token") != nil
	members := slices.Clone(response.Members())
	for i, part := range members {
		members[i].Value = mapScalars(part.Value, "", func(key string, v *jsonv.Value) *jsonv.Value {
			if v.Text() != "" && (issuesToken || part.Key == "headers") && secret.MeansCredential(key) {
				return jsonv.NewString(p.named(key, v.Text()))
			}
			return v
		})
	}
	return p.anywhere(jsonv.NewObject(members...))
}

// cookies has the values of cookies hidden wherever else they show. A short one is
// a setting, such as a language.
func (p *pass) cookies(cookies []*http.Cookie) {
	const shortest = 12
	for _, c := range cookies {
		if len(c.Value) >= shortest && !p.inResponses(c.Value) && p.known.Known(c.Value) == c.Value {
			p.learn(c.Value, "cookie")
		}
	}
}

// withSettings returns a recorded response with today's values for the variables
// that are no credentials, such as the name of an account.
func (k *keeper) withSettings(response *jsonv.Value) *jsonv.Value {
	for name, value := range k.variables {
		if reference := "${" + name + "}"; !secret.NamedBy(name) && k.known.Known(value) == reference {
			response = mapTexts(response, func(text string) string { return strings.ReplaceAll(text, reference, value) })
			response = mapScalars(response, "", func(_ string, v *jsonv.Value) *jsonv.Value {
				if v.Text() == "${"+name+asNumber && jsonv.Of([]byte(value)).Kind() == jsonv.Number {
					return jsonv.NewNumber(value)
				}
				return v
			})
		}
	}
	return response
}
