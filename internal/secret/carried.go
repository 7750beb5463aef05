package secret

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// This file is about the credentials that a result carries by itself, which
// nobody told us of.

// DetectUnder is [Detect] for a string in JSON, whose key counts as its name.
func DetectUnder(key, text string) []Match {
	if key == "data" || key == "blob" {
		if !strings.ContainsAny(text, " .:_-") {
			return nil // base64, which may be long and in which any letters may meet
		}
	}
	matches := detector{text: text, key: key}.run()
	if matches == nil && fits(text, meaningOf(key), false, true) {
		return []Match{{0, len(text), key}}
	}
	return matches
}

// Walk visits each credential that a JSON value carries, with the keys that lead to it.
func Walk(v *jsonv.Value, visit func(keys []string, kind, value string)) {
	v.Walk(func(keys []string, v *jsonv.Value) {
		if v.Kind() == jsonv.String && len(keys) > 0 {
			for _, m := range DetectUnder(keys[len(keys)-1], v.Text()) {
				visit(keys, m.Kind, v.Text()[m.Start:m.End])
			}
		}
	})
}

// Carried gives stand-ins to the credentials that JSON values carry: <JWT>,
// <JWT 2> and so on, in the order in which they are met. The zero value is ready to use.
type Carried struct {
	standIns map[string]string // by value
	counts   map[string]int    // by kind
	written  map[string]bool   // by the user, in arguments
}

// Note numbers the credentials in v, and returns the stand-ins of the new ones.
func (c *Carried) Note(v *jsonv.Value) []string { return c.note(v, nil) }

// note gives the first new credentials the stand-ins in reuse.
func (c *Carried) note(v *jsonv.Value, reuse []string) (given []string) {
	Walk(v, func(_ []string, kind, value string) {
		if c.standIns == nil {
			c.standIns, c.counts = map[string]string{}, map[string]int{}
		}
		if c.standIns[value] != "" || c.written[value] {
			return
		}
		// In JSON that is held in text, the same credential has escapes.
		plain := cmp.Or(jsonv.Of([]byte(`"`+value+`"`)).Text(), value)
		switch {
		case c.standIns[plain] != "":
		case len(given) < len(reuse):
			c.standIns[plain] = reuse[len(given)]
			given = append(given, c.standIns[plain])
		default:
			c.standIns[plain] = "<" + kind + ">"
			if c.counts[kind]++; c.counts[kind] > 1 {
				c.standIns[plain] = fmt.Sprintf("<%s %d>", kind, c.counts[kind])
			}
			given = append(given, c.standIns[plain])
		}
		c.standIns[value] = c.standIns[plain]
	})
	return given
}

// replacer finds the noted values in any text, but for those so short or so
// plain that they may stand there by chance. It is nil if none were noted.
func (c *Carried) replacer() *strings.Replacer {
	if c.standIns == nil {
		return nil
	}
	var pairs []string
	for _, value := range slices.SortedFunc(maps.Keys(c.standIns), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		if len(value) >= distinctive && !isPlain(value) {
			pairs = append(pairs, value, c.standIns[value])
		}
	}
	return strings.NewReplacer(pairs...)
}

// Hider returns a function that takes the noted credentials out of JSON.
func (c *Carried) Hider() func(*jsonv.Value) *jsonv.Value {
	replacer := c.replacer()
	var hide func(key string, v *jsonv.Value) *jsonv.Value
	hide = func(key string, v *jsonv.Value) *jsonv.Value {
		switch text := v.Text(); {
		case replacer == nil:
			return v
		case v.Kind() == jsonv.String:
			return jsonv.NewString(replacer.Replace(replace(text, DetectUnder(key, text), func(m Match) string {
				return cmp.Or(c.standIns[text[m.Start:m.End]], text[m.Start:m.End])
			})))
		case v.Kind() == jsonv.Object:
			return jsonv.NewObject(each(v.Members(), func(m jsonv.Member) jsonv.Member {
				return jsonv.Member{Key: replacer.Replace(m.Key), Value: hide(m.Key, m.Value)}
			})...)
		}
		return v.Map(func(item *jsonv.Value) *jsonv.Value { return hide("", item) })
	}
	return func(v *jsonv.Value) *jsonv.Value { return hide("", v) }
}

// HideCarried returns calls without the credentials that their answers carry,
// other than those that the user wrote into the arguments.
// A repeat that gets a new credential shows the stand-in of the first, so that
// the golden is the same whether or not the call was repeated.
func HideCarried(calls []contract.Call) []contract.Call {
	carried := Carried{written: map[string]bool{}}
	for _, c := range calls {
		jsonv.Of(c.Arguments).Walk(func(_ []string, v *jsonv.Value) { carried.written[v.Text()] = true })
	}
	parse := func(a contract.Answer) *jsonv.Value {
		v := jsonv.NewObject(jsonv.Member{Key: "result", Value: jsonv.Of(a.Result)}, jsonv.Member{Key: "error", Value: jsonv.Of(a.Error)})
		if a.Questions == nil {
			return v
		}
		return v.With("questions", jsonv.NewArray(each(a.Questions, func(q contract.Question) *jsonv.Value { return jsonv.Of(q.Params) })...))
	}
	for _, c := range calls {
		if given := carried.Note(inKeyOrder(parse(c.Answer))); c.Again != nil {
			carried.note(inKeyOrder(parse(*c.Again)), given)
		}
	}
	hide := carried.Hider()
	raw := func(data json.RawMessage) json.RawMessage { return hide(jsonv.Of(data)).Raw() }
	return each(calls, func(c contract.Call) contract.Call {
		return EditAnswers(c, func(failure string) string { return failure }, raw)
	})
}

// inKeyOrder returns what v holds with its keys sorted, so that the numbers of
// stand-ins do not depend on the server's order. JSON in a string comes twice:
// sorted, and then as it is spelt.
func inKeyOrder(v *jsonv.Value) *jsonv.Value {
	if text := v.Text(); strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		if inner := jsonv.Of([]byte(text)); inner != nil {
			return jsonv.NewArray(inKeyOrder(inner), v)
		}
	}
	if v = v.Map(inKeyOrder); v.Kind() != jsonv.Object {
		return v
	}
	return jsonv.NewObject(slices.SortedFunc(slices.Values(v.Members()), func(a, b jsonv.Member) int { return strings.Compare(a.Key, b.Key) })...)
}

// WithCarried returns a set whose messages also hide the credentials that the
// given answers carry, and whether there are any.
func (s *Set) WithCarried(answers []*jsonv.Value) (_ *Set, found bool) {
	var carried Carried
	for _, answer := range answers {
		carried.Note(answer)
	}
	with := Set{carried: carried.replacer()}
	if s != nil {
		with.secrets = s.secrets
	}
	return &with, with.carried != nil
}
