package compat

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

var defaultInvalid = &rule{
	Rule: contract.Rule{
		ID: "default-invalid", Check: checkName, Severity: warning,
		Reason: "A schema refuses its own default, so a model or client that fills it in makes an invalid call.",
		Fix:    "Correct the default, or remove it. An optional argument needs no default of null.",
		BySDK: contract.SDKFixes{
			Python: "Write `tag: str | None = None` for `tag: str = None`.",
		},
	},
	input: checkDefault, output: checkDefault,
}

func checkDefault(p *pass, n node) {
	if value := n.Get("default"); value != nil {
		p.tryOffered(n, n.part.Doc, n.Value, "default", value)
	}
}

var enumInvalid = &rule{
	Rule: contract.Rule{
		ID: "enum-invalid", Check: checkName, Severity: warning,
		Reason: "A schema offers a value that its other keywords refuse, so a model is invited to make an invalid call.",
		Fix:    "Remove the value, or make the type and the constraints admit it.",
	},
	covers: []string{"default-invalid"},
	input:  checkEnum, output: checkEnum,
}

func checkEnum(p *pass, n node) {
	doc, s, values := n.part.Doc, n.Value, n.Get("enum").Items()
	if constant := n.Get("const"); constant != nil {
		values = []*jsonv.Value{constant}
	} else if len(values) > 0 && isLeaf(s) {
		// Validating against the enum as well would take time for each pair of values.
		s = s.With("enum", nil)
		doc = schema.NewAs(s, doc.Dialect)
	}
	if !doc.OnlyRef(s) {
		p.tryOffered(n, doc, s, "value", values...)
	}
}

// isLeaf reports whether s neither holds a subschema nor refers to one.
func isLeaf(s *jsonv.Value) bool {
	return !slices.ContainsFunc(s.Members(), func(m jsonv.Member) bool {
		return schema.Holds(m.Key) != schema.HoldsNone || strings.HasPrefix(m.Key, "$")
	})
}

// valueUnchecked has no logic of its own: it speaks for the two rules above
// where they get no verdict.
var valueUnchecked = &rule{
	Rule: contract.Rule{
		ID: "value-unchecked", Check: checkName, Severity: failure,
		Reason: "A default or an enum value could not be held against its own schema, and a validator in a client or a server may fare no better.",
		Fix:    "Keep the schema within the limit that is named. A pattern that takes too long usually has a repeat within a repeat, as (a+)+ has.",
	},
}

// The validations of a run may take maxStalled, and timePerValue more for each.
// A slow pattern beside many values would otherwise hold it up without end.
const (
	maxStalled   = 3 * time.Second
	timePerValue = 2 * time.Millisecond
)

// tryOffered reports the first of the values that n offers and that s, which
// stands for n in doc, refuses.
func (p *pass) tryOffered(n node, doc *schema.Doc, s *jsonv.Value, what string, values ...*jsonv.Value) {
	for _, value := range values {
		violations, err := p.validate(doc, s, value)
		switch {
		case len(violations) > 0:
			p.report(n.place(), "%s refuses its own %s %s: %s", n.where(), what, value.Brief(), violations[0].Message).Fault = violations[0].Fault
		case err == nil:
			continue
		case err.Error() != n.part.unchecked && !n.part.faulty(): // or else the fault's own rule speaks
			n.part.unchecked = err.Error()
			p.findings = append(p.findings, valueUnchecked.At(n.place(), fmt.Sprintf("%s: its %s %s could not be checked: %v", n.where(), what, value.Brief(), err)))
		}
		return
	}
}

func (p *pass) validate(doc *schema.Doc, s, value *jsonv.Value) ([]schema.Violation, error) {
	if p.stalled > maxStalled && (s.Get("pattern") != nil || !isLeaf(s)) {
		return nil, fmt.Errorf("slow patterns and references have used up the limit of %v", maxStalled)
	}
	start := time.Now()
	violations, err := doc.ValidateAt(s, value)
	p.stalled += min(time.Since(start), time.Second) - timePerValue // one long compilation is no stall
	return violations, err
}
