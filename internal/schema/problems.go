package schema

import (
	"fmt"
	"regexp"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// Problems returns the ways in which the schema is not valid in its dialect,
// with paths through its own keywords. A reference that leads nowhere is not
// among them: see [Doc.Resolve].
func (d *Doc) Problems() []Violation {
	found := d.ProblemsAs(d.Dialect)
	add := func(n *Node, keyword, message string) {
		pointer := jsonv.Pointer(n.Pointer(), keyword)
		found = append(found, Violation{Path: d.Root.PathTo(jsonv.PointerKeys(pointer)), Pointer: pointer, Keyword: keyword, Message: message})
	}
	refers := false
	d.Walk(func(n *Node) bool {
		refers = refers || Ref(n.Value) != nil
		if source := n.Get("pattern"); source.Kind() == jsonv.String && !compiles(source.Text()) {
			add(n, "pattern", fmt.Sprintf("%s is not a regular expression", source.Brief()))
		}
		for _, m := range n.Get("patternProperties").Members() {
			if !compiles(m.Key) {
				add(n, "patternProperties", fmt.Sprintf("%q is not a regular expression", m.Key))
			}
		}
		return true
	})
	if refers {
		loops, _ := d.chains()
		for _, n := range loops {
			add(n, "$ref", "leads back to itself")
		}
	}
	return found
}

func compiles(pattern string) bool {
	_, err := CompilePattern(pattern)
	return err == nil
}

// ProblemsAs returns what the metaschema of the given dialect has against the
// schema, whichever dialect that declares.
func (d *Doc) ProblemsAs(dialect Dialect) []Violation {
	if d.PlainlyValid(dialect) {
		return nil
	}
	if _, oversized := measure(d.Root); oversized {
		return []Violation{{Message: errOversized.Error()}}
	}
	return violations(metaschema(dialect).Validate(d.Root.Any()), d.Root)
}

var metaschemas [Draft2020 + 1]struct {
	once     sync.Once
	compiled *jsonschema.Schema
}

// metaschema returns the library's own copy of a dialect's metaschema. It
// takes any pattern, since Problems has better words for a broken one.
func metaschema(dialect Dialect) *jsonschema.Schema {
	m := &metaschemas[dialect]
	m.once.Do(func() {
		c := newCompiler(dialect)
		c.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
			if own, err := regexp.Compile(source); err == nil {
				return own, nil // the metaschema's own patterns are among these
			}
			return regexp.MustCompile(""), nil
		})
		m.compiled = c.MustCompile("https://" + dialect.address())
	})
	return m.compiled
}
