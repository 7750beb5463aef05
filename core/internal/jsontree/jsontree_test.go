package jsontree

import (
	"encoding/json"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

func parse(t *testing.T, text string) *Value {
	t.Helper()
	v, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return &v
}

func TestRoundTrip(t *testing.T) {
	for text, want := range map[string]string{
		` { "b" : [ 1.50 , -0 , 1E+2 ] , "a" : null } `: `{"b":[1.50,-0,1E+2],"a":null}`,
		`"\u003cb\u003e \/ \n \" \\"`:                   `"<b> / \n \" \\"`,
		`["\\","\"","\\\"\\",""]`:                       `["\\","\"","\\\"\\",""]`,
		`{"\u0061\n":true}`:                             `{"a\n":true}`,
		"\"\xff\"":                                      "\"\uFFFD\"",
		`9007199254740993`:                              `9007199254740993`,
	} {
		if got := string(parse(t, text).JSON()); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	if _, err := Parse([]byte(nested(MaxDepth + 1))); err == nil || !strings.Contains(err.Error(), "512 levels") {
		t.Errorf("one past the limit: %v", err)
	}
	parse(t, nested(MaxDepth))
}

func TestIdentity(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		equal bool
	}{
		{`1`, `10.0e-1`, true}, {`0`, `-0.0e9`, true}, {`9007199254740993`, `9007199254740992`, false},
		{`{"a":1,"b":[2]}`, `{"b":[2.0],"a":1}`, true}, {`[1,2]`, `[2,1]`, false}, {`[]`, `{}`, false},
		{`"1"`, `1`, false}, {`null`, `""`, false}, {`"\u2028"`, "\"\u2028\"", true}, {`"\u000a"`, `"\n"`, true},
	} {
		if got := parse(t, c.a).Identity() == parse(t, c.b).Identity(); got != c.equal {
			t.Errorf("%s equals %s: got %t", c.a, c.b, got)
		}
	}
}

func TestHugeExponent(t *testing.T) {
	huge, one, three := parse(t, "1e99999999999999999999").Decimal(), parse(t, "1").Decimal(), parse(t, "3").Decimal()
	if _, ok := huge.Integer(1000); ok || huge.Compare(one) != 1 || !huge.IsMultipleOf(one) || huge.IsMultipleOf(three) {
		t.Errorf("misjudged %v", huge)
	}
}

func TestReport(t *testing.T) {
	var r Report
	r.EnterKey("labels", true)
	r.EnterKey("a\nb", false)
	r.Add("first")
	r.Add("first")
	r.Leave()
	r.AddFirst("covered")
	r.Leave()
	r.EnterKey("label", true)
	r.AddFirst("not covered")
	if got, want := r.String(), "- label: not covered\n"+`- labels["a\nb"]: first`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := r.Problems[0].Field; got != "labels.*" {
		t.Errorf("the field to log is %q", got)
	}
}

// FuzzParse holds Parse and JSON to encoding/json.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,"\u00e9\ud83d\ude00",null,{}],"a":false}`, `"\ud800"`, `[`, ` 1e5`, `"\b\f"`} {
		f.Add([]byte(seed))
	}
	decode := func(data []byte) (value any) {
		decoder := json.NewDecoder(strings.NewReader(string(data)))
		decoder.UseNumber()
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		return value
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := Parse(data)
		if (err == nil) != json.Valid(data) && len(data) <= MaxDepth {
			t.Fatalf("Parse: %v", err)
		}
		if err == nil && utf8.Valid(data) && !reflect.DeepEqual(decode(data), decode(v.JSON())) {
			t.Fatalf("became %s", v.JSON())
		}
		if v.Strip(nil); !json.Valid(v.JSON()) {
			t.Fatalf("stripped to %s", v.JSON())
		}
	})
}

// FuzzDecimal holds Decimal to math/big.
func FuzzDecimal(f *testing.F) {
	for _, seed := range [][2]string{{"0.07", "0.01"}, {"-1.5e3", "-1500"}, {"0.05", "0.5"}, {"0", "-3"}, {"120", "8e0"}, {"1.1", "0.2"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		var values [2]Value
		var exact [2]*big.Rat
		for i, text := range []string{a, b} {
			_, exponent, _ := strings.Cut(strings.ToLower(text), "e")
			if values[i], _ = Parse([]byte(text)); values[i].Kind != Number || len(exponent) > 3 {
				t.Skip()
			}
			exact[i], _ = new(big.Rat).SetString(values[i].Literal)
		}
		x, y := values[0].Decimal(), values[1].Decimal()
		if x.Compare(y) != exact[0].Cmp(exact[1]) || values[0].IsInteger() != exact[0].IsInt() {
			t.Fatal("misjudged the order, or whether the first is an integer")
		}
		if exact[1].Sign() != 0 && x.IsMultipleOf(y) != new(big.Rat).Quo(exact[0], exact[1]).IsInt() {
			t.Fatal("misjudged whether the first is a multiple")
		}
	})
}
