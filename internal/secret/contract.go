package secret

import (
	"encoding/json"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// Snapshot returns what goldens record of a snapshot, without the secrets.
func (s *Set) Snapshot(in *contract.Snapshot) *contract.Snapshot {
	if s == nil {
		return in
	}
	out := *in
	out.Name, out.Instructions = s.Text(in.Name), s.Text(in.Instructions)
	out.Info, out.Capabilities = s.json(in.Info), s.json(in.Capabilities)
	out.Tools = each(in.Tools, func(t contract.Tool) contract.Tool {
		return contract.Tool{Name: s.Text(t.Name), Raw: s.json(t.Raw)}
	})
	out.Prompts, out.Resources, out.Templates = each(in.Prompts, s.json), each(in.Resources, s.json), each(in.Templates, s.json)
	out.Calls = each(in.Calls, s.call)
	out.ToolPages, out.Relisted, out.Previous = nil, nil, nil
	return &out
}

// Finding returns f without the secrets.
func (s *Set) Finding(f contract.Finding) contract.Finding {
	for _, text := range []*string{&f.Tool, &f.Path, &f.Pointer, &f.Fault, &f.Message, &f.Detail, &f.Reason, &f.Fix} {
		*text = s.Text(*text)
	}
	return f
}

func (s *Set) call(c contract.Call) contract.Call {
	c.Name, c.Arguments, c.Sent, c.Answer = s.Text(c.Name), s.json(c.Arguments), s.json(c.Sent), s.answer(c.Answer)
	if c.Again != nil {
		again := s.answer(*c.Again)
		c.Again = &again
	}
	return c
}

func (s *Set) answer(a contract.Answer) contract.Answer {
	return contract.Answer{Result: s.json(a.Result), Error: s.json(a.Error), Failure: s.Text(a.Failure)}
}

func (s *Set) json(raw json.RawMessage) json.RawMessage { return s.value(jsonv.Of(raw)).Raw() }

func (s *Set) value(v *jsonv.Value) *jsonv.Value {
	switch v.Kind() {
	case jsonv.String:
		return jsonv.NewString(s.Text(v.Text()))
	case jsonv.Number:
		if i := slices.IndexFunc(s.secrets, func(known secret) bool { return known.text == v.String() }); i >= 0 {
			return jsonv.NewString(s.secrets[i].standIn)
		}
	case jsonv.Array:
		return v.Map(s.value)
	case jsonv.Object:
		return jsonv.NewObject(each(v.Members(), func(m jsonv.Member) jsonv.Member {
			return jsonv.Member{Key: s.Text(m.Key), Value: s.value(m.Value)}
		})...)
	}
	return v
}

func each[T any](list []T, change func(T) T) []T {
	var changed []T
	for _, item := range list {
		changed = append(changed, change(item))
	}
	return changed
}
