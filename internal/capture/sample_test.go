package capture

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A step is a request that a scripted server waits for, and its answer.
type step struct{ method, has, answer string }

// makeOn makes a call on a modern server that goes through the steps, and then
// stays at the last.
func makeOn(t *testing.T, timeout time.Duration, answers []json.RawMessage, steps ...step) contract.Answer {
	t.Helper()
	steps = append([]step{{methodDiscover, "", `"result":{"supportedVersions":["2026-07-28"],"capabilities":{}}`}}, steps...)
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request, now := jsonv.Of(body), steps[0]
		if len(steps) > 1 {
			steps = steps[1:]
		}
		if request.Get("method").Text() != now.method || !strings.Contains(string(body)+" Name:"+r.Header.Get("Mcp-Name"), now.has) {
			t.Errorf("got %s, want %s with %s", body, now.method, now.has)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, request.Get("id"), now.answer)
	})
	s, err := Open(t.Context(), Handler(handler, nil), Options{Timeout: timeout})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close() //nolint:errcheck // the handler has nothing to stop
	return s.Make(t.Context(), Sample{Method: contract.CallTool, Name: "fire", Answers: answers})
}

func TestABareStateIsFollowed(t *testing.T) {
	const later = `"result":{"resultType":"input_required","requestState":"s1"}`
	got := makeOn(t, 0, nil, step{"tools/call", "", later}, step{"tools/call", `"requestState":"s1"`, `"result":{"content":[]}`})
	if string(got.Result) != `{"content":[]}` {
		t.Errorf("got %+v", got)
	}
	const busy = `"result":{"resultType":"input_required","inputRequests":{}}`
	if got = makeOn(t, 0, nil, step{"tools/call", "", busy}, step{"tools/call", "", `"result":{}`}); string(got.Result) != `{}` {
		t.Errorf("a server that sheds load gives %+v", got)
	}
	if got = makeOn(t, time.Second, nil, step{"tools/call", "", later}); !strings.Contains(got.Failure, "no answer within the timeout") {
		t.Errorf("a server that never gets further gives %+v", got)
	}
}

func TestATaskOfTheExtension(t *testing.T) {
	const asks = `"result":{"status":"input_required","pollIntervalMs":1,"inputRequests":{"q":{"method":"elicitation/create","params":{"message":"Hot?"}}}}`
	opening := []step{
		{"tools/call", `clientCapabilities":{}`, `"error":{"code":-32021,"message":"","data":{"requiredCapabilities":{"extensions":{"` + tasksExtension + `":{}}}}}`},
		{"tools/call", tasksExtension, `"result":{"resultType":"task","taskId":"t1","status":"working"}`},
		{"tasks/get", "Name:t1", asks},
		{"tasks/update", `"inputResponses":{"q":{"action":"decline"}}`, `"result":{}`},
		{"tasks/get", tasksExtension, asks},
	}
	for ending, want := range map[string]string{
		`{"status":"completed","result":{"content":[]}}`: `{"content":[]}||`,
		`{"status":"failed","error":{"code":1}}`:         `|{"code":1}|`,
		`{"status":"cancelled"}`:                         `||the task ended without a result: {"status":"cancelled"}`,
	} {
		a := makeOn(t, 0, []json.RawMessage{[]byte(`{"action":"decline"}`)}, append(opening, step{"tasks/get", `"taskId":"t1"`, `"result":` + ending})...)
		if got := fmt.Sprintf("%s|%s|%s", a.Result, a.Error, a.Failure); got != want || len(a.Questions) != 1 {
			t.Errorf("%s gives %s, after %d questions", ending, got, len(a.Questions))
		}
	}
}
