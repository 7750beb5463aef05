package applied

import (
	"slices"
	"strconv"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// maxSteps bounds the subschemas that are gathered for one value, since
// references can loop and multiply.
const maxSteps = 1000

// Root returns the set that has only the root of a schema.
func Root(doc *schema.Doc) *Set { return &Set{Schemas: []*schema.Node{doc.Node()}} }

// For gathers the Schemas of s, all that always holds with them, and the branch
// of each union that is meant for value. For an absent value, that is the first
// branch which admits more than null. It leaves out what it cannot be sure of,
// such as conditions, and so errs towards allowing.
func (s *Set) For(value *jsonv.Value) *Set {
	c := chooser{value: value}
	return c.gather(s.Schemas...)
}

// A chooser gathers subschemas for one value.
type chooser struct {
	value *jsonv.Value
	steps int
}

func (c *chooser) gather(nodes ...*schema.Node) *Set {
	g := gatherer{Set: &Set{}, enter: func(*schema.Node) bool { c.steps++; return c.steps <= maxSteps }}
	for _, n := range nodes {
		g.add(n)
	}
	var union []*schema.Node
	for i, n := range g.Branches {
		if n.Keyword != "anyOf" && n.Keyword != "oneOf" {
			continue
		}
		union = append(union, n)
		if next := g.Branches[i+1:]; len(next) > 0 && next[0].Parent == n.Parent && next[0].Keyword == n.Keyword {
			continue
		}
		chosen := c.choose(union)
		g.Schemas, union = append(g.Schemas, chosen.Schemas...), nil
		for _, slot := range chosen.Slots {
			g.put(slot, chosen.At(slot)...)
		}
	}
	return g.Set
}

// choose gathers the one branch that admits the value's type, or else the first
// that accepts the value. If all refuse its type, any of them shows that.
func (c *chooser) choose(union []*schema.Node) *Set {
	var meant []*Set
	var other *Set
	for _, branch := range union {
		if s := c.gather(branch); s.AdmitsType(c.value) {
			meant = append(meant, s)
		} else {
			other = s
		}
	}
	if len(meant) == 0 {
		return other
	}
	for _, s := range meant {
		if len(meant) == 1 || c.value == nil || s.Accepts(c.value) {
			return s
		}
	}
	return &Set{}
}

// Pointer returns the JSON Pointer to where the first of the Schemas is written.
func (s *Set) Pointer() string {
	if len(s.Schemas) == 0 {
		return ""
	}
	return s.Schemas[0].Pointer()
}

// Accepts reports whether the validator finds no fault with value.
func (s *Set) Accepts(value *jsonv.Value) bool {
	return !slices.ContainsFunc(s.Schemas, func(n *schema.Node) bool {
		violations, _ := n.Doc().ValidateAt(n.Value, value)
		return len(violations) > 0
	})
}

// AdmitsType reports whether the Schemas have room for the type of value.
func (s *Set) AdmitsType(value *jsonv.Value) bool {
	fits := func(name string) bool { return hasType(value, name) }
	return !slices.ContainsFunc(s.Schemas, func(n *schema.Node) bool {
		types := typesOf(n.Value)
		return n.IsFalse() || types != nil && !slices.ContainsFunc(types, fits)
	})
}

// Forbidden reports whether one of the Schemas is false.
func (s *Set) Forbidden() bool { return slices.ContainsFunc(s.Schemas, (*schema.Node).IsFalse) }

// Is reports whether one of the Schemas names the type.
func (s *Set) Is(name string) bool {
	return slices.ContainsFunc(s.Schemas, func(n *schema.Node) bool { return slices.Contains(typesOf(n.Value), name) })
}

// typesOf returns the types that a subschema names, or else those of the values
// that it lists.
func typesOf(s *jsonv.Value) []string {
	types := schema.TypeNames(s)
	if types != nil && s.Get("nullable").IsTrue() {
		return append(types, "null")
	}
	if types == nil {
		for _, v := range schema.Listed(s) {
			types = append(types, v.Kind().String())
		}
	}
	return types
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

// Choices returns the values in each enum or const.
func (s *Set) Choices() (values []*jsonv.Value) {
	for _, n := range s.Schemas {
		values = append(values, schema.Listed(n.Value)...)
	}
	return values
}

// Required returns the keys that an object must have.
func (s *Set) Required() (keys []string) {
	for _, n := range s.Schemas {
		for _, key := range n.Get("required").Items() {
			keys = append(keys, key.Text())
		}
	}
	return keys
}

// Member returns what each of the Schemas has written for a member of an object.
func (s *Set) Member(key string) *Set {
	return s.pick(func(parent *schema.Node) Slot {
		if parent.Get("properties").Get(key) != nil {
			return Slot{"properties", key}
		}
		for _, m := range parent.Get("patternProperties").Members() {
			pattern, err := schema.CompilePattern(m.Key)
			if err != nil {
				return Slot{}
			}
			if matched, _ := pattern.Match(key); matched {
				return Slot{"patternProperties", m.Key}
			}
		}
		return Slot{"additionalProperties", ""}
	})
}

// Item returns what each of the Schemas has written for an item of an array.
func (s *Set) Item(i int) *Set {
	return s.pick(func(parent *schema.Node) Slot {
		tuple, rest := "prefixItems", "items"
		if parent.Get("items").Kind() == jsonv.Array {
			tuple, rest = "items", "additionalItems"
		}
		if i < len(parent.Get(tuple).Items()) {
			return Slot{tuple, strconv.Itoa(i)}
		}
		return Slot{rest, ""}
	})
}

// pick returns the subschema that each of the Schemas has in its own slot.
func (s *Set) pick(slotOf func(parent *schema.Node) Slot) *Set {
	picked := &Set{}
	for _, parent := range s.Schemas {
		for _, n := range s.At(slotOf(parent)) {
			if n.Parent == parent {
				picked.Schemas = append(picked.Schemas, n)
			}
		}
	}
	return picked
}
