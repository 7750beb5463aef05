package jsonv

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

func TestParseKeepsOrderAndDigits(t *testing.T) {
	for in, want := range map[string]string{
		`{ "b" : 9007199254740993, "a" : [1.0, 1e999999, -0] }`: `{"b":9007199254740993,"a":[1.0,1e999999,-0]}`,
		`"\u003c\u00e9\/\ud83d\ude00\u2028"`:                    "\"<é/😀\u2028\"",
		`"\u0008\u001f\n\"\\"`:                                  `"\b\u001f\n\"\\"`,
		`{"a":1,"b":2,"a":3}`:                                   `{"a":3,"b":2}`,
		"\"a\xffb\"":                                            "\"a\uFFFDb\"",
	} {
		if v, err := Parse([]byte(in)); err != nil || v.String() != want {
			t.Errorf("%s: got %s, %v; want %s", in, v, err, want)
		}
	}
}

func TestParseErrors(t *testing.T) {
	if _, err := Parse([]byte("{\n\"a\": 1,\n}")); err == nil || !strings.HasPrefix(err.Error(), "invalid JSON on line 3: ") {
		t.Errorf("trailing comma: %v", err)
	}
	nest := func(n int) []byte { return []byte(strings.Repeat("[", n) + strings.Repeat("]", n)) }
	if _, err := Parse(nest(MaxDepth)); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := Parse(nest(MaxDepth + 1)); !errors.Is(err, ErrTooDeep) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestEqualAgreesWithKey(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`{"a":1,"b":[10]}`, `{"b":[1e1],"a":1.0}`, true},
		{`9007199254740993`, `9007199254740992`, false},
		{`[1,2]`, `[2,1]`, false},
		{`"1"`, `1`, false},
		{`{"a":null}`, `{"b":null}`, false},
		{`1e999999`, `1e999999`, true},
	} {
		a, b := Of([]byte(c.a)), Of([]byte(c.b))
		if Equal(a, b) != c.want || (a.Key() == b.Key()) != c.want {
			t.Errorf("%s and %s: want equal = %t", c.a, c.b, c.want)
		}
	}
}

func TestWithLeavesTheOriginal(t *testing.T) {
	v := Of([]byte(`{"a":1,"b":2}`))
	got := fmt.Sprint(v.With("a", NewNull()), v.With("a", nil), v.With("c", NewBool(true)), v)
	if want := `{"a":null,"b":2} {"b":2} {"a":1,"b":2,"c":true} {"a":1,"b":2}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPaths(t *testing.T) {
	text := `{"a/b": [0, {"c.d": true}]}`
	v, offsets, _ := ParseOffsets([]byte(text))
	keys := PointerKeys(Pointer(Pointer(Pointer("", "a/b"), "1"), "c.d"))
	if got := v.PathTo(keys); got != `a/b[1]["c.d"]` {
		t.Errorf("path: got %s", got)
	}
	if got := offsets[v.Child(keys[0]).Child(keys[1]).Child(keys[2])]; got != strings.Index(text, "true") {
		t.Errorf("offset: got %d", got)
	}
}

// FuzzParse holds Parse to encoding/json, on what is valid and what it means.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,2.5e3,"\ud800x",null],"a":{}}`, `[1,]`, `[,1]`, `{"a" 1}`, `{"a":1,}`, `{1:2}`, `[1 2]`, `[}`, `1 2`, `01`, `-`, "\"\x01\"", ``,
		`{` + strings.Repeat(`"k":1,"l":2,`, 20) + `"k":3}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := Parse(data)
		if errors.Is(err, ErrTooDeep) || !utf8.Valid(data) {
			return
		}
		if (err == nil) != json.Valid(data) {
			t.Fatalf("Parse: %v, but encoding/json disagrees", err)
		}
		if err != nil {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil || !reflect.DeepEqual(v.Any(), want) {
			t.Fatalf("got %v, want %v (%v)", v.Any(), want, err)
		}
		if !Equal(v, Of(v.Raw())) {
			t.Fatalf("%s does not read back", v)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	data := corpus.Read(b, "todoist-mcp@11.0.0.json")
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		Of(data)
	}
}

func TestALongStringReadsAsAShortOne(t *testing.T) {
	for _, unit := range []string{`é`, `\n\"\u00e9\/`, `\ud83d\ude00`, `\ud83d.`} {
		data := []byte(`"` + strings.Repeat(unit, longText) + `"`)
		v := Of(data)
		clear(data)
		if v.Text() != strings.Repeat(Of([]byte(`"`+unit+`"`)).Text(), longText) {
			t.Errorf("%s reads as %s", unit, v.Brief())
		}
	}
}
