package core_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/mcpsnap/mcpsnap/core"
)

// priority can be read from a word, but is written as a number.
type priority int

func (p *priority) UnmarshalText(text []byte) error {
	if text[0] != 'p' { // panics on what minLength refuses
		return errors.New("want p1 or the like")
	}
	*p = priority(len(text))
	return nil
}

type arguments struct {
	Limit    int           `json:"limit,omitempty" default:"10" minimum:"1"`
	Big      *big.Int      `json:"big,omitempty"`
	Unsigned uint64        `json:"unsigned,omitempty"`
	Small    float32       `json:"small,omitempty"`
	Quoted   int8          `json:"quoted,omitempty,string"`
	Flag     bool          `json:"flag,omitempty,string"`
	Ratio    float32       `json:"ratio,omitempty,string"`
	Word     string        `json:"word,omitempty,string"`
	Span     span          `json:"span,omitempty"`
	Any      any           `json:"any,omitempty"`
	Data     []byte        `json:"data,omitempty"`
	When     time.Time     `json:"when,omitzero"`
	Addrs    []netip.Addr  `json:"addrs,omitempty"`
	Counts   map[uint8]int `json:"counts,omitempty"`
	Priority priority      `json:"priority,omitempty" minLength:"1"`
	Tree     *tree         `json:"tree,omitempty"`
}

// echo returns a tool that answers with its decoded arguments as JSON.
func echo[In any]() *core.Tool[In, none, none] {
	return running(func(_ context.Context, in In) (core.Result[none], error) {
		data, err := json.Marshal(in)
		return core.Result[none]{Text: string(data)}, err
	})
}

func TestGoodArguments(t *testing.T) {
	session := serve(t, quiet(), echo[arguments]())
	for sent, want := range map[string]string{
		`null`:          `{"limit":10}`,
		`{"limit":1.0}`: `{"limit":1}`,
		`{"ratio":"1e-1","word":"\"a\"","span":"1ms"}`: `{"limit":10,"ratio":"0.1","word":"\"a\"","span":1000000}`,
		`{"limit":1e3}`: `{"limit":1000}`,
		`{"big":1e30,"unsigned":18446744073709551615,"any":9007199254740993}`:  `{"limit":10,"big":1000000000000000000000000000000,"unsigned":18446744073709551615,"any":9007199254740993}`,
		`{"quoted":"-128","flag":"true","counts":{"255":2.0},"priority":"p1"}`: `{"limit":10,"quoted":"-128","flag":"true","counts":{"255":2},"priority":2}`,
	} {
		wantEqual(t, textOf(call(t, session, sent)), want)
	}
}

func TestBadArguments(t *testing.T) {
	registrar := quiet()
	registrar.FormatError = func(error) string { return "hidden" }
	session := serve(t, registrar, echo[arguments]())
	for sent, want := range map[string]string{
		`[]`:                                "(root): must be an object, not an array",
		`{"limit":null}`:                    "limit: must be an integer, not null",
		`{"limit":1,"limit":2}`:             "limit: appears more than once",
		`{"limit":1e999999999}`:             "limit: must be from -9223372036854775808 to 9223372036854775807",
		`{"unsigned":18446744073709551616}`: "unsigned: must be from 0 to 18446744073709551615",
		`{"big":1e1000}`:                    "big: must be an integer of at most 1000 digits",
		`{"small":1e39}`:                    "small: is out of range",
		`{"quoted":"128"}`:                  "quoted: must be from -128 to 127",
		`{"ratio":"1e39"}`:                  "ratio: is out of range",
		`{"word":"null"}`:                   `word: must match the pattern ^".*"$`,
		`{"word":"\"a\"\""}`:                "word: must hold a value written as JSON",
		`{"any":null}`:                      "any: must not be null",
		`{"data":"!"}`:                      "data: is not valid: illegal base64 data at input byte 0",
		`{"when":"today"}`:                  "when: must be a date and time such as 2006-01-02T15:04:05Z",
		`{"counts":{"256":1}}`:              "counts.256: is not an allowed key",
		`{"priority":""}`:                   "priority: must have at least 1 character",
		`{"tree":{"name":"","children":[{"Name":""}]},"priority":"x","limit":0}`: "limit: must be at least 1\n" +
			"- priority: is not valid: want p1 or the like\n" +
			"- tree.children[0].Name: is not a known field; the fields are name, children\n" +
			"- tree.children[0].children: is required\n" +
			"- tree.children[0].name: is required",
		`{"any":` + strings.Repeat("[", 600) + strings.Repeat("]", 600) + `}`: "(root): is nested more than 512 levels deep",
	} {
		wantFailure(t, call(t, session, sent), "invalid arguments:\n- "+want)
	}
}

func TestManyBadArgumentsAreCounted(t *testing.T) {
	text := textOf(call(t, serve(t, quiet(), echo[arguments]()), `{"addrs":[`+strings.Repeat("0,", 149)+`0]}`))
	wantEqual(t, strings.Count(text, "must be a string"), 100)
	wantEqual(t, strings.HasSuffix(text, "\n- addrs[99]: must be a string, not a number\n- and 50 more"), true)
	wantEqual(t, strings.Index(text, "[9]") < strings.Index(text, "[10]"), true)
}

func TestKeysMatchByCaseUnderAnOpenSchema(t *testing.T) {
	tool := echo[arguments]()
	tool.InputSchema = json.RawMessage(`{"type":"object","properties":{"limit":{"type":"integer","maximum":5}}}`)
	session := serve(t, quiet(), tool)
	wantEqual(t, textOf(call(t, session, `{"limit":5,"LIMIT":500}`)), `{"limit":5}`)
	wantFailure(t, call(t, session, `{"limit":6,"addrs":1}`), "invalid arguments:\n- addrs: is of the wrong type\n- limit: must be at most 5")
}

func TestDefaultsOfAnAbsentStruct(t *testing.T) {
	type page struct {
		Sizes []int `default:"[1.0]"`
	}
	tool := running(func(_ context.Context, in struct {
		Value   page `json:",omitzero"`
		Pointer *page
	},
	) (core.Result[none], error) {
		in.Value.Sizes[0]++
		return core.Result[none]{Text: fmt.Sprint(in)}, nil
	})
	session := serve(t, quiet(), tool)
	for range 2 {
		wantEqual(t, textOf(call(t, session, `{}`)), "{{[2]} <nil>}")
	}
}
