package schemadiff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schemadiff"
)

func Example() {
	before, _ := schema.Parse([]byte(`{"type":"object","required":["q"],"properties":{"q":{"type":"string"},"limit":{"type":"integer"}}}`))
	after, _ := schema.Parse([]byte(`{"type":"object","required":["q"],"properties":{"q":{"type":"string"},"limit":{"type":"integer","maximum":10}}}`))
	for _, d := range schemadiff.Diff(before, after, schemadiff.Sent) {
		witness, _ := d.Prove()
		fmt.Println(d.Path, d.Text, d.Pointer, witness)
	}
	// Output: limit now has maximum 10 /properties/limit {"q":"a","limit":11}
}

// layered returns a schema of n definitions, each of which is the link with NEXT
// for a reference to the next one. The last is the leaf.
func layered(n int, link, leaf string) *schema.Doc {
	var defs strings.Builder
	for i := range n {
		fmt.Fprintf(&defs, `"d%d":%s,`, i, strings.ReplaceAll(link, "NEXT", fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)))
	}
	return schema.New(text(`{"type":"object","properties":{"x":{"$ref":"#/$defs/d0"}},"$defs":{%s"d%d":%s}}`, &defs, n, leaf))
}

// bombs multiply the ways to a leaf: 2 to the power of their depth.
var bombs = []struct {
	name, link string
	certain    bool
}{
	{"properties", `{"type":"object","properties":{"a":NEXT,"b":NEXT}}`, true},
	{"required properties", `{"type":"object","properties":{"a":NEXT,"b":NEXT},"required":["a","b"]}`, true},
	{"tuples", `{"type":"array","prefixItems":[NEXT,NEXT],"minItems":2}`, true},
	{"allOf", `{"allOf":[NEXT,NEXT]}`, true},
	{"anyOf", `{"anyOf":[NEXT,NEXT]}`, true},
	{"oneOf", `{"oneOf":[NEXT,NEXT]}`, false},
	{"not", `{"allOf":[{"not":NEXT},{"not":NEXT}]}`, false},
	{"conditions", `{"if":NEXT,"then":NEXT,"else":NEXT}`, false},
	{"variants", `{"anyOf":[{"type":"object","properties":{"a":NEXT}},{"type":"object","properties":{"a":NEXT,"b":NEXT}}]}`, false},
	{"products", `{"allOf":[NEXT,{"anyOf":[{"minLength":1},{"pattern":"a"}]}]}`, false},
	{"cycles", `{"type":"object","properties":{"a":NEXT,"b":NEXT,"up":{"$ref":"#"}}}`, true},
}

func bomb(link string) (before, after *schema.Doc) {
	return layered(60, link, `{"type":"string"}`), layered(60, link, `{"type":"string","maxLength":3}`)
}

func TestBombsEndAndAreNeverSafe(t *testing.T) {
	for _, b := range bombs {
		t.Run(b.name, func(t *testing.T) {
			before, after := bomb(b.link)
			differences := schemadiff.Diff(before, after, schemadiff.Sent)
			if len(differences) != 1 || !differences[0].Harms() {
				t.Fatalf("got %+v, want one difference that harms", differences)
			}
			if _, verdict := differences[0].Prove(); b.certain && verdict != schemadiff.Certain {
				t.Errorf("%s is not certain", differences[0].Text)
			}
		})
	}
}

func BenchmarkBombs(b *testing.B) {
	for _, each := range bombs {
		b.Run(each.name, func(b *testing.B) {
			for b.Loop() {
				before, after := bomb(each.link)
				for _, d := range schemadiff.Diff(before, after, schemadiff.Sent) {
					d.Prove()
				}
			}
		})
	}
}

// large returns two schemas of n parts, which differ in one or in all of them.
func large(family string, n int) (before, after *schema.Doc) {
	build := func(edited string) *schema.Doc {
		parts := make([]string, n)
		for i := range parts {
			leaf := "string"
			if i == n/2 || family == "edits" {
				leaf = edited
			}
			parts[i] = strings.NewReplacer("#", fmt.Sprint(i), "LEAF", leaf).Replace(map[string]string{
				"properties": `"p#":{"type":"LEAF"}`,
				"edits":      `"p#":{"type":"LEAF"}`,
				"constants":  `{"const":"LEAF#","title":"#"}`,
				"variants":   `{"type":"object","properties":{"kind":{"const":#},"v":{"type":"LEAF"}},"required":["kind"]}`,
			}[family])
		}
		if parts[0][0] == '{' {
			return schema.New(text(`{"oneOf":[%s]}`, strings.Join(parts, ",")))
		}
		return schema.New(text(`{"type":"object","properties":{%s}}`, strings.Join(parts, ",")))
	}
	return build("string"), build("integer")
}

var families = []string{"properties", "edits", "constants", "variants"}

func TestLargeSchemasAreDecided(t *testing.T) {
	for _, family := range families {
		before, after := large(family, 1000)
		differences := schemadiff.Diff(before, after, schemadiff.Sent)
		if want := map[bool]int{true: 1000, false: 1}[family == "edits"]; len(differences) != want {
			t.Fatalf("%s: %d differences, want %d", family, len(differences), want)
		}
		if witness, _ := differences[0].Prove(); witness == nil {
			t.Errorf("%s: no witness that it %s", family, differences[0].Text)
		}
	}
}

func TestProofsOfOneSchemaAreLimited(t *testing.T) {
	before, after := large("edits", 300)
	proved := 0
	for _, d := range schemadiff.Diff(before, after, schemadiff.Sent) {
		witness, verdict := d.Prove()
		if verdict != schemadiff.Certain {
			t.Errorf("%s %s, which is not certain", d.Path, d.Text)
		}
		if witness != nil {
			proved++
		}
	}
	if proved != 256 {
		t.Errorf("%d witnesses, want 256", proved)
	}
}

func BenchmarkLarge(b *testing.B) {
	for _, family := range families {
		for _, n := range []int{500, 5000} {
			b.Run(fmt.Sprint(family, n), func(b *testing.B) {
				before, after := large(family, n)
				b.ReportAllocs()
				for b.Loop() {
					for _, d := range schemadiff.Diff(schema.New(before.Root), schema.New(after.Root), schemadiff.Sent) {
						d.Prove()
					}
				}
			})
		}
	}
}

// oddPairs are edits that no validator can judge, or only at great cost.
var oddPairs = [][2]string{
	{`{"$ref":"#"}`, `{"$ref":"#","type":"string"}`},
	{`{"type":"string"}`, `{"$ref":"https://example.com/schema"}`},
	{`{"type":"number"}`, `{"type":"number","maximum":1e999999}`},
	{`{"enum":[1e999999]}`, `{"type":"integer"}`},
	{`{"enum":["a"]}`, `{"pattern":"("}`},
	{`{"type":"string"}`, `{"type":"string","maxLength":2000000000}`},
	{`{"type":"array"}`, `{"type":"array","maxItems":1e9}`},
	{`{"additionalProperties":true}`, `{"additionalProperties":true,"maxProperties":1e9}`},
	{`{"type":"string","pattern":"^(a|b)*a(a|b){40}$"}`, `{"type":"string","pattern":"^(a|b)*b(a|b){40}$"}`},
}

func TestOddEditsAreNeverSafe(t *testing.T) {
	for _, pair := range oddPairs {
		harms := false
		for _, d := range schemadiff.Diff(schema.New(text("%s", pair[0])), schema.New(text("%s", pair[1])), schemadiff.Sent) {
			if witness, _ := d.Prove(); len(witness.String()) > 1000 {
				t.Errorf("%s: a witness of %d bytes", pair[1], len(witness.String()))
			}
			harms = harms || d.Harms()
		}
		if !harms {
			t.Errorf("%s to %s does no harm", pair[0], pair[1])
		}
	}
}

func FuzzDiff(f *testing.F) {
	for _, pair := range oddPairs[:5] {
		f.Add(pair[0], pair[1])
	}
	for seed := range uint64(30) {
		g := seeded(seed, 3)
		root := g.root()
		f.Add(root.String(), g.mutate(root).String())
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		before, after := schema.New(jsonv.Of([]byte(a))), schema.New(jsonv.Of([]byte(b)))
		for _, d := range schemadiff.Diff(before, after, schemadiff.Sent) {
			if witness, _ := d.Prove(); witness != nil && before.Root != nil && (!accepts(t, before, witness) || accepts(t, after, witness)) {
				t.Errorf("the witness %s does not hold", witness)
			}
		}
		schemadiff.Diff(before, after, schemadiff.Received)
	})
}
