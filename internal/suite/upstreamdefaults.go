package suite

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// usePlaceholders deals with the variables that have a default and that the recordings
// name. It returns today's value of every variable.
//
// A replay gets the default of such a credential even if the real one is at hand, so
// that a request which goes round us can do no harm. And the default is known by the
// variable's name, as the real value was when it was recorded.
func (p *plan) usePlaceholders(stored store.Files) map[string]string {
	mentioned := func(text, prefix string) bool {
		for name, data := range stored {
			if strings.HasPrefix(name, prefix) && bytes.Contains(data, []byte(text)) {
				return true
			}
		}
		return false
	}
	hidden, all := map[string]string{}, map[string]string{}
	maps.Copy(hidden, p.Variables)
	for _, name := range slices.Sorted(maps.Keys(p.Defaults)) {
		fallback := p.Defaults[name]
		all[name] = fallback
		if p.Record || !mentioned("${"+name, "upstream/") {
			continue
		}
		if value := hidden[name]; secret.NamedBy(name) && secret.CouldBe(value) {
			p.replaceValue(name, value, fallback)
			delete(hidden, name)
		}
		// A default that the goldens have as it is, such as "test", is just a word.
		if hidden[name] == "" && !mentioned(fallback, "") {
			hidden[name] = fallback
		}
	}
	p.Variables = hidden
	p.secrets = secret.New(p.Sources())
	maps.Copy(all, p.Secrets)
	maps.Copy(all, hidden)
	return all
}

// replaceValue gives a variable another value, wherever the server is handed it.
func (p *plan) replaceValue(name, value, with string) {
	replace := func(texts []string) []string {
		texts = slices.Clone(texts)
		for i, text := range texts {
			texts[i] = strings.ReplaceAll(text, value, with)
		}
		return texts
	}
	p.Command, p.Setup, p.Env = replace(p.Command), replace(p.Setup), append([]string{name + "=" + with}, replace(p.Env)...)
	p.URL, p.Header = strings.ReplaceAll(p.URL, value, with), p.Header.Clone()
	for key, values := range p.Header {
		p.Header[key] = replace(values)
	}
}
