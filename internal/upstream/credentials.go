package upstream

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// credentials holds what a session knows of them. Each is recorded as a stand-in:
// ${NAME} for the value of a variable, and else a name such as <access_token>.
//
// A replay sends placeholders, which do not look like credentials. So in a request
// it is the name of a header or a key that decides, wherever that can.
type credentials struct {
	// known grows by each credential that real traffic shows, so that one is also
	// found where it has no telling name.
	known *secret.Set
	// variables has today's values, defaults included.
	variables map[string]string
	// slots are the keys under which the recordings have a credential.
	slots map[string]bool
	// owners has, for each stand-in, the upstreams that the recordings send it to.
	owners map[string][]string
	// templates leads from a text as the server sends it today to the recorded one that
	// has variables in it. So a default is found where it belongs, even one such as
	// "test", which is too ordinary to be looked for everywhere.
	templates map[position]string
}

// A position is a text under a key of a request for an upstream. The path has no key.
type position struct{ upstream, key, text string }

// noteTemplate notes what a recorded text is with today's variables.
func (k *credentials) noteTemplate(upstream, key, recorded string) {
	if !strings.Contains(recorded, "${") || secret.NamedBy(key) {
		return
	}
	today := recorded
	for name, value := range k.variables {
		today = strings.ReplaceAll(today, "${"+name+"}", value)
	}
	k.templates[position{upstream, key, today}] = recorded
}

// withTemplates returns r with the variables that the recordings have in its texts.
func (k *credentials) withTemplates(r request) request {
	if len(k.templates) == 0 {
		return r
	}
	r.path = cmp.Or(k.templates[position{r.upstream, "", r.path}], r.path)
	r.rest = mapScalars(r.rest, "", func(key string, v *jsonv.Value) *jsonv.Value {
		if recorded, found := k.templates[position{r.upstream, key, v.Text()}]; found && v.Kind() == jsonv.String {
			return jsonv.NewString(recorded)
		}
		return v
	})
	return r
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
	if !found || word == "" || len(word) > longestScheme || strings.ContainsFunc(word, text.NotAlnumOr("-_")) {
		return "", value
	}
	return word + " ", rest
}

// study notes where a recorded request has credentials.
func (k *credentials) study(r request) {
	k.noteTemplate(r.upstream, "", r.path)
	mapScalars(r.rest, "", func(key string, v *jsonv.Value) *jsonv.Value {
		k.noteTemplate(r.upstream, key, v.Text())
		return v
	})
	for _, standIn := range k.credentialsIn(r, func(key string) { k.slots[key] = true }) {
		if !slices.Contains(k.owners[standIn], r.upstream) {
			k.owners[standIn] = append(k.owners[standIn], r.upstream)
		}
	}
}

// credentialsIn returns the stand-ins of the credentials in a request. It tells
// slot of each key whose whole value is one.
func (k *credentials) credentialsIn(r request, slot func(key string)) (standIns []string) {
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
func (k *credentials) misdirected(r request) (found []string) {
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
func (k *credentials) variableFor(value, upstream string) (standIn string) {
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

// withSettings returns a recorded response with today's values for the variables
// that are no credentials, such as the name of an account.
func (k *credentials) withSettings(response *jsonv.Value) *jsonv.Value {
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
