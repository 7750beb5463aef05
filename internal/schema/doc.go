// Package schema parses, walks and validates JSON Schemas. It knows nothing of
// MCP, and never loads anything that a schema refers to.
package schema

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A Dialect is a release of JSON Schema. Later ones compare greater.
type Dialect int

// The known dialects.
const (
	Draft04 Dialect = iota
	Draft06
	Draft07
	Draft2019
	Draft2020
)

// String returns the dialect's usual name.
func (d Dialect) String() string {
	return [...]string{"draft-04", "draft-06", "draft-07", "2019-09", "2020-12"}[d]
}

// address returns the URL of the dialect's metaschema, without a scheme.
func (d Dialect) address() string {
	if d >= Draft2019 {
		return "json-schema.org/draft/" + d.String() + "/schema"
	}
	return "json-schema.org/" + d.String() + "/schema"
}

// DialectOf returns the dialect that a schema declares. One that declares none
// is 2020-12, and so is one that declares an unknown dialect, with known false.
func DialectOf(root *jsonv.Value) (dialect Dialect, known bool) {
	declared := root.Get("$schema")
	if declared == nil {
		return Draft2020, true
	}
	_, address, _ := strings.Cut(strings.TrimSuffix(declared.Text(), "#"), "://")
	for d := Draft04; d <= Draft2020; d++ {
		if address == d.address() {
			return d, true
		}
	}
	return Draft2020, address == "json-schema.org/schema"
}

// A Doc is one whole schema, valid or not. Making one costs nothing: references
// are indexed and the validator is compiled on first use. It is safe for
// concurrent use.
type Doc struct {
	Root    *jsonv.Value
	Dialect Dialect

	index     func() *index
	validator func() (*validator, error)
	parts     sync.Map // what standalone made of each subschema
}

// New returns the schema whose root is given.
func New(root *jsonv.Value) *Doc {
	dialect, _ := DialectOf(root)
	return NewAs(root, dialect)
}

// NewAs is New in the given dialect, whichever the schema declares.
func NewAs(root *jsonv.Value, dialect Dialect) *Doc {
	d := &Doc{Root: root, Dialect: dialect}
	d.index = sync.OnceValue(d.buildIndex)
	d.validator = sync.OnceValues(d.buildValidator)
	return d
}

// Parse is New for JSON text.
func Parse(data []byte) (*Doc, error) {
	root, err := jsonv.Parse(data)
	if err != nil {
		return nil, err
	}
	return New(root), nil
}

// OnlyRef reports whether the dialect ignores all keywords of s but its $ref.
func (d *Doc) OnlyRef(s *jsonv.Value) bool {
	return d.Dialect < Draft2019 && s.Get("$ref") != nil
}

// HasType reports whether the "type" keyword of s has the given name.
func HasType(s *jsonv.Value, name string) bool {
	types := s.Get("type")
	return types.Text() == name || slices.ContainsFunc(types.Items(), func(v *jsonv.Value) bool { return v.Text() == name })
}

// TypeNames returns the names in the "type" keyword of s, be it one or a list.
func TypeNames(s *jsonv.Value) []string {
	types := s.Get("type")
	if types.Kind() == jsonv.String {
		return []string{types.Text()}
	}
	var names []string
	for _, name := range types.Items() {
		names = append(names, name.Text())
	}
	return names
}

// Listed returns the values in the const or enum of s.
func Listed(s *jsonv.Value) []*jsonv.Value {
	if only := s.Get("const"); only != nil {
		return []*jsonv.Value{only}
	}
	return s.Get("enum").Items()
}
