package protocol_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/protocol"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/suite"
	"github.com/mcpsnap/mcpsnap/internal/testutil/fakeserver"
)

const (
	roleVariable = "PROTOCOL_TEST_SERVER"
	token        = "shelf-test-pass"
)

func TestMain(m *testing.M) {
	if os.Getenv(roleVariable) != "" {
		fakeserver.Main()
	}
	m.Run()
}

// job checks the fake server, with a sample call of count. The flags are parted
// by spaces, and a first word "http" chooses that transport.
func job(t *testing.T, flags string) suite.Job {
	j := suite.Job{Mode: suite.Lint}
	j.Timeout, j.Calls = 4*time.Second, []config.Call{{Call: contract.Call{Method: contract.CallTool, Name: "count"}}}
	args := strings.Fields(flags)
	if !strings.HasPrefix(flags, "http") {
		j.Command, j.Env = append([]string{os.Args[0]}, args...), []string{roleVariable + "=1", "GORACE=atexit_sleep_ms=0"}
		return j
	}
	h, err := fakeserver.Handler(args[1:]...)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	if j.URL = server.URL + "/mcp"; slices.Contains(args, "-token") {
		j.Header = http.Header{"Authorization": {"Bearer " + token}}
	}
	return j
}

func findings(t *testing.T, j suite.Job) string {
	t.Helper()
	o := suite.Run(t.Context(), j)
	if o.Failure != "" {
		t.Fatal(o.Failure)
	}
	var lines []string
	for _, f := range o.Findings {
		lines = append(lines, fmt.Sprintf("%s %s: %s", f.Severity, f.Rule.ID, f.Message))
	}
	return strings.Join(lines, "\n")
}

func TestEachFaultIsFoundAndItsTwinIsClean(t *testing.T) {
	for _, c := range cases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if got := findings(t, job(t, c.server+" "+c.fault)); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
			if got := findings(t, job(t, c.server+" "+c.twin)); got != "" {
				t.Errorf("the twin has\n%s", got)
			}
		})
	}
}

func TestASlowBackendIsNoFinding(t *testing.T) {
	const subscribes = ` -set initialize={"capabilities":{"tools":{},"prompts":{},"resources":{"subscribe":true}}}`
	for _, method := range []string{"resources/read", "resources/subscribe", "prompts/get"} {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			if got := findings(t, job(t, httpLegacy+subscribes+" -late "+method)); got != "" {
				t.Error(got)
			}
		})
	}
}

func TestEveryRuleHasACase(t *testing.T) {
	for _, rule := range protocol.New(protocol.Options{}).Rules {
		if !slices.ContainsFunc(cases(), func(c faultCase) bool { return strings.Contains(c.want, " "+rule.ID+":") }) {
			t.Errorf("no case trips %s", rule.ID)
		}
	}
}

// sent returns how often a run names each tool, prompt and resource.
func sent(t *testing.T, catalog string, edit func(*suite.Job)) map[string]int {
	file, log := t.TempDir()+"/catalog.json", t.TempDir()+"/log"
	if err := os.WriteFile(file, []byte(catalog), 0o600); err != nil {
		t.Fatal(err)
	}
	j := job(t, "")
	j.Command = append(j.Command, "-file", file, "-log", log)
	edit(&j)
	findings(t, j)
	data, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for line := range strings.Lines(string(data)) {
		var m struct {
			Method string
			Params struct{ Name, URI string }
		}
		if err := json.Unmarshal([]byte(line), &m); err != nil {
			t.Fatal(err)
		}
		counts[m.Method]++
		counts[m.Params.Name+m.Params.URI]++
	}
	return counts
}

func TestOnlyListedReadOnlySamplesAreRepeated(t *testing.T) {
	const catalog = `{"tools":[{"name":"count","annotations":{"readOnlyHint":%t}},{"name":"other","annotations":{"readOnlyHint":true}}],"results":{"count":{"content":[]}}}`
	for name, c := range map[string]struct {
		readOnly bool
		repeat   *bool
		want     int
	}{
		"read-only":            {true, nil, 4},
		"never to be repeated": {true, new(bool), 1},
		"writing":              {false, nil, 1},
	} {
		counts := sent(t, fmt.Sprintf(catalog, c.readOnly), func(j *suite.Job) { j.Calls[0].Repeat = c.repeat })
		if counts["count"] != c.want || counts["other"] != 0 {
			t.Errorf("%s: the sample is made %d times, want %d; the other tool is called %d times", name, counts["count"], c.want, counts["other"])
		}
	}
}

func TestFetchingIsBoundedAndCanBeTurnedOff(t *testing.T) {
	resources := []string{`{"name":"web","uri":"https://shelf.example/a"}`, `{"name":"huge","uri":"a:huge","size":5000000}`}
	for i := range 500 {
		resources = append(resources, fmt.Sprintf(`{"name":"n","uri":"a:%d"}`, i))
	}
	catalog := `{"resources":[` + strings.Join(resources, ",") + `],"prompts":[{"name":"needy","arguments":[{"name":"a","required":true}]}]}`
	counts := sent(t, catalog, func(j *suite.Job) { j.Calls, j.Timeout = nil, 0 })
	if counts["resources/read"] != 21 || counts["a:0"]+counts["a:499"] != 2 || counts["a:huge"]+counts["https://shelf.example/a"]+counts["needy"] != 0 {
		t.Errorf("got %v, want 20 reads from end to end, and one of an unknown resource", counts)
	}
	counts = sent(t, catalog, func(j *suite.Job) {
		j.Calls, j.Rules = nil, map[string]contract.Severity{}
		for _, rule := range protocol.FetchRules() {
			j.Rules[rule.ID] = contract.Off
		}
	})
	if counts["a:0"] != 0 {
		t.Error("a resource is read though the rules for that are off")
	}
}

func TestAServerThatStopsStillHasItsOlderVersions(t *testing.T) {
	o := suite.Run(t.Context(), job(t, "-protocols legacy -exit-on ping"))
	if o.Failure != "" || len(o.Snapshot.Protocols) != 4 {
		t.Fatalf("got %q and %+v", o.Failure, o.Snapshot)
	}
}

func TestSecretsStayOutOfFindings(t *testing.T) {
	secret := strings.Repeat("k3y", 20)
	j := job(t, `-protocols legacy -refuse ping={"code":1,"message":"`+strings.Repeat("x", 170)+secret+`"}`)
	j.Secrets = map[string]string{"key": secret}
	if got := findings(t, j); !strings.Contains(got, "ping-refused") || strings.Contains(got, "k3yk3y") {
		t.Errorf("got %s", got)
	}
}
