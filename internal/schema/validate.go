package schema

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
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
	if alone := d.standalone(s); alone != nil {
		d = alone
	}
	v, err := d.validator()
	if err != nil {
		return nil, err
	}
	return v.validate(d.PointerOf(s), value)
}

// standalone returns a subschema as a schema of its own, if it is small and
// refers to nothing. The library would otherwise compile all of d for it.
func (d *Doc) standalone(s *jsonv.Value) *Doc {
	const small = 32 // subschemas
	if s == d.Root {
		return nil
	}
	known, ok := d.parts.Load(s)
	if !ok {
		alone, size, refers := NewAs(s, d.Dialect), 0, false
		alone.Walk(func(n *Node) bool {
			size, refers = size+1, refers || Ref(n.Value) != nil
			return size <= small
		})
		if refers || size > small {
			alone = nil
		}
		known, _ = d.parts.LoadOrStore(s, alone)
	}
	return known.(*Doc)
}

// A validator is a schema in the hands of the validation library.
type validator struct {
	mu       sync.Mutex
	compiler *jsonschema.Compiler
	address  string // by which the compiler knows the schema
	// What the running validation has left.
	steps     int
	matchTime time.Duration
}

// abandoned is the panic that ends a validation from within the library.
type abandoned struct{ err error }

type refusingLoader struct{}

func (refusingLoader) Load(string) (any, error) { return nil, ErrRemote }

func newCompiler(dialect Dialect) *jsonschema.Compiler {
	c := jsonschema.NewCompiler()
	c.UseLoader(refusingLoader{})
	c.DefaultDraft([...]*jsonschema.Draft{
		jsonschema.Draft4, jsonschema.Draft6, jsonschema.Draft7, jsonschema.Draft2019, jsonschema.Draft2020,
	}[dialect])
	return c
}

// checkedURL is the address of a schema that is known to be valid. It is never
// fetched. The library holds every schema against the metaschema, in time cubic
// in its depth, except those on this host.
const checkedURL = "https://json-schema.org/mcpsnap/checked"

func (d *Doc) buildValidator() (*validator, error) {
	if err := d.excess(); err != nil {
		return nil, err
	}
	v := &validator{compiler: newCompiler(d.Dialect), address: baseURL}
	if d.PlainlyValid(d.Dialect) {
		v.address = checkedURL
	}
	v.compiler.UseRegexpEngine(v.patternEngine)
	v.compiler.AssertFormat()
	registerFormats(v.compiler)
	v.compiler.AssertVocabs()
	v.compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL: "mcpsnap:///steps",
		Compile: func(*jsonschema.CompilerContext, map[string]any) (jsonschema.SchemaExt, error) {
			return stepCounter{v}, nil
		},
	})
	if err := v.compiler.AddResource(v.address, d.forLibrary()); err != nil {
		return nil, err
	}
	// Every subschema needs the root, and the library does not remember a failure.
	_, err := v.compile("")
	return v, err
}

func (v *validator) compile(pointer string) (*jsonschema.Schema, error) {
	compiled, err := v.compiler.Compile(v.address + "#" + (&url.URL{Fragment: pointer}).EscapedFragment())
	if err != nil {
		summary, _, _ := strings.Cut(strings.ReplaceAll(err.Error(), v.address, ""), "\n")
		return nil, fmt.Errorf("the schema does not compile: %s", summary)
	}
	return compiled, nil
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
		if names := TypeNames(n.Value); n.Get("nullable").IsTrue() && names != nil && !HasType(n.Value, "null") {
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
	compiled, err := v.compile(pointer)
	if err != nil {
		return nil, err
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
	v.steps, v.matchTime = baseSteps+stepsPerValue*size, baseMatchTime+matchTimePerValue*time.Duration(size)
	return violations(compiled.Validate(value.Any()), value), nil
}
