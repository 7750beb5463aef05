package nullability

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// A verdict is what a schema says of null.
type verdict int

const (
	refused verdict = iota
	silent          // null passes because nothing stops it
	spelt           // null passes, and the schema names it
)

// and is the verdict of two schemas that must both hold.
func (v verdict) and(w verdict) verdict {
	if v == refused || w == refused {
		return refused
	}
	return max(v, w)
}

func speltIf(named bool) verdict {
	if named {
		return spelt
	}
	return refused
}

// A judge tries null against the subschemas of one document.
type judge struct {
	doc  *schema.Doc
	memo map[*jsonv.Value]verdict // of the targets of references
}

func (j judge) of(s *jsonv.Value) verdict {
	switch {
	case s.IsFalse():
		return refused
	case s.Get("nullable").IsTrue():
		return spelt
	case j.doc.OnlyRef(s):
		return j.ofRef(s)
	}
	v := j.ofRef(s)
	for _, m := range s.Members() {
		if v = v.and(j.ofKeyword(s, m.Key, m.Value)); v == refused {
			break
		}
	}
	return v
}

// ofRef counts a broken or endless reference as refusing: other checks report those.
func (j judge) ofRef(s *jsonv.Value) verdict {
	target, err := j.doc.Resolve(s)
	switch {
	case err != nil:
		return refused
	case target == nil:
		return silent
	}
	if _, known := j.memo[target]; !known {
		j.memo[target] = refused
		j.memo[target] = j.of(target)
	}
	return j.memo[target]
}

func (j judge) ofKeyword(s *jsonv.Value, keyword string, arg *jsonv.Value) verdict {
	isNull := func(v *jsonv.Value) bool { return v.Kind() == jsonv.Null }
	switch keyword {
	case "type":
		return speltIf(schema.HasType(s, "null"))
	case "const":
		return speltIf(isNull(arg))
	case "enum":
		return speltIf(slices.ContainsFunc(arg.Items(), isNull))
	case "allOf", "anyOf", "oneOf":
		return j.ofBranches(keyword, arg.Items())
	case "not":
		if j.of(arg) != refused {
			return refused
		}
	case "if":
		if condition := j.of(arg); condition != refused {
			return condition.and(j.of(s.Get("then")))
		}
		return j.of(s.Get("else"))
	}
	return silent
}

func (j judge) ofBranches(keyword string, branches []*jsonv.Value) verdict {
	best, passed := silent, 0
	for _, branch := range branches {
		if v := j.of(branch); v != refused {
			best, passed = max(best, v), passed+1
		}
	}
	if passed == 0 || keyword == "oneOf" && passed > 1 || keyword == "allOf" && passed < len(branches) {
		return refused
	}
	return best
}
