package runvar

import (
	"encoding/json"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

// Snapshot returns what goldens record of a snapshot, with the values named.
func (n *Names) Snapshot(in *contract.Snapshot) *contract.Snapshot {
	if n.Empty() {
		return in
	}
	out := editLists(*in, n.Text, n.JSON)
	out.Calls = each(in.Calls, n.call)
	return out
}

// WithValues returns the lists of one start as they would be with the values of
// another, so that the two can be compared. The snapshot may be nil.
func (n *Names) WithValues(in *contract.Snapshot, values Values) *contract.Snapshot {
	if in == nil || len(values) == 0 {
		return in
	}
	return editLists(*in,
		func(text string) string { return values.Fill(n.Text(text)) },
		func(raw json.RawMessage) json.RawMessage {
			if named := n.JSON(raw); !jsonv.Equal(jsonv.Of(named), jsonv.Of(raw)) {
				return values.FillJSON(jsonv.Of(named)).Raw()
			}
			return raw
		})
}

func editLists(s contract.Snapshot, text func(string) string, data func(json.RawMessage) json.RawMessage) *contract.Snapshot {
	s.Name, s.Instructions, s.Info, s.Capabilities = text(s.Name), text(s.Instructions), data(s.Info), data(s.Capabilities)
	s.Tools = each(s.Tools, func(t contract.Tool) contract.Tool { return contract.Tool{Name: t.Name, Raw: data(t.Raw)} })
	s.Prompts, s.Resources, s.Templates = each(s.Prompts, data), each(s.Resources, data), each(s.Templates, data)
	return &s
}

func (n *Names) call(c contract.Call) contract.Call {
	c.Arguments, c.Sent = n.JSON(c.Arguments), n.JSON(c.Sent)
	return secret.EditAnswers(c, n.Text, n.JSON)
}

// Findings names the values in findings, and returns them.
func (n *Names) Findings(findings []contract.Finding) []contract.Finding {
	for i := range findings {
		f := &findings[i]
		for _, text := range []*string{&f.Tool, &f.Path, &f.Message, &f.Detail, &f.Fix} {
			*text = n.Text(*text)
		}
	}
	return findings
}

func each[T any](list []T, change func(T) T) (changed []T) {
	for _, item := range list {
		changed = append(changed, change(item))
	}
	return changed
}
