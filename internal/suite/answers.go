package suite

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/runvar"
)

// planAnswers checks and completes the answers of a call, and declares the
// client capabilities without which a server would not ask for them.
func (p *plan) planAnswers(c *config.Call) error {
	c.Answers = slices.Clone(c.Answers)
	for i, raw := range c.Answers {
		answer := jsonv.Of(raw)
		switch capture.QuestionFor(answer) {
		case capture.MethodElicit:
			action := answer.Get("action").Text()
			if !slices.Contains([]string{"accept", "decline", "cancel"}, action) {
				return fmt.Errorf("answer %d: the action must be accept, decline or cancel", i+1)
			}
			if content := answer.Get("content"); content != nil && content.Kind() != jsonv.Object {
				return fmt.Errorf("answer %d: the content must be an object of the form's fields", i+1)
			}
			// Only a visit to a URL is accepted with no content.
			p.declare("elicitation", "form")
			if action == "accept" && answer.Get("content") == nil {
				p.declare("elicitation", "url")
			}
		case capture.MethodSample:
			answer = completeReply(answer)
			p.declare("sampling")
			content := answer.Get("content")
			if slices.ContainsFunc(append(content.Items(), content), func(block *jsonv.Value) bool { return block.Get("type").Text() == "tool_use" }) {
				p.declare("sampling", "tools")
			}
		case capture.MethodRoots:
			p.declare("roots")
		default:
			return fmt.Errorf("answer %d needs an action for an elicitation, content for sampling, or roots", i+1)
		}
		c.Answers[i] = answer.Raw()
	}
	return nil
}

// completeReply makes a whole sampling result of one that may have only a text.
func completeReply(answer *jsonv.Value) *jsonv.Value {
	if content := answer.Get("content"); content.Kind() == jsonv.String {
		answer = answer.With("content", jsonv.NewObject().With("type", jsonv.NewString("text")).With("text", content))
	}
	return answer.
		With("role", cmp.Or(answer.Get("role"), jsonv.NewString("assistant"))).
		With("model", cmp.Or(answer.Get("model"), jsonv.NewString("mcpsnap")))
}

// declare adds the capability at the given keys to those that the user declared.
func (p *plan) declare(keys ...string) {
	var add func(v *jsonv.Value, keys []string) *jsonv.Value
	add = func(v *jsonv.Value, keys []string) *jsonv.Value {
		if v = cmp.Or(v, jsonv.NewObject()); len(keys) == 0 || v.Kind() != jsonv.Object {
			return v
		}
		return v.With(keys[0], add(v.Get(keys[0]), keys[1:]))
	}
	p.Capabilities = add(jsonv.Of(p.Capabilities), keys).Raw()
}

// roots returns the first roots among the answers of all calls, or nil. A legacy
// server may ask for them before any call.
func (p *plan) roots(values map[string]string) json.RawMessage {
	for _, c := range slices.Concat(p.Calls, p.leftOut) {
		for _, answer := range c.Answers {
			if v := jsonv.Of(answer); capture.QuestionFor(v) == capture.MethodRoots {
				return runvar.Values(values).FillJSON(v).Raw()
			}
		}
	}
	return nil
}
