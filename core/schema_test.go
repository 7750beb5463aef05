package core_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/big"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
)

const anyValue = `{"type":["string","number","boolean","object","array"]}`

type color string

func (color) JSONSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Enum: []any{"red", "green"}}
}

// maybe writes itself as null when it is zero.
type maybe int

func (m maybe) MarshalJSON() ([]byte, error) {
	if m == 0 {
		return []byte("null"), nil
	}
	return fmt.Appendf(nil, `{"n":%d,"gone":null}`, int(m)), nil
}

// stamp is a text marshaler only through a pointer.
type stamp struct{ N int }

func (s *stamp) MarshalText() ([]byte, error) { return fmt.Append(nil, "#", s.N), nil }

type tree struct {
	Name     string `json:"name"`
	Children []tree `json:"children"`
}

type nest []nest

func schemaOf[T any](t *testing.T) string { return encode(t, core.SchemaFor[T]()) }

func TestSchemaForTypes(t *testing.T) {
	for _, c := range [][2]string{
		{schemaOf[**bool](t), `{"type":"boolean"}`},
		{schemaOf[int](t), `{"type":"integer"}`},
		{schemaOf[int8](t), `{"type":"integer","minimum":-128,"maximum":127}`},
		{schemaOf[uint32](t), `{"type":"integer","minimum":0,"maximum":4294967295}`},
		{schemaOf[uint64](t), `{"type":"integer","minimum":0}`},
		{schemaOf[float32](t), `{"type":"number"}`},
		{schemaOf[json.Number](t), `{"type":"number"}`},
		{schemaOf[big.Int](t), `{"type":"integer"}`},
		{schemaOf[[]byte](t), `{"type":"string","contentEncoding":"base64"}`},
		{schemaOf[[1]byte](t), `{"type":"array","items":{"type":"integer","minimum":0,"maximum":255},"minItems":1,"maxItems":1}`},
		{schemaOf[[]*string](t), `{"type":"array","items":{"type":"string"}}`},
		{schemaOf[time.Time](t), `{"type":"string","format":"date-time"}`},
		{schemaOf[net.IP](t), `{"type":"string"}`},
		{schemaOf[slog.Level](t), `{"type":"string"}`},
		{schemaOf[stamp](t), `{"type":"string"}`},
		{schemaOf[color](t), `{"type":"string","enum":["red","green"]}`},
		{schemaOf[any](t), anyValue},
		{schemaOf[error](t), anyValue},
		{schemaOf[json.RawMessage](t), anyValue},
		{schemaOf[maybe](t), anyValue},
		{schemaOf[none](t), `{"type":"object","properties":{},"additionalProperties":false}`},
		{schemaOf[map[netip.Addr]bool](t), `{"type":"object","properties":{},"additionalProperties":{"type":"boolean"}}`},
		{schemaOf[map[int]bool](t), `{"type":"object","properties":{},"additionalProperties":{"type":"boolean"},"propertyNames":{"type":"string","pattern":"^-?[0-9]+$"}}`},
		{schemaOf[tree](t), `{"type":"object","properties":{"name":{"type":"string"},"children":{"type":"array","items":{"$ref":"#"}}},"required":["name","children"],"additionalProperties":false}`},
		{schemaOf[[]nest](t), `{"type":"array","items":{"$ref":"#/$defs/nest"},"$defs":{"nest":{"type":"array","items":{"$ref":"#/$defs/nest"}}}}`},
	} {
		wantEqual(t, c[0], c[1])
	}
}

func TestSchemaForFields(t *testing.T) {
	type Left struct{ Clash, Tagged, Hidden, Kept int }
	type Right struct {
		Clash int
		Other bool `json:"Tagged"`
	}
	type Pointed struct{ Via int }
	type Named struct{ Inner int }
	type unexported struct{ Promoted int }
	type fields struct {
		Left
		Right
		*Pointed
		Named `json:"named"`
		unexported
		Hidden  string
		Skipped int  `json:"-"`
		Dash    int  `json:"-,"` //nolint:staticcheck // the name "-" is meant
		Empty   int  `json:",omitempty"`
		Zero    int  `json:",omitzero"`
		Quoted  uint `json:",string"`
		Pointer *int
		Any     any
		Maybe   maybe
		Forced  *int `required:"true"`
		Default int  `default:"3"`
	}
	s := core.SchemaFor[fields]()
	wantEqual(t, strings.Join(s.PropertyOrder, " "), "Kept Tagged Via named Promoted Hidden - Empty Zero Quoted Pointer Any Maybe Forced Default")
	wantEqual(t, strings.Join(s.Required, " "), "Kept Tagged named Promoted Hidden - Quoted Forced")
	wantEqual(t, s.Properties["Tagged"].Type, "boolean")
	wantEqual(t, s.Properties["Hidden"].Type, "string")
	wantEqual(t, encode(t, s.Properties["Quoted"]), `{"type":"string","pattern":"^[0-9]+$"}`)
}

// brush has a schema of its own, beside the one that it inherits.
type brush struct{ Color }

type Color = color

func (brush) JSONSchema() *jsonschema.Schema { return &jsonschema.Schema{Type: "object"} }

// Shade is written as its schema says, and so is whatever embeds it.
type Shade struct{}

func (Shade) MarshalJSON() ([]byte, error)   { return []byte("1"), nil }
func (Shade) JSONSchema() *jsonschema.Schema { return &jsonschema.Schema{Type: "integer"} }

func TestInheritedSchemas(t *testing.T) {
	const fields = `{"type":"object","properties":{"Color":{"type":"string","enum":["red","green"]}},`
	wantEqual(t, schemaOf[struct{ Color }](t), fields+`"required":["Color"],"additionalProperties":false}`)
	wantEqual(t, schemaOf[struct{ *Color }](t), fields+`"additionalProperties":false}`)
	wantEqual(t, schemaOf[brush](t), `{"type":"object"}`)
	wantEqual(t, schemaOf[struct{ *Shade }](t), `{"type":"integer"}`)
}

// span is read from a string such as "5s", and written as a number.
type span time.Duration

func (s *span) UnmarshalJSON(data []byte) error {
	d, err := time.ParseDuration(strings.Trim(string(data), `"`))
	*s = span(d)
	return err
}

// checked is read field by field, by an unmarshaler of its own.
type checked struct{ N int }

func (c *checked) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, (*struct{ N int })(c))
}

// day is written by the marshaler that it embeds, and never as null.
type day struct{ time.Time }

func TestInputSchemaFor(t *testing.T) {
	type in struct {
		Span     span `enum:"5s,1m"`
		Checked  checked
		Priority priority
		Day      day
		Message  json.RawMessage
	}
	s := core.InputSchemaFor[in]()
	wantEqual(t, strings.Join(s.Required, " "), "Span Checked Priority Day")
	wantEqual(t, encode(t, s.Properties["Span"].Enum), `["5s","1m"]`)
	wantEqual(t, s.Properties["Checked"].Properties["N"].Type, "integer")
	wantEqual(t, s.Properties["Priority"].Type, "string")
	wantEqual(t, s.Properties["Message"].Items.Ref, "#/$defs/anyJSON")
	wantEqual(t, encode(t, core.InputSchemaFor[any]()), `{"type":"object","properties":{}}`)

	info, err := echo[in]().Inspect()
	wantEqual(t, err, nil)
	wantEqual(t, string(info.InputSchema), encode(t, s))
}

func TestSchemaForTags(t *testing.T) {
	s := core.SchemaFor[struct {
		Sort  string   `jsonschema:"The order, as a = b." enum:"new, old" default:"new"`
		Level int64    `enum:"1,9007199254740993"`
		Mask  uint64   `enum:"18446744073709551615"`
		Price float64  `exclusiveMinimum:"0" maximum:"9.5" multipleOf:"0.5"`
		Days  []string `minItems:"1" uniqueItems:"true" format:"date" pattern:"^\\d" maxLength:"10"`
	}]()
	wantEqual(t, encode(t, s.Properties["Sort"]), `{"type":"string","description":"The order, as a = b.","default":"new","enum":["new","old"]}`)
	wantEqual(t, encode(t, s.Properties["Level"]), `{"type":"integer","enum":[1,9007199254740993]}`)
	wantEqual(t, encode(t, s.Properties["Mask"].Enum), `[18446744073709551615]`)
	wantEqual(t, encode(t, s.Properties["Price"]), `{"type":"number","multipleOf":0.5,"maximum":9.5,"exclusiveMinimum":0}`)
	wantEqual(t, encode(t, s.Properties["Days"]), `{"type":"array","items":{"type":"string","maxLength":10,"pattern":"^\\d","format":"date"},"minItems":1,"uniqueItems":true}`)
}

func refusal[T any]() (err error) {
	defer func() { err, _ = recover().(error) }()
	core.SchemaFor[T]()
	return nil
}

func TestSchemaForPanics(t *testing.T) {
	type loop *loop
	wantError(t, refusal[struct{ Inner struct{ C chan int } }](), "field Inner: field C: encoding/json does not support chan int")
	wantError(t, refusal[map[bool]int](), "map keys of type bool")
	wantError(t, refusal[loop](), "points only to itself")
	wantError(t, refusal[map[string]struct{ N big.Int }](), "store pointers")
	wantError(t, refusal[struct {
		N int `jsonschema:"minimum=1"`
	}](), "constraints have tags of their own")
	wantError(t, refusal[struct {
		N int `minimum:"one"`
	}](), `tag minimum: cannot use "one"`)
	wantError(t, refusal[struct {
		N int `pattern:"a"`
	}](), "tag pattern does not apply to type integer")
	wantError(t, refusal[struct {
		N uint8 `default:"256"`
	}](), "the default 256 breaks its own schema")
	wantError(t, refusal[struct {
		N int64 `minimum:"9007199254740993"`
	}](), "would be rounded to 9007199254740992")
	wantEqual(t, refusal[map[string]struct{ N *big.Int }](), nil)
}

func TestSchemaForIsFreshEachTime(t *testing.T) {
	core.SchemaFor[tree]().Properties["name"].Description = "edited"
	wantEqual(t, core.SchemaFor[tree]().Properties["name"].Description, "")
}

func TestSchemaForWithAddTool(t *testing.T) {
	type file struct {
		Data []byte `json:"data"`
		Tree *tree  `json:"tree"`
		Mode int    `json:"mode" enum:"1,2" default:"2"`
	}
	server := newServer()
	mcp.AddTool(server, &mcp.Tool{Name: "tool", InputSchema: core.InputSchemaFor[file](), OutputSchema: core.SchemaFor[file]()},
		func(_ context.Context, _ *mcp.CallToolRequest, in file) (*mcp.CallToolResult, json.RawMessage, error) {
			out, err := core.Strip(in)
			return nil, out, err
		})
	wantEqual(t, textOf(call(t, connect(t, server), `{"data":"aGk="}`)), `{"data":"aGk=","mode":2}`)
}
