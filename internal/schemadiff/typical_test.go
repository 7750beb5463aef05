package schemadiff_test

import (
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schemadiff"
)

func TestSample(t *testing.T) {
	for source, want := range map[string]string{
		`{"type":"string","examples":["milk"],"default":"tea"}`:                `"milk"`,
		`{"type":"integer","examples":["many"],"default":20}`:                  `20`,
		`{"anyOf":[{"type":"null"},{"enum":[3,4]}],"default":null}`:            `3`,
		`{"type":"integer","exclusiveMinimum":10,"multipleOf":4}`:              `12`,
		`{"type":"string","format":"date"}`:                                    `"2025-01-31"`,
		`{"type":"string","pattern":"^T-1{2}$"}`:                               `"T-11"`,
		`{"type":"boolean"}`:                                                   `false`,
		`{"type":"null"}`:                                                      `null`,
		`{"type":"array","items":{"type":"string","example":"home"}}`:          `["home"]`,
		`{"type":"array","maxItems":0}`:                                        `[]`,
		`{"type":"integer","minimum":2,"maximum":1}`:                           ``,
		`{"type":"object","required":["up"],"properties":{"up":{"$ref":"#"}}}`: ``,
		`{"type":"object","required":["a"],"properties":{"a":{"$ref":"#/$defs/a"},"b":{"default":1}},"$defs":{"a":{"default":7}}}`: `{"a":7}`,
	} {
		if got := string(schemadiff.Sample(schema.New(text("%s", source))).Raw()); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestSamplesAreValid(t *testing.T) {
	found := uint64(0)
	for seed := range *seeds {
		doc := schema.New(seeded(seed, 4).root())
		x := doc.Root.Get("properties").Get("x")
		sample := schemadiff.Sample(doc, x)
		if sample == nil {
			continue
		}
		found++
		if violations, err := doc.ValidateAt(x, sample); err != nil || len(violations) > 0 {
			t.Errorf("%s breaks %s: %v %v", sample, doc.Root, violations, err)
		}
	}
	if found < *seeds*8/10 {
		t.Errorf("only %d of %d schemas have a sample", found, *seeds)
	}
}
