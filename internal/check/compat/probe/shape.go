package probe

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// maxSteps bounds the subschemas that are gathered for one value, since
// references can loop and multiply.
const maxSteps = 1000

// A shape is the subschemas that all apply at one place in a value. It leaves
// out what it cannot be sure of, such as conditions, and so errs towards
// allowing.
type shape struct {
	doc     *schema.Doc
	schemas []*jsonv.Value
}

func rootShape(doc *schema.Doc) shape { return shape{doc, []*jsonv.Value{doc.Root}} }

// pointer returns the JSON Pointer to where the shape is written.
func (s shape) pointer() string {
	if len(s.schemas) == 0 {
		return ""
	}
	return s.doc.PointerOf(s.schemas[0])
}

// around adds what the subschemas lead to by $ref and allOf, and the branch of
// each union that is meant for value. For an absent value, that is the first
// branch which admits more than null.
func (s shape) around(value *jsonv.Value) shape {
	g := gatherer{doc: s.doc, value: value}
	return shape{s.doc, g.gather(s.schemas...)}
}

type gatherer struct {
	doc   *schema.Doc
	value *jsonv.Value
	steps int
}

func (g *gatherer) gather(schemas ...*jsonv.Value) (all []*jsonv.Value) {
	for _, s := range schemas {
		if g.steps++; g.steps > maxSteps {
			break
		}
		if !g.doc.OnlyRef(s) {
			all = slices.Concat(append(all, s), g.gather(s.Get("allOf").Items()...), g.branch(s.Get("anyOf")), g.branch(s.Get("oneOf")))
		}
		if target, _ := g.doc.Resolve(s); target != nil {
			all = append(all, g.gather(target)...)
		}
	}
	return all
}

// branch gathers the one branch that admits the value's type, or else the first
// that accepts the value. If all refuse its type, any of them shows that.
func (g *gatherer) branch(union *jsonv.Value) []*jsonv.Value {
	var meant []shape
	var other shape
	for _, branch := range union.Items() {
		if s := (shape{g.doc, g.gather(branch)}); s.admits(g.value) {
			meant = append(meant, s)
		} else {
			other = s
		}
	}
	if len(meant) == 0 {
		return other.schemas
	}
	for _, s := range meant {
		if len(meant) == 1 || g.value == nil || s.accepts(g.value) {
			return s.schemas
		}
	}
	return nil
}

// accepts reports whether the validator finds no fault with value.
func (s shape) accepts(value *jsonv.Value) bool {
	return !slices.ContainsFunc(s.schemas, func(sub *jsonv.Value) bool {
		violations, _ := s.doc.ValidateAt(sub, value)
		return len(violations) > 0
	})
}

// admits reports whether the shape has room for values of the type of value.
func (s shape) admits(value *jsonv.Value) bool {
	return !slices.ContainsFunc(s.schemas, func(sub *jsonv.Value) bool {
		types := typesOf(sub)
		fits := func(name string) bool { return hasType(value, name) }
		return sub.IsFalse() || types != nil && !slices.ContainsFunc(types, fits)
	})
}

// forbidden reports whether the shape admits nothing at all.
func (s shape) forbidden() bool { return slices.ContainsFunc(s.schemas, (*jsonv.Value).IsFalse) }

// is reports whether a subschema names the type.
func (s shape) is(name string) bool {
	return slices.ContainsFunc(s.schemas, func(sub *jsonv.Value) bool { return slices.Contains(typesOf(sub), name) })
}

// typesOf returns the types that a subschema names, or else those of the values
// that it lists.
func typesOf(s *jsonv.Value) []string {
	types := schema.TypeNames(s)
	if types != nil && s.Get("nullable").IsTrue() {
		return append(types, "null")
	}
	if types == nil {
		for _, v := range listed(s) {
			types = append(types, v.Kind().String())
		}
	}
	return types
}

// listed returns the values in the const or enum of a subschema.
func listed(s *jsonv.Value) []*jsonv.Value {
	if only := s.Get("const"); only != nil {
		return []*jsonv.Value{only}
	}
	return s.Get("enum").Items()
}

func hasType(value *jsonv.Value, name string) bool {
	switch {
	case value == nil:
		return name != "null"
	case name == "integer":
		n := value.Rat()
		return n != nil && n.IsInt()
	}
	return name == value.Kind().String()
}

// get returns the first value that the subschemas give a keyword.
func (s shape) get(keyword string) *jsonv.Value {
	for _, sub := range s.schemas {
		if v := sub.Get(keyword); v != nil {
			return v
		}
	}
	return nil
}

// choices returns the values in the enum or const.
func (s shape) choices() (values []*jsonv.Value) {
	for _, sub := range s.schemas {
		values = append(values, listed(sub)...)
	}
	return values
}

// required returns the keys that an object must have.
func (s shape) required() (keys []string) {
	for _, sub := range s.schemas {
		for _, key := range sub.Get("required").Items() {
			keys = append(keys, key.Text())
		}
	}
	return keys
}

// declared returns the keys in "properties", as the members of one object.
func (s shape) declared() *jsonv.Value {
	var members []jsonv.Member
	for _, sub := range s.schemas {
		members = append(members, sub.Get("properties").Members()...)
	}
	return jsonv.NewObject(members...)
}

// member returns the shape of an object's member.
func (s shape) member(key string) shape {
	return s.inner(func(sub *jsonv.Value) *jsonv.Value {
		if property := sub.Get("properties").Get(key); property != nil {
			return property
		}
		for _, m := range sub.Get("patternProperties").Members() {
			pattern, err := schema.CompilePattern(m.Key)
			if err != nil {
				return nil
			}
			if matched, _ := pattern.Match(key); matched {
				return m.Value
			}
		}
		return sub.Get("additionalProperties")
	})
}

// item returns the shape of an array's item.
func (s shape) item(i int) shape {
	return s.inner(func(sub *jsonv.Value) *jsonv.Value {
		tuple, rest := sub.Get("prefixItems"), sub.Get("items")
		if rest.Kind() == jsonv.Array {
			tuple, rest = rest, sub.Get("additionalItems")
		}
		if i < len(tuple.Items()) {
			return tuple.Items()[i]
		}
		return rest
	})
}

func (s shape) inner(pick func(sub *jsonv.Value) *jsonv.Value) shape {
	inner := shape{doc: s.doc}
	for _, sub := range s.schemas {
		if picked := pick(sub); picked.Kind() == jsonv.Object || picked.Kind() == jsonv.Bool {
			inner.schemas = append(inner.schemas, picked)
		}
	}
	return inner
}
