package gotype

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

func TestMalformedTagIsRefused(t *testing.T) {
	for tag, want := range map[reflect.StructTag]string{
		`pattern:"\d"`:     "double each backslash",
		`required:"yes"`:   "must be true or false",
		`jsonschema:""`:    "must be a description",
		`my-pattern:"\\d"`: "",
	} {
		_, err := Infer(reflect.StructOf([]reflect.StructField{{Name: "F", Type: reflect.TypeFor[string](), Tag: tag}}), Encoding, nil)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", tag, err, want)
		}
	}
}

func TestRecursiveTypesOfOneNameStayApart(t *testing.T) {
	type node struct{ Next *node }
	type outer = node
	{
		type node struct{ Kids []node }
		s, err := Infer(reflect.TypeFor[struct {
			A outer
			B node
		}](), Encoding, nil)
		if err != nil || s.Properties["B"].Ref != "#/$defs/node2" || s.Defs["node2"].Properties["Kids"] == nil || s.Defs["node"].Properties["Next"] == nil {
			t.Errorf("got %+v, %v", s, err)
		}
	}
}

type record struct {
	N int8
	Q uint16 `json:",string"`
	F float32
	B []byte
	A [2]netip.Addr
	M map[int8][]record
	P *record
	X any
}

// FuzzDecode shows that what Decode accepts survives Encode and Decode again.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{`{"N":1e2,"Q":"7","n":"x","X":[null]}`, `{"M":{"1":[{"P":{}}],"2":null},"A":["::1"]}`, `{"B":"aGk=","F":1e39}`} {
		f.Add([]byte(seed))
	}
	roundTrip := func(t *testing.T, data []byte) (json.RawMessage, string) {
		tree, err := jsontree.Parse(data)
		if err != nil {
			t.Skip()
		}
		var value record
		var report jsontree.Report
		Decode(&tree, &value, &report)
		encoded, err := Encode(value, nil)
		if err != nil {
			t.Skip() // the fields that were absent have made it too deep
		}
		defer encoded.Release()
		return encoded.JSON(), report.String()
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		once, problems := roundTrip(t, data)
		if problems != "" {
			return
		}
		if twice, problems := roundTrip(t, once); problems != "" || string(twice) != string(once) {
			t.Fatalf("%s became %s: %s", once, twice, problems)
		}
	})
}
