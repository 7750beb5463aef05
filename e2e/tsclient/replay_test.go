//go:build e2e

package tsclient

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

const (
	older  = "2025-11-25"
	newest = "2026-07-28"

	// replayVariable turns the test binary into the stdio server that it describes.
	replayVariable = "MCPSNAP_REPLAY"
)

func TestMain(m *testing.M) {
	if description := os.Getenv(replayVariable); description != "" {
		var r replay
		if err := json.Unmarshal([]byte(description), &r); err != nil {
			panic(err)
		}
		r.serve()
		return
	}
	m.Run()
}

// A replay is a server with one tool and one answer, sent as they are written.
type replay struct {
	Tool string
	// Result is empty for a tool that is only listed.
	Result string
	// Omit is a member that is left out of the tool list, or after "call " of
	// the result, though the newest protocol requires it.
	Omit string
}

func parse(text string) *jsonv.Value { return jsonv.Of([]byte(text)) }

func (r replay) page(protocol string) *jsonv.Value {
	if protocol == older {
		return parse(`{}`)
	}
	return parse(`{"resultType":"complete","ttlMs":0,"cacheScope":"private"}`).With(r.Omit, nil)
}

func (r replay) result(protocol string) *jsonv.Value {
	if protocol == older || r.Omit == "call resultType" {
		return parse(r.Result)
	}
	return parse(r.Result).With("resultType", jsonv.NewString("complete"))
}

func (r replay) serve() {
	protocol := newest
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := jsonv.Of(lines.Bytes())
		var answer *jsonv.Value
		switch request.Get("method").Text() {
		case "initialize":
			protocol = older
			answer = parse(`{"protocolVersion":"` + older + `","capabilities":{"tools":{}},"serverInfo":{"name":"kiln","version":"1"}}`)
		case "server/discover":
			answer = parse(`{"resultType":"complete","ttlMs":0,"cacheScope":"private","supportedVersions":["` + newest + `"],"capabilities":{"tools":{}}}`)
		case "tools/list":
			answer = r.page(protocol).With("tools", jsonv.NewArray(parse(r.Tool)))
		case "tools/call":
			answer = r.result(protocol)
		default:
			continue
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.Get("id"), answer)
	}
}

// snapshot returns what a capture of the replay holds.
func (r replay) snapshot(protocol string) *contract.Snapshot {
	name := parse(r.Tool).Get("name").Text()
	s := &contract.Snapshot{
		Name: "kiln", Protocol: protocol,
		Tools: []contract.Tool{{Name: name, Raw: json.RawMessage(r.Tool)}},
	}
	if r.Result != "" {
		result := r.result(protocol)
		s.Calls = []contract.Call{{Method: contract.CallTool, Name: name, WantError: result.Get("isError").IsTrue(), Answer: contract.Answer{Result: result.Raw()}}}
	}
	return s
}

// pass returns the snapshot with the page on which its tool came.
func (r replay) pass(protocol string) *check.Pass {
	page := transcript.Exchange{Purpose: transcript.Listing, Protocol: protocol, Method: "tools/list", Result: r.page(protocol).Raw()}
	return check.NewLivePass(r.snapshot(protocol), transcript.Transcript{Exchanges: []transcript.Exchange{page}})
}

// outcomes returns how the three clients fare with each replay, in the form
// "list call ok": v1, then v2 on the older protocol, then v2 on the newest.
func outcomes(t *testing.T, replays []replay) []string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	type server struct {
		Command string            `json:"command"`
		Env     map[string]string `json:"env"`
		Call    bool              `json:"call"`
	}
	servers := make([]server, len(replays))
	for i, r := range replays {
		servers[i] = server{self, map[string]string{replayVariable: string(marshal(t, r))}, r.Result != ""}
	}
	return observe[string](t, "servers", servers)
}

func marshal(t *testing.T, v any) []byte {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// observe runs one job of observe.mjs, which gives an answer for each question.
func observe[Answer, Question any](t *testing.T, job string, questions []Question) []Answer {
	t.Helper()
	if os.Getenv("MCPSNAP_NPM") == "" {
		t.Fatal("MCPSNAP_NPM must name the folder that holds node_modules")
	}
	node := exec.CommandContext(t.Context(), "node", "observe.mjs", job)
	node.Stdin, node.Stderr = bytes.NewReader(marshal(t, questions)), os.Stderr
	output, err := node.Output()
	if err != nil {
		t.Fatal(err)
	}
	var answers []Answer
	if err := json.Unmarshal(output, &answers); err != nil || len(answers) != len(questions) {
		t.Fatalf("%d answers to %d questions: %v", len(answers), len(questions), err)
	}
	return answers
}
