package schema

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// randomValue returns one of a few values that keywords take or just refuse.
func randomValue(r *rand.Rand) *jsonv.Value {
	values := jsonv.Of([]byte(`[null, true, false, 0, 1, 2, -1, 1.0, 1.5, "", "a", "éé", "(", "string", "integer", "#", "# #",
		"http://json-schema.org/draft-07/schema#", [], ["a"], ["a", "a"], ["string", "null"], [1, 1.0], [1, "a"], [{}],
		{}, {"a": 1}, {"a": "a", "b": null}, {"a": ["a"]}, {"(": {}}]`)).Items()
	return values[r.IntN(len(values))]
}

func randomSchema(r *rand.Rand, depth int) *jsonv.Value {
	keywords := strings.Fields(`type type type const enum required items properties properties additionalProperties anyOf
		prefixItems patternProperties not minimum maximum exclusiveMinimum minLength maxLength minItems maxItems multipleOf
		uniqueItems title default examples format pattern deprecated dependencies dependentRequired $ref $schema $id $defs nullable`)
	var members []jsonv.Member
	for range r.IntN(4) {
		keyword, value := keywords[r.IntN(len(keywords))], randomValue(r)
		if depth > 0 && r.IntN(4) > 0 {
			switch sub := randomSchema(r, depth-1); Holds(keyword) {
			case HoldsOne:
				value = sub
			case HoldsList:
				value = jsonv.NewArray(sub)
			case HoldsMap:
				value = jsonv.NewObject(jsonv.Member{Key: "a", Value: sub})
			}
		}
		members = append(members, jsonv.Member{Key: keyword, Value: value})
	}
	return jsonv.NewObject(members...)
}

func TestPlainlyValidAgreesWithTheMetaschemas(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	shortcuts := 0
	for range 10_000 {
		d := New(randomSchema(r, 2))
		for dialect := Draft04; dialect <= Draft2020; dialect++ {
			if !d.PlainlyValid(dialect) {
				continue
			}
			shortcuts++
			if err := metaschema(dialect).Validate(d.Root.Any()); err != nil {
				t.Fatalf("%s is not valid in %s: %v", d.Root, dialect, err)
			}
		}
	}
	if shortcuts < 5000 {
		t.Errorf("only %d shortcuts were tried", shortcuts)
	}
}

func TestPlainlyAcceptsAgreesWithTheValidator(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	shortcuts := 0
	for range 10_000 {
		d := New(randomSchema(r, 2))
		if len(d.Root.Members()) == 0 || d.Problems() != nil {
			continue
		}
		for range 10 {
			value := randomValue(r)
			if !plainlyAccepts(d.Root, value) {
				continue
			}
			shortcuts++
			v, _ := d.validator()
			if found, _ := v.validate("", value); found != nil {
				t.Fatalf("%s refuses %s: %v", d.Root, value, found)
			}
		}
	}
	if shortcuts < 2000 {
		t.Errorf("only %d shortcuts were tried", shortcuts)
	}
}
