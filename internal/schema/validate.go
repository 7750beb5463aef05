package schema

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

// A validation may evaluate baseSteps subschemas, and stepsPerValue more for
// each value in the instance. References can multiply the work without bound.
const (
	baseSteps     = 100_000
	stepsPerValue = 200
)

var (
	errTooManySteps = errors.New("its references multiply past the limit of validation steps")
	errOversized    = fmt.Errorf("a number is past the limit of %d digits", jsonv.MaxDigits)
)

// Validate returns all the ways in which value breaks the schema, in a fixed
// order. Formats are asserted and "nullable": true admits null, as in the
// validators of real clients. An error means that there is no verdict: the
// schema does not compile, or a limit was passed.
func (d *Doc) Validate(value *jsonv.Value) ([]Violation, error) {
	return d.ValidateAt(d.Root, value)
}

// ValidateAt is Validate for one subschema of d.
func (d *Doc) ValidateAt(s, value *jsonv.Value) ([]Violation, error) {
	if plainlyAccepts(s, value) {
		return nil, nil
	}
	v, err := d.validator()
	if err != nil {
		return nil, err
	}
	return v.validate(d.PointerOf(s), value)
}

// A validator is a schema in the hands of the validation library.
type validator struct {
	mu       sync.Mutex
	compiler *jsonschema.Compiler
	steps    int // that the running validation has left
}

// abandoned is the panic that ends a validation from within the library.
type abandoned struct{ err error }

type refusingLoader struct{}

func (refusingLoader) Load(string) (any, error) { return nil, ErrRemote }

func newCompiler(dialect Dialect) *jsonschema.Compiler {
	c := jsonschema.NewCompiler()
	c.UseLoader(refusingLoader{})
	c.UseRegexpEngine(patternEngine)
	c.DefaultDraft([...]*jsonschema.Draft{
		jsonschema.Draft4, jsonschema.Draft6, jsonschema.Draft7, jsonschema.Draft2019, jsonschema.Draft2020,
	}[dialect])
	return c
}

func (d *Doc) buildValidator() (*validator, error) {
	if _, oversized := measure(d.Root); oversized {
		return nil, errOversized
	}
	v := &validator{compiler: newCompiler(d.Dialect)}
	v.compiler.AssertFormat()
	registerFormats(v.compiler)
	v.compiler.AssertVocabs()
	v.compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL: "mcpsnap:///steps",
		Compile: func(*jsonschema.CompilerContext, map[string]any) (jsonschema.SchemaExt, error) {
			return stepCounter{v}, nil
		},
	})
	return v, v.compiler.AddResource(baseURL, d.forLibrary())
}

// forLibrary returns the schema as the library should read it: in the dialect
// that it is told, and with "nullable": true spelt as a type.
func (d *Doc) forLibrary() any {
	root := d.Root.Any()
	objects := map[*Node]map[string]any{}
	d.Walk(func(n *Node) bool {
		object, ok := locate(root, objects[n.Parent], n).(map[string]any)
		if !ok {
			return false
		}
		objects[n] = object
		if n.Get("$schema").Kind() == jsonv.String {
			delete(object, "$schema")
		}
		if names := TypeNames(n.Value); n.Get("nullable").IsTrue() && names != nil && !slices.Contains(names, "null") {
			types := []any{"null"}
			for _, name := range names {
				types = append(types, name)
			}
			object["type"] = types
		}
		return true
	})
	return root
}

// locate finds the decoded twin of n, given that of its parent.
func locate(root any, parent map[string]any, n *Node) any {
	if n.Parent == nil {
		return root
	}
	switch held := parent[n.Keyword].(type) {
	case []any:
		i, _ := strconv.Atoi(n.Key)
		return held[i]
	case map[string]any:
		if n.keyed {
			return held[n.Key]
		}
		return held
	}
	return nil
}

// stepCounter is called by the library for each subschema that it evaluates.
type stepCounter struct{ *validator }

func (c stepCounter) Validate(*jsonschema.ValidatorContext, any) {
	if c.steps--; c.steps < 0 {
		panic(abandoned{errTooManySteps})
	}
}

func (v *validator) validate(pointer string, value *jsonv.Value) (found []Violation, err error) {
	size, oversized := measure(value)
	if oversized {
		return nil, errOversized
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	compiled, err := v.compiler.Compile(baseURL + "#" + (&url.URL{Fragment: pointer}).EscapedFragment())
	if err != nil {
		summary, _, _ := strings.Cut(strings.ReplaceAll(err.Error(), baseURL, ""), "\n")
		return nil, fmt.Errorf("the schema does not compile: %s", summary)
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abandoned:
			found, err = nil, r.err
		default:
			panic(r)
		}
	}()
	v.steps = baseSteps + stepsPerValue*size
	return violations(compiled.Validate(value.Any()), value), nil
}

// measure counts the values in v, and looks for a number too large to use.
func measure(v *jsonv.Value) (size int, oversized bool) {
	v.Walk(func(_ []string, inner *jsonv.Value) {
		size++
		oversized = oversized || inner.Oversized()
	})
	return size, oversized
}
