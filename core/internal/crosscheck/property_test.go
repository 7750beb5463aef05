package crosscheck

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"net"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/internal/gotype"
	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/nullability"
)

const seeds = 200

// What is sent for a random value of a random type satisfies what is advertised,
// as judged by the harness's validator, and what is advertised admits no null.
func TestSentSatisfiesAdvertised(t *testing.T) {
	for seed := range uint64(seeds) {
		g := generator{rand.New(rand.NewPCG(seed, 1))}
		typ, verbatim := g.structType(3), [][]string{nil, {"raw"}}[seed%2]
		inferred, err := gotype.Infer(typ, gotype.Encoding, verbatim)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for range 3 {
			value := reflect.New(typ).Elem()
			g.fill(value, 4)
			tool := returning[none](value.Interface())
			tool.OutputSchema, tool.Verbatim = inferred, verbatim
			session := serve(t, tool)
			advertised := []byte(encode(t, list(t, session)[0].OutputSchema))
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "tool"})
			if err != nil {
				t.Fatal(err)
			}
			violations, err := schema.New(jsonv.Of(advertised)).Validate(jsonv.Of([]byte(encode(t, result.StructuredContent))))
			nullable, _ := nullability.Paths(advertised)
			if result.IsError || err != nil || len(violations) > 0 || len(nullable) > 0 {
				t.Fatalf("seed %d: %v\nadvertised %s\nsent %s\n%v %v %v", seed, typ, advertised, encode(t, result), err, violations, nullable)
			}
			_ = session.Close()
		}
	}
}

// The properties of a random struct are the members that encoding/json writes.
func TestFieldsAgreeWithEncodingJSON(t *testing.T) {
	for seed := range uint64(10 * seeds) {
		g := generator{rand.New(rand.NewPCG(seed, 2))}
		var pool []reflect.Type
		for range 4 { // each may embed those before it, so that some are met twice
			pool = append(pool, g.embeddingType(pool))
		}
		value := reflect.New(pool[3]).Elem()
		allocate(value)
		written, err := jsontree.Marshal(value.Interface())
		if err != nil {
			t.Fatal(err)
		}
		var keys []string
		for _, member := range written.Items {
			keys = append(keys, member.Key)
		}
		if s, err := gotype.Infer(value.Type(), gotype.Encoding, nil); err != nil || !slices.Equal(s.PropertyOrder, keys) {
			t.Fatalf("seed %d: %v\nencoding/json writes %q; got %v, %v", seed, value.Type(), keys, encode(t, s), err)
		}
	}
}

func allocate(v reflect.Value) {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	for i := 0; v.Kind() == reflect.Struct && i < v.NumField(); i++ {
		allocate(v.Field(i))
	}
}

type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) embeddingType(pool []reflect.Type) reflect.Type {
	var fields []reflect.StructField
	for _, name := range []string{"A", "B", "C", "D"} {
		f := reflect.StructField{Name: name, Type: reflect.TypeFor[int]()}
		f.Tag = reflect.StructTag(fmt.Sprintf("json:%q", pick(g, "", "", "", "", "A", "B", "-", "-,", "a'b", "é 1", "€")))
		if len(pool) > 0 && g.IntN(2) == 0 {
			embedded := pick(g, pool...)
			f.Anonymous, f.Type = true, pick(g, embedded, reflect.PointerTo(embedded))
		}
		if g.IntN(4) > 0 {
			fields = append(fields, f)
		}
	}
	return reflect.StructOf(fields)
}

// samples are values of the types that are not built at random.
var samples = []any{
	true, "", "<é\n\xff>", int8(math.MinInt8), math.MaxInt, uint16(math.MaxUint16), uint64(math.MaxUint64),
	float32(0.1), 1e300, json.Number("1.50"), []byte("bytes"), time.Date(2030, 1, 2, 3, 4, 5, 6, time.FixedZone("", 3600)),
	time.Second, net.IPv4(192, 0, 2, 1), netip.IPv6Loopback(), new(big.Int).Lsh(big.NewInt(1), 80), &stamp{1}, maybe(1),
	json.RawMessage(`{"a":null,"b":[null],"raw":{"c":null}}`), none{}, tree{Children: []tree{{}}}, nest{nil, {nil}},
}

func (g generator) structType(depth int) reflect.Type {
	fields := make([]reflect.StructField, 1+g.IntN(4))
	for i := range fields {
		tag := pick(g, "", "", "a", "raw") + pick(g, "", "", ",omitempty", ",omitzero", ",string")
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: g.anyType(depth - 1), Tag: reflect.StructTag(`json:"` + tag + `"`)}
		if depth > 0 && g.IntN(6) == 0 {
			embedded := g.structType(depth - 1)
			fields[i].Anonymous, fields[i].Type = true, pick(g, embedded, reflect.PointerTo(embedded))
		}
	}
	return reflect.StructOf(fields)
}

func (g generator) anyType(depth int) reflect.Type {
	if depth <= 0 || g.IntN(4) == 0 {
		return reflect.TypeOf(pick(g, samples...))
	}
	elem := g.anyType(depth - 1)
	key := reflect.TypeOf(pick[any](g, "", "", int8(0), uint(0), netip.Addr{}))
	return pick(g, reflect.PointerTo(elem), reflect.SliceOf(elem), reflect.ArrayOf(2, elem), reflect.MapOf(key, elem),
		reflect.TypeFor[any](), g.structType(depth), g.structType(depth))
}

// fill sets v at random, and often leaves a part of it zero. It leaves no element
// null, as no schema without null can describe that.
func (g generator) fill(v reflect.Value, depth int) {
	if g.IntN(4) > 0 || hasArray(v.Type()) {
		g.fillFully(v, depth, g.fill)
	}
}

func (g generator) fillElement(v reflect.Value, depth int) {
	switch v.Interface().(type) {
	case maybe, json.RawMessage:
	default:
		if kind := v.Kind(); kind == reflect.Slice || kind == reflect.Map {
			g.fill(v, depth)
			return
		}
	}
	g.fillFully(v, depth, g.fillElement)
}

// fillFully sets v, with through for what a pointer or interface holds.
func (g generator) fillFully(v reflect.Value, depth int, through func(reflect.Value, int)) {
	if i := slices.IndexFunc(samples, func(s any) bool { return reflect.TypeOf(s) == v.Type() }); i >= 0 {
		if v.Set(reflect.ValueOf(samples[i])); v.Type() == reflect.TypeFor[string]() {
			v.SetString(pick(g, "", "raw", "<é\n\xff>"))
		}
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		through(v.Elem(), depth)
	case reflect.Interface:
		held := reflect.New(g.anyType(depth - 2)).Elem()
		through(held, depth-2)
		v.Set(held)
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			n := g.IntN(3)
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			g.fillElement(v.Index(i), depth)
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range g.IntN(3) {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			g.fill(key, depth)
			g.fill(value, depth)
			v.SetMapIndex(key, value)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			g.fill(v.Field(i), depth)
		}
	}
}

// hasArray reports whether t involves an array, whose zero value has elements.
func hasArray(t reflect.Type) bool { return strings.Contains(t.String(), "[2]") }
