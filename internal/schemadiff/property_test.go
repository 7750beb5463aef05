package schemadiff_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schemadiff"
)

var seeds = flag.Uint64("seeds", 500, "how many schemas each property is tried on")

func accepts(t *testing.T, doc *schema.Doc, v *jsonv.Value) bool {
	t.Helper()
	violations, err := doc.Validate(v)
	if err != nil {
		t.Fatalf("%s: %v", doc.Root, err)
	}
	return len(violations) == 0
}

// conditional lists the keywords under which closing an object is no narrowing.
var conditional = []string{"not", "if", "then", "else"}

// asWritten returns the schema of what its users write: only declared properties.
func asWritten(root *jsonv.Value) *schema.Doc {
	return schema.New(rewrite(root, func(s *jsonv.Value) *jsonv.Value {
		if rest := s.Get("additionalProperties"); s.Get("properties") != nil && (len(rest.Members()) == 0 || rest.Get("type") == nil) {
			return s.With("additionalProperties", jsonv.NewBool(false))
		}
		return s
	}, conditional...))
}

// asRead returns the schema of what its users can read: unknown properties too.
func asRead(root *jsonv.Value) *schema.Doc {
	return schema.New(rewrite(root, func(s *jsonv.Value) *jsonv.Value {
		for _, keyword := range []string{"additionalProperties", "unevaluatedProperties"} {
			if s.Get(keyword).IsFalse() {
				s = s.With(keyword, nil)
			}
		}
		if list := s.Get("oneOf"); list != nil && s.Get("anyOf") == nil && s.Get("properties") == nil && hasObjects(list) {
			s = s.With("oneOf", nil).With("anyOf", list)
		}
		return s.With("maxContains", nil)
	}, conditional...))
}

func hasObjects(v *jsonv.Value) (found bool) {
	v.Walk(func(_ []string, inner *jsonv.Value) {
		found = found || inner.Text() == "object" || schema.Ref(inner) != nil
	})
	return found
}

// A trial is one edit, in one role.
type trial struct {
	*testing.T
	role          schemadiff.Role
	before, after *schema.Doc
}

// sides returns the schema that values are written for, and the one that judges them.
func (t trial) sides() (source, target *schema.Doc) {
	if t.role == schemadiff.Received {
		return t.after, t.before
	}
	return t.before, t.after
}

func (t trial) fail(what string, v *jsonv.Value) {
	t.Errorf("role %d: %s: %s\nold %s\nnew %s", t.role, what, v, t.before.Root, t.after.Root)
}

// verdict proves a difference, and checks its witness.
func (t trial) verdict(d schemadiff.Difference) string {
	source, target := t.sides()
	witness, verdict := d.Prove()
	switch certain := verdict == schemadiff.Certain; {
	case witness != nil:
		if !accepts(t.T, source, witness) || accepts(t.T, target, witness) {
			t.fail("false witness", witness)
		}
		return "proved"
	case !d.Harms(), certain && slices.Contains([]schemadiff.Kind{schemadiff.Removed, schemadiff.Unstructured, schemadiff.Variant}, d.Kind):
		return "needs no proof"
	case certain:
		return "unproved" // in schemas that next to nothing fits
	}
	return "undecided"
}

// refute looks for a value in use that the edit fails.
func (t trial) refute(g generator) {
	source, target := t.sides()
	writer, reader := asWritten(source.Root), target
	if t.role == schemadiff.Received {
		reader = asRead(target.Root)
	}
	for range 40 {
		v := jsonv.NewObject().With("x", g.value(source, source.Root.Get("properties").Get("x"), 4))
		if accepts(t.T, writer, v) && !accepts(t.T, reader, v) && accepts(t.T, source, v) && !accepts(t.T, target, v) {
			t.fail("counterexample", v)
			return
		}
	}
}

func TestWitnessesHoldAndHarmlessEditsHaveNone(t *testing.T) {
	count := map[string]int{}
	for seed := range *seeds {
		g := seeded(seed, 1)
		root := g.root()
		before, after := schema.New(root), schema.New(g.mutate(root))
		for _, role := range []schemadiff.Role{schemadiff.Sent, schemadiff.Received} {
			edit, differences := trial{t, role, before, after}, schemadiff.Diff(before, after, role)
			for _, d := range differences {
				count[edit.verdict(d)]++
			}
			if !slices.ContainsFunc(differences, schemadiff.Difference.Harms) && !jsonv.Equal(before.Root, after.Root) {
				count["harmless edits"]++
				edit.refute(g)
			}
		}
	}
	t.Log(count)
	if count["harmless edits"] == 0 || count["unproved"] > count["proved"]/50 || count["undecided"] > count["proved"]/10 {
		t.Error("too little was decided")
	}
}

func TestRespellingIsNoChange(t *testing.T) {
	for seed := range *seeds {
		g := seeded(seed, 2)
		// An unevaluatedProperties that depends on the value is compared by its text.
		before := schema.New(rewrite(g.root(), func(s *jsonv.Value) *jsonv.Value {
			if s.Get("if") != nil {
				return s.With("unevaluatedProperties", nil)
			}
			return s
		}))
		after := schema.New(g.respell(before.Root))
		for _, d := range slices.Concat(schemadiff.Diff(before, after, schemadiff.Sent), schemadiff.Diff(after, before, schemadiff.Received)) {
			t.Errorf("seed %d: %s %s\nold %s\nnew %s", seed, d.Path, d.Text, before.Root, after.Root)
			break
		}
	}
}
