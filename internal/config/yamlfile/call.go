package yamlfile

import (
	"encoding/json"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

func (r *reader) calls(list *jsonv.Value) (calls []config.Call) {
	r.unsetIsEmpty = r.noCalls
	defer func() { r.unsetIsEmpty = false }()
	for _, v := range list.Items() {
		calls = append(calls, r.call(v))
	}
	return calls
}

func (r *reader) call(v *jsonv.Value) config.Call {
	c := config.Call{Masks: r.masks(v.Get("masks")), Probe: v.Get("probe").IsTrue()}
	c.Label, c.WantError, c.Shape = r.text(v.Get("label")), v.Get("expectError").IsTrue(), v.Get("golden").Text() == "shape"
	c.Arguments = r.expandedJSON(filled(v.Get("arguments"))).Raw()
	c.Expect = r.expandedJSON(filled(v.Get("expect"))).Raw()
	if answers := filled(v.Get("answers")); answers != nil {
		c.Answers = []json.RawMessage{}
		for _, answer := range answers.Items() {
			c.Answers = append(c.Answers, r.expandedJSON(answer).Raw())
		}
	}
	r.decode(v.Get("repeat"), &c.Repeat)
	named := 0
	for key, method := range map[string]contract.Method{"tool": contract.CallTool, "prompt": contract.GetPrompt, "resource": contract.ReadResource} {
		if name := v.Get(key); name != nil {
			c.Method, c.Name = method, r.expanded(name)
			named++
		}
	}
	if named != 1 {
		r.fail(v, "a call needs exactly one of tool, prompt and resource")
	}
	return c
}
