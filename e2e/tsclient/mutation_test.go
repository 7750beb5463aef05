//go:build e2e

package tsclient

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// An exchange is a server that has one response for each method, and one under
// "unknown" for any other method or name. In them, "$id" stands for the request's.
type exchange struct {
	Protocol  string
	Responses map[string]json.RawMessage
	// change says how it differs from the healthy one.
	change string
}

// healthy uses every member that the messages of a version can have.
func healthy(protocol string) exchange {
	const (
		icons  = `"icons":[{"src":"https://kiln.example/i.png","mimeType":"image/png","sizes":["any"],"theme":"dark"}]`
		named  = `"title":"T","description":"About it.","_meta":{},` + icons
		notes  = `"annotations":{"audience":["user"],"priority":1,"lastModified":"2026-01-02T03:04:05Z"}`
		info   = `{"name":"kiln","version":"1","title":"Kiln","description":"Fires.","websiteUrl":"https://kiln.example",` + icons + `}`
		text   = `{"uri":"kiln://log","mimeType":"text/plain","text":"Hot.","_meta":{}}`
		schema = `{"type":"object","properties":{"n":{"type":"number","description":"How hot."}},"required":["n"]}`
		offer  = `"instructions":"Fire pots.","capabilities":{"tools":{"listChanged":false},"prompts":{"listChanged":false},` +
			`"resources":{"listChanged":false,"subscribe":false},"logging":{},"completions":{},"experimental":{"a":{}},"extensions":{"a.b/c":{}}}`
	)
	results := map[string]string{
		"tools/list": `"tools":[{"name":"fire",` + named + `,"inputSchema":` + schema + `,"outputSchema":` + schema + `,"execution":{"taskSupport":"forbidden"},` +
			`"annotations":{"title":"T","readOnlyHint":true,"destructiveHint":false,"idempotentHint":true,"openWorldHint":false}}]`,
		"tools/call": `"isError":false,"structuredContent":{"n":1},"content":[{"type":"text","text":"{\"n\":1}","_meta":{},` + notes + `},` +
			`{"type":"image","mimeType":"image/png","data":"iVBORw0KGgo="},{"type":"resource","resource":` + text + `},{"type":"resource_link","name":"log","uri":"kiln://log"}]`,
		"prompts/list":             `"prompts":[{"name":"plan",` + named + `,"arguments":[{"name":"clay","description":"Which.","required":false}]}]`,
		"prompts/get":              `"description":"A plan.","messages":[{"role":"user","content":{"type":"text","text":"Plan."}}]`,
		"resources/list":           `"resources":[{"name":"log","uri":"kiln://log","mimeType":"text/plain","size":4,` + named + `,` + notes + `}]`,
		"resources/templates/list": `"resourceTemplates":[{"name":"pot","uriTemplate":"kiln://{pot}","mimeType":"text/plain",` + named + `,` + notes + `}]`,
		"resources/read":           `"contents":[` + text + `,{"uri":"kiln://log","blob":"AA=="}]`,
		"completion/complete":      `"completion":{"values":["red"],"total":1,"hasMore":false}`,
	}
	if protocol == older {
		results["initialize"] = `"protocolVersion":"` + older + `","serverInfo":` + info + `,` + offer
		results["ping"], results["logging/setLevel"] = "", ""
	} else {
		results["server/discover"] = `"supportedVersions":["` + newest + `"],` + offer
	}
	e := exchange{Protocol: protocol, change: "nothing", Responses: map[string]json.RawMessage{
		"unknown": []byte(`{"jsonrpc":"2.0","id":"$id","error":{"code":-32602,"message":"Unknown","data":{}}}`),
	}}
	for method, members := range results {
		result := parse("{"+members+"}").With("_meta", parse(`{}`))
		if protocol == newest {
			result = result.With("resultType", parse(`"complete"`)).With("_meta", parse(`{"io.modelcontextprotocol/serverInfo":`+info+`}`))
			if strings.HasSuffix(method, "/list") || method == "resources/read" || method == "server/discover" {
				result = result.With("ttlMs", parse("0")).With("cacheScope", parse(`"private"`))
			}
		}
		e.Responses[method] = fmt.Appendf(nil, `{"jsonrpc":"2.0","id":"$id","result":%s}`, result)
	}
	return e
}

// mutants returns e with each value of each response dropped, nulled and retyped in turn.
func (e exchange) mutants() (all []exchange) {
	otherType := map[jsonv.Kind]string{jsonv.String: "7777", jsonv.Number: `"7"`, jsonv.Bool: `"yes"`, jsonv.Object: "[]", jsonv.Array: "{}"}
	for _, method := range slices.Sorted(maps.Keys(e.Responses)) {
		response := jsonv.Of(e.Responses[method])
		response.Walk(func(keys []string, v *jsonv.Value) {
			for _, value := range []string{"", "null", otherType[v.Kind()]} {
				if len(keys) > 0 {
					mutant := exchange{e.Protocol, maps.Clone(e.Responses), fmt.Sprintf("%s %s is %s", method, response.PathTo(keys), cmp.Or(value, "dropped"))}
					mutant.Responses[method] = replaced(response, keys, parse(value)).Raw()
					all = append(all, mutant)
				}
			}
		})
	}
	return all
}

// replaced returns v with another value where the keys lead, or with none for nil.
func replaced(v *jsonv.Value, keys []string, value *jsonv.Value) *jsonv.Value {
	if len(keys) == 0 {
		return value
	}
	inner := replaced(v.Child(keys[0]), keys[1:], value)
	if v.Kind() == jsonv.Object {
		return v.With(keys[0], inner)
	}
	items := slices.Clone(v.Items())
	i, _ := strconv.Atoi(keys[0])
	items[i] = inner
	return jsonv.NewArray(slices.DeleteFunc(items, func(item *jsonv.Value) bool { return item == nil })...)
}

// ServeHTTP does what the function replaying does in observe.mjs.
func (e exchange) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	body, _ := io.ReadAll(req.Body)
	request := jsonv.Of(body)
	response, known := e.Responses[request.Get("method").Text()]
	switch name := request.Get("params").Get("name").Text() + request.Get("params").Get("uri").Text(); {
	case req.Method != http.MethodPost:
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	case request.Get("id") == nil:
		w.WriteHeader(http.StatusAccepted)
		return
	case !known || strings.Contains(name, "no-such"):
		response = e.Responses["unknown"]
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, strings.Replace(string(response), `"$id"`, request.Get("id").String(), 1))
}

// verdict returns why mcpsnap fails the server, or "".
func (e exchange) verdict(t *testing.T) string {
	target := capture.Handler(e, nil)
	job := suite.Job{Mode: suite.Lint, Target: &target}
	job.Protocol, job.Calls = e.Protocol, []config.Call{{Call: contract.Call{Method: contract.CallTool, Name: "fire", Arguments: []byte(`{"n":1}`)}}}
	o := suite.Run(t.Context(), job)
	for _, f := range o.Findings {
		if f.Severity == contract.Error {
			return f.Rule.ID + ": " + f.Message
		}
	}
	return o.Failure
}

func TestWhateverFailsAClientFailsTheCheck(t *testing.T) {
	for _, protocol := range []string{older, newest} {
		sound := healthy(protocol)
		all := append([]exchange{sound}, sound.mutants()...)
		failures, caught, stricter := observe[string](t, "exchanges", all), 0, 0
		if verdict := sound.verdict(t); failures[0] != "" || verdict != "" {
			t.Fatalf("%s: the healthy server fails: %q in a client, %q in mcpsnap", protocol, failures[0], verdict)
		}
		for i, e := range all {
			switch verdict := e.verdict(t); {
			case failures[i] != "" && verdict == "":
				t.Errorf("%s: mcpsnap passes a server whose %s; but %.200s", protocol, e.change, failures[i])
			case failures[i] != "":
				caught++
			case verdict != "":
				stricter++
				t.Logf("%s: only mcpsnap fails a server whose %s: %.100s", protocol, e.change, verdict)
			}
		}
		t.Logf("%s: of %d mutants, %d fail a client and mcpsnap, and %d only mcpsnap", protocol, len(all)-1, caught, stricter)
	}
}
