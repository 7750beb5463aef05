// Package zerovalue finds the Go fields that break a tool's output schema, without
// calling the tool. It makes values of the output type, from all zero to all
// filled, encodes them as the server would, and holds them against the schema.
package zerovalue

import (
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonfields"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
)

// An Output is the Go side of a tool's structured output.
type Output struct {
	Type reflect.Type
	// Wire gives the structuredContent that the server would send for a value
	// of Type. Nil means what go-sdk's generic AddTool sends.
	Wire func(value any) (json.RawMessage, error)
}

// Check finds the Go fields that break their tool's output schema when
// they are left empty, or whatever they hold. The outputs are by tool name.
//
// It judges types and keys, which the Go type decides, and not enums, bounds,
// patterns or formats, which are up to the handler.
func Check(s *check.Pass, outputs map[string]Output) []contract.Finding {
	var findings []contract.Finding
	for _, tool := range s.Tools {
		output := outputs[tool.Name]
		if output.Type == nil || output.Type.Kind() == reflect.Interface {
			continue
		}
		if tool.Output.Root.Kind() == jsonv.Object {
			findings = append(findings, output.check(tool.Name, tool.Output)...)
		}
	}
	return findings
}

func (o Output) check(tool string, doc *schema.Doc) []contract.Finding {
	if o.Wire == nil {
		o.Wire = sdkWire(doc.Root)
	}
	in := &inspection{tool: tool, reported: map[cause]int{}}
	for _, value := range valuesOf(o.Type, doc) {
		root := location{value: value}.deref()
		root.name = cmp.Or(root.value.Type().Name(), "Out")
		data, err := catchPanic(func() (json.RawMessage, error) { return o.Wire(value.Interface()) })
		if unsupported := new(json.UnsupportedTypeError); errors.As(err, &unsupported) {
			in.report(root, applied.Root(doc), unencodable(unsupported.Type))
		} else if sent := jsonv.Of(data); err == nil && sent != nil {
			in.value(root, sent, applied.Root(doc))
		}
	}
	return in.findings
}

// An inspection walks a Go value, what is sent for it and the schema side by side.
type inspection struct {
	tool     string
	findings []contract.Finding
	reported map[cause]int // the index of its finding
}

// A cause is a field in the source code, which many paths may lead to.
type cause struct {
	owner   reflect.Type
	field   string
	nesting int
}

// report records a diagnosis. Each field gets one finding: its first error, or
// else its first warning.
func (in *inspection) report(at location, s *applied.Set, d diagnosis) {
	if d.rule == nil {
		return
	}
	c := cause{at.field.Owner, at.field.Name, at.nesting}
	i, again := in.reported[c]
	if again && (d.uncertain || in.findings[i].Severity == contract.Error) {
		return
	}
	place := check.SchemaParts()[1].Place(in.tool, at.path, s.Pointer())
	f := d.rule.At(place, place.Where()+": "+at.name+" "+d.what)
	f.Fix = d.fix
	if d.uncertain {
		f.Severity = contract.Warning
	}
	if again {
		in.findings[i] = f
		return
	}
	in.reported[c] = len(in.findings)
	in.findings = append(in.findings, f)
}

func (in *inspection) value(at location, sent *jsonv.Value, written *applied.Set) {
	at = at.deref()
	s := written.For(sent)
	switch kind := at.value.Kind(); {
	case !s.AdmitsType(sent) && sent.Kind() == jsonv.Null:
		in.report(at, written, sentNull(at, written))
	case !s.AdmitsType(sent):
		in.report(at, written, wrongType(at, sent, s))
	case marshals(at.value.Type()):
		in.report(at, written, ownEncoding(at, sent, s))
	case kind == reflect.Struct:
		in.object(at, sent, s)
	case kind == reflect.Map || kind == reflect.Slice || kind == reflect.Array:
		in.element(at, sent, s)
	}
}

// element judges the one entry that a list or map was given. Its key and its
// presence are made up, so the schema may refuse those.
func (in *inspection) element(at location, sent *jsonv.Value, s *applied.Set) {
	at, ok := at.element()
	if !ok {
		return
	}
	var item *jsonv.Value
	if items := sent.Items(); len(items) > 0 {
		item, s = items[0], s.Item(0)
	} else if members := sent.Members(); len(members) > 0 {
		item, s = members[0].Value, s.Member(members[0].Key)
	}
	if item != nil && !s.Forbidden() {
		in.value(at, item, s)
	}
}

func (in *inspection) object(at location, sent *jsonv.Value, s *applied.Set) {
	members := at.members()
	for _, key := range s.Required() {
		if sent.Get(key) == nil {
			field, d := missing(at, members, key, s.Member(key))
			in.report(field, s.Member(key), d)
		}
	}
	for _, entry := range sent.Members() {
		m, ok := find(members, func(m member) bool { return m.field.Key == entry.Key })
		if !ok || m.absent != nil || m.value.IsZero() && m.field.Omittable() {
			continue // a default, which the server added
		}
		if inner := s.Member(entry.Key); inner.Forbidden() {
			in.report(m.location, s, undeclared(m))
		} else {
			in.value(m.location, entry.Value, inner)
		}
	}
}

// missing returns the field that is to blame for a required key not being sent.
func missing(at location, members []member, key string, s *applied.Set) (location, diagnosis) {
	hasKey := func(m member) bool { return m.field.Key == key }
	if m, ok := find(members, hasKey); ok && m.absent != nil {
		return *m.absent, nilEmbedded
	} else if ok {
		return m.location, leftOut(m.location, s)
	}
	nests := func(m member) bool { return embedsStruct(m.field) && slices.ContainsFunc(m.members(), hasKey) }
	if m, ok := find(members, nests); ok {
		return m.location, undeclared(m)
	}
	bare := strings.NewReplacer("_", "", "-", "").Replace
	resembles := func(m member) bool {
		return strings.EqualFold(bare(m.field.Key), bare(key)) || strings.EqualFold(m.field.Name, bare(key))
	}
	if m, ok := find(members, resembles); ok {
		return m.location, misnamed(m, key)
	}
	// The field that is missing gets a name that no real one can have.
	at.field = jsonfields.Field{Owner: at.value.Type(), StructField: reflect.StructField{Name: "." + key}}
	at.nesting, at.path = 0, jsonv.FieldPath(at.path, key)
	return at, noField
}

func find(members []member, matches func(member) bool) (member, bool) {
	if i := slices.IndexFunc(members, matches); i >= 0 {
		return members[i], true
	}
	return member{}, false
}
