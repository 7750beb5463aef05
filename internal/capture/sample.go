package capture

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// A Sample is a call, with all that the client does on the way to its end.
type Sample struct {
	Method contract.Method
	// Name is that of a tool or prompt, or the URI of a resource, which takes no Arguments.
	Name      string
	Arguments json.RawMessage
	// Answers are the client's results for the server's questions. If they are
	// nil, no question is answered, and none is recorded.
	Answers []json.RawMessage
	// Token, if OwnToken is set, takes the place of [Options.Token].
	Token    *auth.TokenInfo
	OwnToken bool
	// WantError makes HTTP 403 an answer, and not a failure to reach the server.
	WantError bool
}

// A call is what HTTP headers repeat of a sample call.
type call struct {
	name string
	args json.RawMessage
	tool json.RawMessage // the tool's definition, if it was listed
}

// Call is [Session.Make] for a sample that has nothing but arguments.
func (s *Session) Call(ctx context.Context, method contract.Method, name string, args json.RawMessage) contract.Answer {
	return s.Make(ctx, Sample{Method: method, Name: name, Arguments: args})
}

// Make makes one sample call, exactly once, and follows it to its end within
// one timeout. Over HTTP, the latest listing tells which of a tool's arguments
// also go into headers.
func (s *Session) Make(ctx context.Context, sample Sample) (answer contract.Answer) {
	args, err := compactObject(sample.Arguments)
	if err != nil {
		return contract.Answer{Failure: "the arguments are not valid JSON: " + err.Error()}
	}
	if err := context.Cause(s.conn.alive); err != nil {
		return contract.Answer{Failure: "not sent, as the connection had ended: " + err.Error()}
	}
	m, params := s.about(transcript.Sample, sample.Method, sample.Name, args)
	c := &calling{Session: s, method: m.method, call: m.call, params: []string{params}, capabilities: s.opts.Capabilities}

	ctx, cancel := s.bound(ctx)
	defer cancel()
	s.opts.Progress(fmt.Sprintf("the answer to %s %s", sample.Method, s.conn.redact.line(sample.Name)))
	s.conn.client.begin(sample)
	answer.Result, err = c.run(ctx)
	answer.Questions = s.conn.client.end()

	if err == nil && tooManyValues(answer.Result, true) {
		err = errValues
	}
	if err == nil {
		return answer
	}
	answer.Result = nil
	if refusal, ok := answered(err); ok {
		answer.Error = refusal.raw
	} else if refusal, ok := as[*httpError](err); ok && refusal.status == http.StatusForbidden && sample.WantError {
		answer.Error = refusal.forbidden()
	} else {
		answer.Failure = err.Error()
	}
	return answer
}

// A calling is a sample call under way, which may take several requests.
type calling struct {
	*Session
	method       string
	call         *call
	params       []string
	capabilities json.RawMessage
}

// run returns the final result, or an interim one whose questions have no answer.
func (c *calling) run(ctx context.Context) (json.RawMessage, error) {
	if c.needsLegacyTask() {
		return c.runLegacyTask(ctx)
	}
	var input []string
	for round := 0; ; round++ {
		r, err := c.send(ctx, input...)
		if c.takeUpTasks(err) {
			r, err = c.send(ctx, input...)
		}
		if err != nil || !modern(c.protocol) {
			return r.raw, err
		}
		if r.get("resultType").text() == "task" {
			return c.followTask(ctx, jsonv.Of(r.raw))
		}
		if r.get("resultType").text() != "input_required" {
			return r.raw, nil
		}
		state, requests := jsonv.Of(r.get("requestState").raw), jsonv.Of(r.get("inputRequests").raw)
		responses, ok := c.conn.client.answerAll(requests)
		input = nil
		if !ok || requests.Kind() != jsonv.Object && state.Kind() != jsonv.String {
			return r.raw, nil
		}
		if state.Kind() == jsonv.String {
			input = append(input, param("requestState", state.Raw()))
		}
		if responses != nil {
			input = append(input, param("inputResponses", responses.Raw()))
		} else if within(min(time.Duration(round)*pollInterval, longestPause), ctx.Done()) {
			// With no question, the server only says to come back.
			return nil, fmt.Errorf("%w; the server kept asking for the call to be sent again", stopped(ctx))
		}
	}
}

// send makes the call's own request, and asks for progress on it.
func (c *calling) send(ctx context.Context, more ...string) (result, error) {
	m := &outgoing{method: c.method, call: c.call, capabilities: c.capabilities, progress: true}
	return c.request(ctx, m, slices.Concat(c.params, more)...)
}

// forbidden returns HTTP 403 in the form of a JSON-RPC error, for a golden. It
// holds what a client acts on: the challenge, which names the scope that is
// lacking, and the body.
func (e *httpError) forbidden() json.RawMessage {
	data := jsonv.NewObject()
	if e.challenge != "" {
		data = data.With("wwwAuthenticate", jsonv.NewString(e.challenge))
	}
	if body := jsonv.Of(e.body); body.Kind() == jsonv.Object {
		data = data.With("body", body.With("id", nil)) // the request's number is no part of the contract
	} else if len(e.body) > 0 {
		data = data.With("body", jsonv.NewString(strings.TrimSpace(string(e.body))))
	}
	return fmt.Appendf(nil, `{"code":%d,"message":"HTTP 403 Forbidden","data":%s}`, e.status, data)
}
