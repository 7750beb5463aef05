package yamlfile

import (
	"os"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/runvar"
)

// expanded returns a scalar with ${VAR} and ${VAR:-default} filled in. $${ is a
// literal ${, and any other $ is itself. The variables of a run stay as they are
// written, to be filled in when the server starts.
func (r *reader) expanded(v *jsonv.Value) string {
	var out strings.Builder
	rest := r.text(v)
	for {
		before, after, found := strings.Cut(rest, "${")
		if !found {
			return out.String() + rest
		}
		if name, _, closed := strings.Cut(after, "}"); closed && runvar.Is(name) {
			out.WriteString(before + "${")
			rest = after
			continue
		}
		if literal, escaped := strings.CutSuffix(before, "$"); escaped {
			out.WriteString(literal + "${")
			rest = after
			continue
		}
		var reference string
		if reference, rest, found = strings.Cut(after, "}"); !found {
			r.fail(v, "a ${ is not closed; write $${ for the characters themselves")
			return ""
		}
		out.WriteString(before + r.variable(v, reference))
	}
}

func (r *reader) variable(at *jsonv.Value, reference string) string {
	name, fallback, hasFallback := strings.Cut(reference, ":-")
	value, set := os.LookupEnv(name)
	if hasFallback {
		if r.defaults == nil {
			r.defaults = map[string]string{}
		}
		r.defaults[name] = fallback
	}
	switch {
	case name == "" || strings.ContainsAny(name, ": \t${"):
		r.fail(at, "write a variable as ${NAME} or ${NAME:-default}, and $${ for the characters themselves")
	case value == "" && hasFallback:
		return fallback
	case !set && !r.unsetIsEmpty:
		r.fail(at, "the variable %s is not set; set it, or give it a default, as in ${%[1]s:-placeholder}", name)
	}
	r.variables[name] = value
	return value
}

func (r *reader) expandedJSON(v *jsonv.Value) *jsonv.Value {
	if v.Kind() == jsonv.String {
		return jsonv.NewString(r.expanded(v))
	}
	return v.Map(r.expandedJSON)
}
