package runvar

import (
	"encoding/json"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

// Snapshot returns what goldens record of a snapshot, with the values named.
func (n *Names) Snapshot(in *contract.Snapshot) *contract.Snapshot {
	if n.Empty() {
		return in
	}
	out := *in
	out.Name, out.Instructions = n.Text(in.Name), n.Text(in.Instructions)
	out.Info, out.Capabilities = n.JSON(in.Info), n.JSON(in.Capabilities)
	out.Tools = each(in.Tools, func(t contract.Tool) contract.Tool { return contract.Tool{Name: t.Name, Raw: n.JSON(t.Raw)} })
	for _, list := range []*[]json.RawMessage{&out.Prompts, &out.Resources, &out.Templates} {
		*list = each(*list, n.JSON)
	}
	out.Calls = each(in.Calls, n.call)
	return &out
}

func (n *Names) call(c contract.Call) contract.Call {
	c.Arguments, c.Sent, c.Answer = n.JSON(c.Arguments), n.JSON(c.Sent), n.answer(c.Answer)
	if c.Again != nil {
		again := n.answer(*c.Again)
		c.Again = &again
	}
	return c
}

func (n *Names) answer(a contract.Answer) contract.Answer {
	a.Failure = n.Text(a.Failure)
	return secret.EditAnswer(a, n.JSON)
}

// Finding returns f with the values named.
func (n *Names) Finding(f contract.Finding) contract.Finding {
	for _, text := range []*string{&f.Path, &f.Message, &f.Detail, &f.Fix} {
		*text = n.Text(*text)
	}
	return f
}

func each[T any](list []T, change func(T) T) (changed []T) {
	for _, item := range list {
		changed = append(changed, change(item))
	}
	return changed
}
