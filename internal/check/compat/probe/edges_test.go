package probe_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/core"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/probe"
	"github.com/mcpsnap/mcpsnap/internal/testutil/probetest"
)

// edges probes the one tool that add registers.
func edges(t *testing.T, sample string, add func(*mcp.Server)) []contract.Finding {
	t.Helper()
	session, snapshot := probetest.Connect(t, add)
	send := func(arguments json.RawMessage) contract.Answer {
		return session.Call(t.Context(), contract.CallTool, "tool", arguments)
	}
	call := contract.Call{Sent: json.RawMessage(sample), Answer: send(json.RawMessage(sample))}
	if call.Failed() {
		t.Fatalf("the sample call failed: %s%s%s", call.Result, call.Error, call.Failure)
	}
	findings, _ := probe.Edges(check.NewTool(snapshot.Tools[0]), call, send)
	return findings
}

func listing(rest string) *mcp.Tool {
	return &mcp.Tool{Name: "tool", InputSchema: probetest.ObjectSchema(rest), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
}

func text(s string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: s}}}
}

type arguments = map[string]any

func echo(args arguments) (string, error) { return fmt.Sprint(args), nil }

// drifting returns a low-level tool that advertises one schema and enforces another.
func drifting(t *testing.T, advertised, enforced string, run func(arguments) (string, error)) func(*mcp.Server) {
	t.Helper()
	var s jsonschema.Schema
	if err := json.Unmarshal(probetest.ObjectSchema(enforced), &s); err != nil {
		t.Fatal(err)
	}
	validator, err := s.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return func(server *mcp.Server) {
		server.AddTool(listing(advertised), func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			var args arguments
			if err := errors.Join(json.Unmarshal(req.Params.Arguments, &args), validator.Validate(&args)); err != nil {
				return nil, fmt.Errorf(`validating "arguments": %w`, err)
			}
			answer, err := run(args)
			return text(answer), err
		})
	}
}

const (
	search = `"additionalProperties":false,"required":["query"],"properties":{
		"query":{"type":"string","minLength":2,"maxLength":20},
		"limit":{"type":"integer","minimum":1,"maximum":50},
		"sort":{"enum":["new","old"]},
		"code":{"type":"string","pattern":"^[A-Z]{3}$"},
		"since":{"anyOf":[{"type":"string","format":"date"},{"type":"string","format":"date-time"}]},
		"filters":{"type":"array","maxItems":2,"items":{"$ref":"#/$defs/filter"}}},
		"$defs":{"filter":{"type":"object","required":["field"],"properties":{
			"field":{"type":"string"},"weight":{"type":"number","exclusiveMinimum":0},"not":{"$ref":"#/$defs/filter"}}}}`
	searchSample = `{"query":"milk"}`

	takes   = "error forbidden-input-taken: input "
	lenient = "warning forbidden-input-taken: input "
	refuses = "error allowed-input-refused: input "
	crashes = "error allowed-input-crashes: input "
	allows  = ", which the schema allows"
	forbids = ", which the schema forbids"
)

func TestValidatingServersAreQuiet(t *testing.T) {
	type In struct {
		Query string    `json:"query" minLength:"1"`
		Limit uint8     `json:"limit,omitempty" maximum:"50"`
		Sort  string    `json:"sort,omitempty" enum:"new,old"`
		Since time.Time `json:"since,omitzero"`
		Score *float64  `json:"score,omitempty"`
		Pages []struct {
			Labels map[string]bool `json:"labels"`
		} `json:"pages,omitempty"`
	}
	servers := map[string]func(*mcp.Server){
		"low-level": drifting(t, search, search, echo),
		"inferred": func(s *mcp.Server) {
			mcp.AddTool(s, &mcp.Tool{Name: "tool"}, func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
				return text(in.Query), nil, nil
			})
		},
		"generic": func(s *mcp.Server) {
			mcp.AddTool(s, listing(search), func(_ context.Context, _ *mcp.CallToolRequest, in arguments) (*mcp.CallToolResult, any, error) {
				return text(fmt.Sprint(in)), nil, nil
			})
		},
		"core": onCore(t, func(in In) string { return in.Query }),
	}
	for name, add := range servers {
		t.Run(name, func(t *testing.T) { probetest.Expect(t, edges(t, searchSample, add)) })
	}
}

func onCore[In any](t *testing.T, run func(In) string) func(*mcp.Server) {
	return func(s *mcp.Server) {
		err := core.Registrar[any]{Logger: slog.New(slog.DiscardHandler)}.Register(s, &core.Tool[In, core.NoOutput, any]{
			Name: "tool", Hints: core.ReadOnly,
			Run: func(_ context.Context, _ any, in In) (core.Result[core.NoOutput], error) {
				return core.Result[core.NoOutput]{Text: run(in)}, nil
			},
		})
		if err != nil {
			t.Error(err)
		}
	}
}

func TestDrift(t *testing.T) {
	for _, c := range []struct{ advertised, enforced, want string }{
		{`"required":["query"],`, ``, takes + "query: the server takes a call without it" + forbids},
		{`"minLength":2,`, ``, takes + `query: the server takes ""` + forbids},
		{`"maxLength":20`, `"maxLength":21`, takes + "query: the server takes a string of length 21" + forbids},
		{`"maxLength":20`, `"maxLength":19`, refuses + "query: the server refuses a string of length 20" + allows},
		{`"maximum":50`, `"maximum":51`, takes + "limit: the server takes 51" + forbids},
		{`"maximum":50`, `"maximum":49`, refuses + "limit: the server refuses 50" + allows},
		{`"type":"integer"`, `"type":"number"`, lenient + "limit: the server takes 1.5" + forbids},
		{`"type":"integer"`, `"type":["integer","null"]`, ""},
		{`"enum":["new","old"]`, `"type":"string"`, takes + `sort: the server takes "mcpsnap_probe"` + forbids},
		{`"new","old"`, `"new"`, refuses + `sort: the server refuses "old"` + allows},
		{`,"pattern":"^[A-Z]{3}$"`, ``, takes + `code: the server takes "not valid!"` + forbids},
		{`"maxItems":2,`, ``, takes + "filters: the server takes a list of length 3" + forbids},
		{`"required":["field"],`, ``, takes + "filters[].field: the server takes a call without it" + forbids},
		{`"exclusiveMinimum"`, `"minimum"`, takes + "filters[].weight: the server takes 0" + forbids},
		{`"additionalProperties":false,`, ``, "warning forbidden-input-taken: input: the server takes an undeclared property" + forbids},
	} {
		t.Run(c.advertised+c.enforced, func(t *testing.T) {
			findings := edges(t, searchSample, drifting(t, search, strings.Replace(search, c.advertised, c.enforced, 1), echo))
			probetest.Expect(t, findings, strings.FieldsFunc(c.want, func(r rune) bool { return r == '\n' })...)
		})
	}
}

func TestLenientServers(t *testing.T) {
	const paged = `"additionalProperties":false,"required":["limit"],"properties":{"limit":{"type":"integer","maximum":50,"default":10}}`
	clamp := func(args arguments) (string, error) {
		limit, _ := args["limit"].(float64)
		return fmt.Sprint(min(limit, 50)), nil
	}
	probetest.Expect(t, edges(t, `{"limit":5}`, drifting(t, paged, `"properties":{"limit":{"type":"integer"}}`, clamp)),
		lenient+"limit: the server takes 51"+forbids)
}

func TestCrashes(t *testing.T) {
	const ids = `"properties":{"ids":{"type":"array","items":{"type":"string"}}}`
	first := func(args arguments) (string, error) { return args["ids"].([]any)[0].(string), nil }
	findings := edges(t, `{"ids":["a"]}`, drifting(t, ids, `"properties":{}`, first))
	probetest.Expect(t, findings,
		crashes+"ids: the server crashes on a call without it"+allows,
		`error forbidden-input-crashes: input ids: the server crashes on "mcpsnap_probe"`+forbids,
		"error forbidden-input-crashes: input ids[]: the server crashes on {}"+forbids,
	)
	if f := findings[0]; !strings.HasPrefix(f.Detail, "arguments: {}\n") || !strings.Contains(f.Detail, "edges_test.go") || f.Pointer != "/inputSchema/properties/ids" {
		t.Errorf("the finding at %s lacks the arguments or the stack:\n%s", f.Pointer, f.Detail)
	}

	type In struct{ Parts int }
	probetest.Expect(t, edges(t, `{"Parts":2}`, onCore(t, func(in In) string { return fmt.Sprint(100 / in.Parts) })),
		crashes+"Parts: the server crashes on 0"+allows)
}

// scripted probes a tool whose answers a function gives, and returns what was sent.
func scripted(rest string, readOnly bool, sample string, answer func(arguments string) contract.Answer) (_ []contract.Finding, sent []string) {
	tool := contract.Tool{Name: "tool", Raw: fmt.Appendf(nil, `{"inputSchema":%s,"annotations":{"readOnlyHint":%t}}`, probetest.ObjectSchema(rest), readOnly)}
	findings, _ := probe.Edges(check.NewTool(tool), contract.Call{Sent: json.RawMessage(sample), Answer: ok()}, func(arguments json.RawMessage) contract.Answer {
		sent = append(sent, string(arguments))
		return answer(string(arguments))
	})
	return findings, sent
}

func ok() contract.Answer { return contract.Answer{Result: json.RawMessage(`{"content":[]}`)} }

func isError(text string) contract.Answer {
	return contract.Answer{Result: fmt.Appendf(nil, `{"isError":true,"content":[{"type":"text","text":%q}]}`, text)}
}

func rpcError(code int, message string) contract.Answer {
	return contract.Answer{Error: fmt.Appendf(nil, `{"code":%d,"message":%q}`, code, message)}
}

func TestAnswers(t *testing.T) {
	const (
		crash     = crashes + `id: the server crashes on ""` + allows
		refusal   = refuses + `id: the server refuses ""` + allows
		objection = `warning allowed-input-refused: input id: the server refuses ""` + allows
		badOutput = `error probe-output-invalid: output breaks its schema when input id gets ""`
		stopped   = "warning probe-incomplete: input was not probed in full: the server turned calls away"
	)
	for _, c := range []struct {
		answer contract.Answer
		want   []string
	}{
		{isError("no note has that id"), nil},
		{isError("the backend had an internal error"), nil},
		{rpcError(-32603, "note not found"), nil},
		{rpcError(-32602, "Resource not found"), nil},
		{contract.Answer{Result: json.RawMessage(`{"resultType":"input_required"}`)}, nil},
		{rpcError(-32603, "oops"), []string{crash}},
		{isError("Cannot read properties of undefined (reading 'x')"), []string{crash}},
		{isError("Error executing tool get: list index out of range"), []string{crash}},
		{isError("MCP error -32602: Output validation error: Invalid structured content"), []string{badOutput}},
		{isError("Error executing tool get: 1 validation error for getOutput\nresult"), []string{badOutput}},
		{isError("Error executing tool get: integer modulo by zero"), []string{crash}},
		{isError("Error executing tool get: division by zero is not allowed"), nil},
		{isError("Division by zero"), nil},
		{isError("Error executing tool get: ''"), []string{crash}},
		{isError("Error calling tool 'get': -1"), []string{crash}},
		{isError("404"), nil},
		{isError("Error calling tool 'get': 'unknown project x'"), nil},
		{isError("Error calling tool 'get': max() arg is an empty sequence"), []string{crash}},
		{isError("local variable 'x' referenced before assignment"), []string{crash}},
		{isError("Error calling tool 'get'"), []string{crashes + `id: the server fails, and does not say why, on ""` + allows}},
		{isError("total is not defined"), []string{crash}},
		{isError("that colour is not defined"), nil},
		{isError("RangeError: pick an id from the list"), nil},
		{isError("AttributeError: title"), []string{crash}},
		{contract.Answer{Result: json.RawMessage(`{"content":[{"text":"Error: division by zero"}]}`)}, []string{crash}},
		{contract.Answer{Result: json.RawMessage(`{"content":[{"text":"a note on division by zero"}]}`)}, nil},
		{isError("Error executing tool get: Invalid isoformat string: ''"), []string{objection}},
		{contract.Answer{Failure: "no answer within 30s"}, []string{crash}},
		{isError("MCP error -32602: Input validation error: Invalid arguments for tool get"), []string{refusal}},
		{isError(`required argument "id" not found`), []string{refusal}},
		{isError("Error executing tool get: 1 validation error for getArguments"), []string{refusal}},
		{rpcError(-32602, "bad id"), []string{objection}},
		{rpcError(-32603, "id must not be empty"), []string{objection}},
		{contract.Answer{Failure: "the server answered HTTP 400 Bad Request"}, []string{objection}},
		{contract.Answer{Failure: "the server answered HTTP 429 Too Many Requests"}, []string{stopped}},
	} {
		t.Run(string(c.answer.Result)+string(c.answer.Error)+c.answer.Failure, func(t *testing.T) {
			findings, _ := scripted(`"required":["id"],"properties":{"id":{"type":"string"}}`, true, `{"id":"a"}`, func(arguments string) contract.Answer {
				switch arguments {
				case `{"id":"a"}`, `{"id":"mcpsnap_probe"}`:
					return ok()
				case `{"id":""}`:
					return c.answer
				}
				return rpcError(-32603, "refused")
			})
			probetest.Expect(t, findings, c.want...)
		})
	}
}

func TestStopsOnceTheServerIsDead(t *testing.T) {
	const incomplete = "warning probe-incomplete: input was not probed in full: "
	dead := false
	mortal := func(arguments string) contract.Answer {
		if dead = dead || arguments == `{"n":0}`; dead {
			return contract.Answer{Failure: "the server exited"}
		}
		return ok()
	}
	const rest = `"properties":{"n":{"type":"integer"}}`
	findings, sent := scripted(rest, true, `{"n":1}`, mortal)
	probetest.Expect(t, findings, crashes+"n: the server crashes on 0"+allows, incomplete+"the server stopped answering the sample call")
	if want := []string{`{"n":1}`, `{}`, `{"n":0}`, `{"n":1}`}; !slices.Equal(sent, want) {
		t.Errorf("sent %q, want %q", sent, want)
	}

	findings, _ = scripted(rest, true, `{"n":1}`, mortal)
	probetest.Expect(t, findings, incomplete+"a repeat of the sample call failed")
	findings, _ = scripted(rest, true, `{"n":"1"}`, mortal)
	probetest.Expect(t, findings, incomplete+"the sample call breaks the schema: n: got string, want integer")
	findings, _ = scripted(`"properties":{"n":{"$ref":"#/properties/n"}}`, true, `{}`, mortal)
	probetest.Expect(t, findings, incomplete+"its schema is faulty: properties.n.$ref: leads back to itself")
}

func decline(string) contract.Answer { return isError("no") }

func TestAbsentArgumentsAreMadeUpInEachDialect(t *testing.T) {
	const rest = `"properties":{"range":{"$ref":"#/definitions/range"}},
		"definitions":{"range":{"type":"object","required":["to"],"properties":{"to":{"type":"integer","minimum":7}}}}`
	for _, dialect := range []string{"", `"$schema":"http://json-schema.org/draft-07/schema#",`} {
		if _, sent := scripted(dialect+rest, true, `{}`, decline); !slices.Contains(sent, `{"range":{"to":6}}`) {
			t.Errorf("with %q, the bound was not crossed: %q", dialect, sent)
		}
	}
}

func TestLimits(t *testing.T) {
	var many []string
	for i := range 100 {
		many = append(many, fmt.Sprintf(`"p%d":{"type":"integer"}`, i))
	}
	rest := `"properties":{` + strings.Join(many, ",") + `}`
	findings, sent := scripted(rest, true, `{}`, decline)
	probetest.Expect(t, findings, "warning probe-incomplete: input was not probed in full: it has more edges than fit the limit of 300 calls")
	if _, again := scripted(rest, true, `{}`, decline); len(sent) > 300 || !slices.Equal(sent, again) {
		t.Errorf("sent %d calls, and then %d or in another order", len(sent), len(again))
	}

	_, sent = scripted(rest, true, `{}`, func(arguments string) contract.Answer {
		if arguments == `{}` {
			return ok()
		}
		return contract.Answer{Failure: "no answer within 30s"}
	})
	if hung := slices.DeleteFunc(sent, func(s string) bool { return s == `{}` }); len(hung) != 8 {
		t.Errorf("waited for %d calls that got no answer, want 8", len(hung))
	}
}

func TestValuesAreHarmless(t *testing.T) {
	const rest = `"properties":{
		"count":{"type":"integer","minimum":900000,"maximum":9007199254740991},
		"body":{"type":"string","minLength":900000},
		"rows":{"type":"array","maxItems":900000},
		"page":{"type":"string","maxLength":30},
		"path":{"type":"string","minLength":1},
		"hook":{"type":"object","required":["to"],"properties":{"to":{"type":"string","format":"uri"}}},
		"force":{"type":"boolean"},"action":{"enum":["archive","delete"]}}`
	for _, readOnly := range []bool{true, false} {
		_, sent := scripted(rest, readOnly, `{"page":"https://a.test","path":"/notes/a","action":"archive"}`, decline)
		all := strings.Join(sent, "\n")
		if rest := strings.ReplaceAll(all, `"https://a.test"`, ""); len(all) > 5000 || strings.Contains(rest, "900") || strings.Contains(rest, "://") {
			t.Errorf("sent a large value or a new address:\n%.5000s", all)
		}
		if !strings.Contains(all, `"path":"a"`) || strings.Contains(all, `"/"`) {
			t.Errorf("the shortest path should be a letter, and not the root:\n%s", all)
		}
		if strings.Contains(all, "force") != readOnly || strings.Contains(all, "delete") != readOnly {
			t.Errorf("switches are for read-only tools alone, but with readOnlyHint %t it sent:\n%s", readOnly, all)
		}
	}
}

func TestNoPartOfTheSampleIsSent(t *testing.T) {
	const key = "k3y0123456789"
	_, sent := scripted(`"properties":{"key":{"type":"string","minLength":13}}`, true, `{"key":"`+key+`"}`, decline)
	if all := strings.ReplaceAll(strings.Join(sent, ""), key, ""); strings.Contains(all, key[:2]) || !strings.Contains(all, strings.Repeat("k", 12)) {
		t.Errorf("sent %q", sent)
	}
}

func TestADeclinedRepeatIsNoPass(t *testing.T) {
	findings, _ := scripted(`"properties":{"n":{"type":"integer"}}`, false, `{"n":1}`, func(string) contract.Answer { return isError("already exists") })
	probetest.Expect(t, findings, "warning probe-incomplete: input was not probed in full: the server declines a repeat of the sample call, so its other refusals prove nothing")
}

func TestReadOnly(t *testing.T) {
	for hints, want := range map[string]bool{
		`{}`: false, `{"readOnlyHint":true}`: true, `{"readOnlyHint":true,"destructiveHint":true}`: false,
	} {
		if got := check.NewTool(contract.Tool{Raw: []byte(`{"annotations":` + hints + `}`)}).ReadOnly(); got != want {
			t.Errorf("%s: got %t", hints, got)
		}
	}
}

// FuzzEdges checks that no schema makes the probe panic, run on, or send what is
// not a JSON object.
func FuzzEdges(f *testing.F) {
	f.Add(search, searchSample)
	f.Add(`"properties":{"a":{"anyOf":[{"$ref":"#/properties/a"},{"$ref":"#"}]}}`, `{}`)
	f.Add(`"properties":{"Tasks":{"prefixItems":[{"const":1},{"type":"number","multipleOf":0.5}],"items":false}}`, `{"Tasks":[1,2]}`)
	f.Fuzz(func(t *testing.T, rest, sample string) {
		_, sent := scripted(rest, true, sample, decline)
		for _, arguments := range sent {
			if !json.Valid([]byte(arguments)) || arguments[0] != '{' {
				t.Errorf("sent %s", arguments)
			}
		}
	})
}
