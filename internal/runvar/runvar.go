// Package runvar holds the variables whose values a run chooses itself, such as
// ${mcpsnap.port}. A config keeps them as they are written. [Values] fills them
// in when a server starts, and [Names] turns their values back into names
// wherever a server shows them, so that goldens do not change from run to run.
package runvar

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// The variables that every run has.
const (
	Port = "mcpsnap.port" // a free port of loopback
	Tmp  = "mcpsnap.tmp"  // a new folder
)

// Is reports whether a name is that of a run's variable, and so of none in the
// environment. It may be one that no run has.
func Is(name string) bool {
	return strings.HasPrefix(name, "mcpsnap.") || strings.HasPrefix(name, "upstream.")
}

// Ref returns a variable as it is written.
func Ref(name string) string { return "${" + name + "}" }

// Values are the values of variables, by name.
type Values map[string]string

// Fill returns text with each variable in it replaced by its value.
func (v Values) Fill(text string) string {
	return expand(text, func(name string) string {
		if value, ok := v[name]; ok {
			return value
		}
		return Ref(name)
	})
}

// FillAll is Fill for each text.
func (v Values) FillAll(texts []string) []string {
	filled := slices.Clone(texts)
	for i, text := range texts {
		filled[i] = v.Fill(text)
	}
	return filled
}

// FillJSON is Fill for each string in a JSON value.
func (v Values) FillJSON(value *jsonv.Value) *jsonv.Value {
	if value.Kind() == jsonv.String {
		return jsonv.NewString(v.Fill(value.Text()))
	}
	return value.Map(v.FillJSON)
}

// Zeroed returns the texts with a 0 for each variable.
func Zeroed(texts ...string) []string {
	return each(texts, func(text string) string { return expand(text, func(string) string { return "0" }) })
}

// In returns the names of the variables in the texts, sorted.
func In(texts ...string) (names []string) {
	for _, text := range texts {
		expand(text, func(name string) string {
			names = append(names, name)
			return ""
		})
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// expand replaces each variable of a run by what value gives for its name. One
// that is written with $${ stands for its own characters, less the first.
func expand(text string, value func(name string) string) string {
	var out strings.Builder
	for {
		before, after, _ := strings.Cut(text, "${")
		name, rest, closed := strings.Cut(after, "}")
		literal, escaped := strings.CutSuffix(before, "$")
		switch {
		case !closed:
			return out.String() + text
		case !Is(name):
			out.WriteString(before + "${")
			rest = after
		case escaped:
			out.WriteString(literal + Ref(name))
		default:
			out.WriteString(before + value(name))
		}
		text = rest
	}
}
