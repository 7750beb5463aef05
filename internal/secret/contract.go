package secret

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// Snapshot returns what goldens record of a snapshot, without the set's values.
func (s *Set) Snapshot(in *contract.Snapshot) *contract.Snapshot {
	out := *in
	out.Previous = nil
	if s == nil || s.secrets == nil {
		return &out
	}
	out.Name, out.Instructions = s.hide(in.Name, everywhere), s.hide(in.Instructions, inProse)
	out.Info, out.Capabilities = s.entry(in.Info), s.entry(in.Capabilities)
	out.Tools = each(in.Tools, func(t contract.Tool) contract.Tool {
		return contract.Tool{Name: s.hide(t.Name, everywhere), Raw: s.entry(t.Raw)}
	})
	out.Prompts, out.Resources, out.Templates = each(in.Prompts, s.entry), each(in.Resources, s.entry), each(in.Templates, s.entry)
	out.Calls = each(in.Calls, s.call)
	return &out
}

// Finding returns f without the secrets, and with its place spelt as in the goldens.
func (s *Set) Finding(f contract.Finding) contract.Finding {
	where := everywhere
	if f.In == contract.InResult || f.In == contract.InArguments {
		where = inResults
	}
	f.Tool, f.Path, f.Pointer = s.subject(f.Tool), s.hide(f.Path, where), s.hide(f.Pointer, where)
	for _, text := range []*string{&f.Fault, &f.Message, &f.Detail, &f.Reason, &f.Fix} {
		*text = s.Text(*text)
	}
	return f
}

// subject takes the name of a tool or prompt, or the URI of a resource.
func (s *Set) subject(name string) string {
	if strings.Contains(name, ":") {
		return s.hide(name, inResults)
	}
	return s.hide(name, everywhere)
}

func (s *Set) call(c contract.Call) contract.Call {
	c.Name, c.Arguments, c.Sent = s.subject(c.Name), s.JSON(c.Arguments), s.JSON(c.Sent)
	return EditAnswers(c, s.Text, s.JSON)
}

// EditAnswers returns a call whose answer, and that of its repeat, have had their
// failure passed through text, and each piece of their JSON through data.
func EditAnswers(c contract.Call, text func(string) string, data func(json.RawMessage) json.RawMessage) contract.Call {
	edit := func(a contract.Answer) *contract.Answer {
		a.Failure, a.Result, a.Error = text(a.Failure), data(a.Result), data(a.Error)
		a.Questions = each(a.Questions, func(q contract.Question) contract.Question {
			return contract.Question{Method: q.Method, Params: data(q.Params), Answer: data(q.Answer)}
		})
		return &a
	}
	c.Answer = *edit(c.Answer)
	if c.Again != nil {
		c.Again = edit(*c.Again)
	}
	return c
}

// JSON returns data, such as a result, without the set's values.
func (s *Set) JSON(raw json.RawMessage) json.RawMessage { return s.json(raw, inResults, inResults) }

// entry is JSON for an entry of a list.
func (s *Set) entry(raw json.RawMessage) json.RawMessage { return s.json(raw, inProse, everywhere) }

func (s *Set) json(raw json.RawMessage, prose, exact scope) json.RawMessage {
	if !s.MayBeIn(raw) {
		return raw
	}
	return s.value(jsonv.Of(raw), prose, exact).Raw()
}

// exactKeys are the members of a list's entry whose text a client must spell exactly.
const exactKeys = " name enum const required type format pattern $ref $anchor mimeType dependentRequired "

// value hides what reaches as far as prose in ordinary strings, and as far as
// exact in keys, numbers and the strings under exactKeys.
func (s *Set) value(v *jsonv.Value, prose, exact scope) *jsonv.Value {
	switch v.Kind() {
	case jsonv.String:
		return jsonv.NewString(s.hide(v.Text(), prose))
	case jsonv.Number:
		if i := slices.IndexFunc(s.secrets, func(known secret) bool { return known.scope >= exact && known.text == v.String() }); i >= 0 {
			return jsonv.NewString(s.secrets[i].standIn)
		}
	case jsonv.Array:
		return v.Map(func(item *jsonv.Value) *jsonv.Value { return s.value(item, prose, exact) })
	case jsonv.Object:
		return jsonv.NewObject(each(v.Members(), func(m jsonv.Member) jsonv.Member {
			inner := prose
			// An object under such a key is the schema of a property of that name.
			if has(exactKeys, m.Key) && m.Value.Kind() != jsonv.Object {
				inner = exact
			}
			return jsonv.Member{Key: s.hide(m.Key, exact), Value: s.value(m.Value, inner, exact)}
		})...)
	}
	return v
}

func each[T, U any](list []T, change func(T) U) []U {
	var changed []U
	for _, item := range list {
		changed = append(changed, change(item))
	}
	return changed
}
