package capture

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// The methods of the questions that a server can ask.
const (
	MethodElicit = "elicitation/create"
	MethodSample = "sampling/createMessage"
	MethodRoots  = "roots/list"
)

// QuestionFor returns the method of the questions that an answer fits, or "".
func QuestionFor(answer *jsonv.Value) string {
	switch {
	case answer.Get("action") != nil:
		return MethodElicit
	case answer.Get("roots") != nil:
		return MethodRoots
	case answer.Get("content") != nil:
		return MethodSample
	}
	return ""
}

// A client is what a server can learn of the one who calls it: an identity, and
// the answers to its questions. Both may change from one sample call to the next.
type client struct {
	token *auth.TokenInfo
	roots json.RawMessage // for a server that asks on its own account

	mu         sync.Mutex
	sample     Sample            // the call under way, if any
	unused     []json.RawMessage // of its answers
	questions  []contract.Question
	knownRoots json.RawMessage // what the server was last told

	// toolsChanged gets a value when the server says so.
	toolsChanged chan struct{}
}

func newClient(o Options) *client {
	return &client{token: o.Token, toolsChanged: make(chan struct{}, 1)}
}

func (c *client) begin(sample Sample) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sample, c.unused, c.questions = sample, slices.Clone(sample.Answers), nil
}

// end returns the questions of the call. A legacy server may ask for the roots
// once, at a moment of its choosing, and keep them. That counts as a question of
// each call that has those roots, so that timing makes no difference.
func (c *client) end() []contract.Question {
	c.mu.Lock()
	defer c.mu.Unlock()
	questions := c.questions
	for _, answer := range c.unused {
		if jsonv.Equal(jsonv.Of(answer), jsonv.Of(c.knownRoots)) {
			questions = append(questions, contract.Question{Method: MethodRoots, Answer: answer})
		}
	}
	c.sample, c.unused, c.questions = Sample{}, nil, nil
	return questions
}

func (c *client) identity() *auth.TokenInfo {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sample.OwnToken {
		return c.sample.Token
	}
	return c.token
}

// answerRequest returns the result for a legacy server's request, or nil for none.
func (c *client) answerRequest(method string, params json.RawMessage) json.RawMessage {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch method {
	case "ping":
		return json.RawMessage("{}")
	case MethodRoots:
		c.knownRoots = c.roots
		if c.next(method) >= 0 {
			c.knownRoots = c.answer(method, params)
		} else if c.roots == nil {
			return json.RawMessage(`{"roots":[]}`)
		}
		return c.knownRoots
	}
	return c.answer(method, params)
}

// answerAll returns the inputResponses for a modern server's inputRequests, which
// are nil for none. It reports false if a question is left without an answer.
func (c *client) answerAll(requests *jsonv.Value) (responses *jsonv.Value, all bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var members []jsonv.Member
	all = true
	for _, m := range requests.Members() {
		answer := c.answer(m.Value.Get("method").Text(), m.Value.Get("params").Raw())
		members, all = append(members, jsonv.Member{Key: m.Key, Value: jsonv.Of(answer)}), all && answer != nil
	}
	if members == nil {
		return nil, all
	}
	return jsonv.NewObject(members...), all
}

// answer notes a question, and uses up the first answer of its kind. Questions
// of different kinds may come at once, and so have no order.
func (c *client) answer(method string, params json.RawMessage) json.RawMessage {
	const most = 100 // questions of one call that are kept, beside those with an answer
	q := contract.Question{Method: method, Params: params}
	if i := c.next(method); i >= 0 {
		q.Answer = c.unused[i]
		c.unused = slices.Delete(c.unused, i, i+1)
	}
	if q.Answer != nil || c.sample.Answers != nil && len(c.questions) < most {
		c.questions = append(c.questions, q)
	}
	return withDefaults(q.Answer, params)
}

// withDefaults fills in what an accepted form leaves out and its schema has a
// default for, as a client that shows the form does.
func withDefaults(answer, params json.RawMessage) json.RawMessage {
	form := jsonv.Of(answer)
	if form.Get("action").Text() != "accept" {
		return answer
	}
	for _, field := range jsonv.Of(params).Get("requestedSchema").Get("properties").Members() {
		if value := field.Value.Get("default"); value.Kind() > jsonv.Null && form.Get("content").Get(field.Key) == nil {
			form = form.With("content", form.Get("content").With(field.Key, value))
		}
	}
	return form.Raw()
}

func (c *client) next(method string) int {
	return slices.IndexFunc(c.unused, func(answer json.RawMessage) bool { return QuestionFor(jsonv.Of(answer)) == method })
}

// hear takes a notification.
func (c *client) hear(method string) {
	if method == "notifications/tools/list_changed" {
		select {
		case c.toolsChanged <- struct{}{}:
		default:
		}
	}
}

// ToolsMayHaveChanged reports whether a client would have cause to list the tools
// again: the server has said that they changed since this was last asked, or it
// declares that it would. Its word may come late, and on 2026-07-28 only to a
// subscriber. With wait, a word that is on its way has a moment to arrive.
func (s *Session) ToolsMayHaveChanged(wait bool) bool {
	changed := s.conn.client.toolsChanged
	return jsonv.Of(s.capabilities).Get("tools").Get("listChanged").IsTrue() || happened(changed) || wait && within(grace, changed)
}

// Tools asks the server for its tools again.
func (s *Session) Tools(ctx context.Context) ([]contract.Tool, error) {
	return s.listTools(ctx)
}
