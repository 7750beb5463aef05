package core

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/internal/gotype"
	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

var (
	// ErrDeclined says that the user refused to answer, or dismissed the question.
	ErrDeclined = errors.New("the user declined")
	// ErrCannotAsk says that the client cannot put a form before its user. Before
	// protocol 2026-07-28, no client can over stateless HTTP.
	ErrCannotAsk = errors.New("this tool must ask the user a question, which takes a client with elicitation and, over stateless HTTP, protocol 2026-07-28")

	errNoAnswerYet = errors.New("the user has yet to answer")
)

// Ask has the client put a question to its user, and returns the answer. The form
// is made from T, a struct whose fields are strings, numbers, booleans or lists of
// an enum, with the tags of [SchemaFor]. The answer is valid and has its defaults.
// The context must come from a tool's Run, or from Wrap.
//
// Ask before doing anything that must not happen twice, and on any error return
// without doing it. From protocol 2026-07-28 on, a question ends the call: Ask returns
// an error, what Run then returns is ignored, and the client calls again with the
// answer. Run starts over, and this time Ask returns it. So each run must ask the
// same questions in the same order. A question that has changed is asked afresh.
//
// The protocol forbids asking for passwords, keys or payment details in a form.
func Ask[T any](ctx context.Context, message string) (T, error) {
	var zero, answer T
	call, ok := ctx.Value(callKey{}).(*runningCall)
	switch {
	case !ok:
		return zero, errors.New("core.Ask: the context is not that of a registered tool")
	case ctx.Value(batchKey{}) != nil:
		return zero, errors.New("core.Ask: ask before Batch, not in it, since the other items would be done again")
	}
	form, err := compile(forQuestion, reflect.TypeFor[T](), nil, nil)
	if err != nil {
		return zero, fmt.Errorf("core.Ask: %w", err)
	}
	reply, err := call.questions.ask(ctx, call.request, &mcp.ElicitParams{Mode: "form", Message: message, RequestedSchema: form.advertised})
	if err != nil {
		return zero, err
	}
	switch reply.Action {
	case "accept":
	case "decline", "cancel":
		return zero, ErrDeclined
	default:
		return zero, errors.New("the client's answer is not accept, decline or cancel")
	}
	content, _ := json.Marshal(reply.Content) // cannot fail: it was read from JSON
	var report jsontree.Report
	if tree, ok := form.read(content, &report); ok {
		gotype.Decode(&tree, &answer, &report)
	}
	if report.Count() > 0 {
		return zero, errors.New("the user's answer does not fit the form:\n" + report.String())
	}
	return answer, nil
}

// questions are those of one call.
type questions struct {
	mu  sync.Mutex
	key []byte // Registrar.StateKey
	// The rest is for calls that start over with each answer.
	history []exchange        // what earlier runs asked, and the answers
	asked   int               // how many this run has asked
	open    *mcp.ElicitParams // the question that ends this run
}

// An exchange is a question and its answer, which is nil until the client gives one.
type exchange struct {
	Question string            `json:"q"` // a digest
	Answer   *mcp.ElicitResult `json:"a,omitempty"`
}

// startsOver reports whether a question ends the request, as it does from protocol
// 2026-07-28 on. Before that, the server sends a request of its own, and waits.
func startsOver(req *mcp.CallToolRequest) bool {
	_, hasOwnVersion := req.Params.Meta[mcp.MetaKeyProtocolVersion]
	return hasOwnVersion && req.ProtocolVersion() >= "2026-07-28"
}

func (q *questions) ask(ctx context.Context, req *mcp.CallToolRequest, question *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	// A client that names neither mode takes forms.
	if can := req.ClientCapabilities(); can == nil || can.Elicitation == nil || can.Elicitation.Form == nil && can.Elicitation.URL != nil {
		return nil, ErrCannotAsk
	}
	if !startsOver(req) {
		reply, err := req.Session.Elicit(ctx, question)
		if err != nil {
			return nil, fmt.Errorf("asking the user: %w", err)
		}
		return reply, nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open != nil {
		return nil, errNoAnswerYet
	}
	id, i := digest(question), q.asked
	q.asked++
	if i < len(q.history) && q.history[i].Question == id && q.history[i].Answer != nil {
		return q.history[i].Answer, nil
	}
	q.history, q.open = append(q.history[:i], exchange{Question: id}), question
	return nil, errNoAnswerYet
}

// resume takes up a call that comes with answers. Only the question that the
// server itself left open, as its signed state shows, can be answered.
func (q *questions) resume(req *mcp.CallToolRequest) (err error) {
	if req.Params.RequestState == "" {
		return nil
	}
	if q.history, err = openState(q.key, req); err != nil {
		return err
	}
	last := len(q.history) - 1
	q.history[last].Answer, _ = req.Params.InputResponses[questionName(last)].(*mcp.ElicitResult)
	return nil
}

// inputRequired returns the result that asks the open question, or nil if there is none.
func (q *questions) inputRequired(req *mcp.CallToolRequest) *mcp.CallToolResult {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open == nil {
		return nil
	}
	return &mcp.CallToolResult{
		InputRequests: mcp.InputRequestMap{questionName(len(q.history) - 1): q.open},
		RequestState:  sealState(q.key, req, q.history),
	}
}

func questionName(i int) string { return fmt.Sprint("question-", i+1) }
