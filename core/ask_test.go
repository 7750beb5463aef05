package core_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
	"github.com/mcpsnap/mcpsnap/internal/testutil/sdkclient"
)

type order struct {
	Item string `json:"item,omitempty"`
	Note string `json:"note,omitempty"`
}

type quantity struct {
	Count int    `json:"count" minimum:"1" multipleOf:"2"`
	Speed string `json:"speed" enum:"slow,fast" default:"slow"`
}

// A shop has a tool that asks two questions before it sells.
type shop struct {
	price int
	sold  []string
}

func (s *shop) server(t *testing.T, stateKey string) *mcp.Server {
	server, registrar := newServer(), quiet()
	registrar.StateKey = []byte(stateKey)
	wantEqual(t, registrar.Register(server, running(func(ctx context.Context, in order) (core.Result[none], error) {
		q, err := core.Ask[quantity](ctx, "How many?")
		if err != nil {
			return core.Result[none]{}, err
		}
		if _, err := core.Ask[none](ctx, fmt.Sprintf("Pay %d?", q.Count*s.price)); err != nil {
			return core.Result[none]{Text: "Not sold: " + err.Error()}, nil //nolint:nilerr // Tools will do this.
		}
		s.sold = append(s.sold, in.Item)
		return core.Result[none]{Text: fmt.Sprint("Sold ", q.Count, " ", q.Speed)}, nil
	})), nil)
	return server
}

// dial connects in memory or, given options, over HTTP.
func dial(t *testing.T, server *mcp.Server, overHTTP *mcp.StreamableHTTPOptions, client *mcp.Client) *mcp.ClientSession {
	t.Helper()
	var transport mcp.Transport
	if overHTTP == nil {
		near, far := mcp.NewInMemoryTransports()
		_, err := server.Connect(t.Context(), far, nil)
		wantEqual(t, err, nil)
		transport = near
	} else {
		site := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, overHTTP))
		t.Cleanup(site.Close)
		transport = &mcp.StreamableClientTransport{Endpoint: site.URL}
	}
	session, err := client.Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// answering returns a client that gives the answers in order, and notes each question.
func answering(version string, asked *[]string, answers ...string) *mcp.Client {
	return sdkclient.New(version, &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		if *asked = append(*asked, req.Params.Message); len(*asked) > len(answers) {
			return nil, errors.New("one question too many")
		}
		return answer(answers[len(*asked)-1]), nil
	}})
}

// answer reads an action, or the content of an accepted form.
func answer(text string) *mcp.ElicitResult {
	result := &mcp.ElicitResult{Action: "accept"}
	if json.Unmarshal([]byte(text), &result.Content) != nil {
		result.Action = text
	}
	return result
}

func TestAskOnBothEras(t *testing.T) {
	for name, way := range map[string]struct {
		version string
		http    *mcp.StreamableHTTPOptions
	}{
		"modern in memory": {sdkclient.Modern, nil}, "modern stateless": {sdkclient.Modern, &mcp.StreamableHTTPOptions{Stateless: true}},
		"legacy in memory": {sdkclient.Legacy, nil}, "legacy stateful": {"2025-06-18", &mcp.StreamableHTTPOptions{}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, c := range []struct{ answers, want string }{
				{`{"count":2} accept`, `Sold 2 slow, ["How many?" "Pay 10?"], [tea]`},
				{`{"count":4,"speed":"fast"} decline`, `Not sold: the user declined, ["How many?" "Pay 20?"], []`},
				{`cancel`, `the user declined, ["How many?"], []`},
				{`maybe`, `the client's answer is not accept, decline or cancel, ["How many?"], []`},
				{`{"count":3}`, "the user's answer does not fit the form:\n" + `- count: must be a multiple of 2, ["How many?"], []`},
				{`accept`, "the user's answer does not fit the form:\n" + `- count: is required, ["How many?"], []`},
			} {
				var asked []string
				s := &shop{price: 5}
				result := call(t, dial(t, s.server(t, ""), way.http, answering(way.version, &asked, strings.Fields(c.answers)...)), `{"item":"tea"}`)
				wantEqual(t, fmt.Sprintf("%s, %q, %v", textOf(result), asked, s.sold), c.want)
			}
		})
	}
}

func TestClientThatCannotBeAsked(t *testing.T) {
	s, stateless := new(shop), &mcp.StreamableHTTPOptions{Stateless: true}
	wantFailure(t, call(t, dial(t, s.server(t, ""), nil, sdkclient.New(sdkclient.Legacy, nil)), `{}`), core.ErrCannotAsk.Error())
	wantFailure(t, call(t, dial(t, s.server(t, ""), stateless, answering(sdkclient.Legacy, new([]string))), `{}`), core.ErrCannotAsk.Error())

	onlyURLs := &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}}}
	for _, options := range []*mcp.ClientOptions{nil, {Capabilities: onlyURLs}} {
		_, err := dial(t, s.server(t, ""), nil, sdkclient.New(sdkclient.Modern, options)).CallTool(t.Context(), &mcp.CallToolParams{Name: "tool"})
		if refusal := new(jsonrpc.Error); !errors.As(err, &refusal) || refusal.Code != mcp.CodeMissingRequiredClientCapabilities {
			t.Errorf("got %v, want the error for a missing capability", err)
		}
	}
}

// byHand returns a function that sends one request of a call, as the given caller.
func byHand(t *testing.T, server *mcp.Server) func(caller, arguments, state, question, reply string) *mcp.CallToolResult {
	header := http.Header{}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if req, ok := req.(*mcp.CallToolRequest); ok {
				req.Extra = &mcp.RequestExtra{Header: header}
			}
			return next(ctx, method, req)
		}
	})
	session := dial(t, server, nil, sdkclient.New(sdkclient.Modern, &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	}))
	return func(caller, arguments, state, question, reply string) *mcp.CallToolResult {
		t.Helper()
		header.Set("Authorization", "Bearer "+caller)
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{
			Name: "tool", Arguments: json.RawMessage(arguments), RequestState: state, InputResponses: mcp.InputResponseMap{question: answer(reply)},
		})
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

// outcome gives the question that a result asks, or else its text.
func outcome(result *mcp.CallToolResult) string {
	for name, question := range result.InputRequests {
		return name + " " + question.(*mcp.ElicitParams).Message
	}
	return textOf(result)
}

func TestAnAnswerHoldsOnlyForItsQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const tea, foreign = `{"item":"tea","note":"a"}`, "the answer does not belong to this call"
		s, key := &shop{price: 5}, strings.Repeat("k", 32)
		send := byHand(t, s.server(t, key))
		first := send("ann", tea, "", "question-1", `{"count":2}`)
		wantEqual(t, outcome(first), "question-1 How many?") // an answer that comes before its question is ignored
		state := send("ann", tea, first.RequestState, "question-1", `{"count":2}`).RequestState
		payload, signature, _ := strings.Cut(state, ".")
		otherPayload, _, _ := strings.Cut(first.RequestState, ".")

		for name, c := range map[string]struct {
			result *mcp.CallToolResult
			want   string
		}{
			"another caller":  {send("bob", tea, state, "question-2", "accept"), foreign},
			"other arguments": {send("ann", `{"item":"gold","note":"a"}`, state, "question-2", "accept"), foreign},
			"a changed state": {send("ann", tea, otherPayload+"."+signature, "question-2", "accept"), foreign},
			"no signature":    {send("ann", tea, payload, "question-2", "accept"), foreign},
			"another key":     {byHand(t, s.server(t, ""))("ann", tea, state, "question-2", "accept"), foreign},
			"a step skipped":  {send("ann", tea, first.RequestState, "question-2", "accept"), "question-1 How many?"},
			"no answer":       {send("ann", tea, state, "question-1", `{"count":8}`), "question-2 Pay 10?"},
		} {
			if got := outcome(c.result); !strings.HasPrefix(got, c.want) {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
		s.price = 6
		wantEqual(t, outcome(send("ann", tea, state, "question-2", "accept")), "question-2 Pay 12?")
		wantEqual(t, len(s.sold), 0)

		s.price = 5
		otherInstance := byHand(t, s.server(t, key))
		wantEqual(t, outcome(otherInstance("ann", `{"note":"a", "item":"t\u0065a"}`, state, "question-2", "accept")), "Sold 2 slow")
		time.Sleep(16 * time.Minute)
		wantFailure(t, send("ann", tea, state, "question-2", "accept"), "the answer came too late; call the tool again")
	})
}

func asking[T any](t *testing.T) *mcp.CallToolResult {
	server := newServer()
	wantEqual(t, quiet().Register(server, running(func(ctx context.Context, _ none) (core.Result[none], error) {
		_, err := core.Ask[T](ctx, "Well?")
		return core.Result[none]{}, err
	})), nil)
	return byHand(t, server)("", `{}`, "", "none", "cancel")
}

func TestFormHoldsOnlyWhatTheProtocolAllows(t *testing.T) {
	form := asking[struct {
		Day  string   `json:"day" format:"date" jsonschema:"When."`
		ID   string   `json:"id,omitempty" format:"uuid" pattern:"^a"`
		Tags []string `json:"tags,omitempty" enum:"a,b" maxItems:"2" uniqueItems:"true"`
	}](t).InputRequests["question-1"].(*mcp.ElicitParams).RequestedSchema
	wantEqual(t, encode(t, form), `{"properties":{"day":{"description":"When.","format":"date","type":"string"},"id":{"type":"string"},`+
		`"tags":{"items":{"enum":["a","b"],"type":"string"},"maxItems":2,"type":"array"}},"required":["day"],"type":"object"}`)

	const flat = `: a form takes only strings, numbers, booleans and lists of strings with an enum tag`
	wantFailure(t, asking[struct{ Inner quantity }](t), `core.Ask: form: field "Inner"`+flat)
	wantFailure(t, asking[struct{ Words []string }](t), `core.Ask: form: field "Words"`+flat)
	wantFailure(t, asking[map[string]bool](t), `core.Ask: form: the answer's type must be a struct`)
	wantFailure(t, asking[bool](t), `core.Ask: form: the answer's type must be a struct`)
}

func TestMisuseOfAsk(t *testing.T) {
	_, err := core.Ask[none](t.Context(), "Sure?")
	wantError(t, err, "not that of a registered tool")
	wantError(t, core.Registrar[none]{StateKey: []byte("short")}.Register(newServer()), "needs at least 32")

	inBatch := running(func(ctx context.Context, _ none) (core.Result[none], error) {
		return core.Result[none]{}, core.Batch(ctx, []string{"Sure?"}, 1, core.Ask[none]).Failed[0].Err
	})
	wantFailure(t, call(t, serve(t, quiet(), inBatch), `{}`), "core.Ask: ask before Batch, not in it, since the other items would be done again")
}
