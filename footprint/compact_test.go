package footprint

import (
	"testing"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

func TestCompact(t *testing.T) {
	for raw, want := range map[string]string{
		`{"b":1.0,"a":[]}`:                       `{"b":1.0,"a":[]}`,
		" {\r\n\t\"a b\" : [ 1 , \" \" ] }\n":    `{"a b":[1," "]}`,
		`"\u003ca\u003e \u0026 \/ \u00e9\u2028"`: "\"<a> & / é\u2028\"",
		`"\ud83d\ude00 \u000a \u0001 \u0022"`:    `"😀 \n \u0001 \""`,
		`["\\u0041", "\\", " \" "]`:              `["\\u0041","\\"," \" "]`,
		`{"cut": "sho\u`:                         `{"cut":"sho\u`,
		``:                                       ``,
	} {
		if got := compact([]byte(raw)); got != want {
			t.Errorf("compact(%s) = %s, want %s", raw, got, want)
		}
	}
}

func FuzzCompactAgreesWithTheTree(f *testing.F) {
	f.Add([]byte(`{ "n\u0061me": "a,\"}:", "inputSchema": {"description": [1, {}]}, "description": null }`))
	f.Add([]byte(`[{"description":"x"},"\`))
	f.Add([]byte(`{"\"description":1,"description\"":2}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		text := compact(raw)
		parts := members(text)
		tree := jsonv.Of(raw)
		if tree == nil || !utf8.Valid(raw) {
			return
		}
		// Only a key that repeats can make the text longer than the tree's.
		if want := tree.String(); jsonv.Of([]byte(text)).String() != want || len(text) == len(want) && text != want {
			t.Fatalf("compact = %s, want %s", text, want)
		}
		for _, key := range []string{"description", "inputSchema"} {
			if got, want := jsonv.Of([]byte(parts[key])).String(), tree.Get(key).String(); got != want {
				t.Errorf("member %s = %s, want %s", key, got, want)
			}
		}
	})
}
