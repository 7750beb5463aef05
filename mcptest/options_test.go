package mcptest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/mcptest"
)

func serverWith(tool string, readOnly bool, answer func(*mcp.CallToolRequest) string) func() *mcp.Server {
	return func() *mcp.Server {
		s := newEmpty()
		addTool(s, tool, readOnly, answer)
		return s
	}
}

func TestEachMaskChangesOnlyWhatItNames(t *testing.T) {
	const raw = `{"at":"2030-01-02T03:04:05Z","id":"123e4567-e89b-42d3-a456-426614174000","job":"job-17","tags":["b","a"]}`
	// Other values, since an identifier that was masked once is masked wherever it comes again.
	other := strings.NewReplacer("job-17", "job-18", "123e", "223e", "2030", "2031").Replace(raw)
	newServer := func() *mcp.Server {
		s := newEmpty()
		s.AddTool(&mcp.Tool{Name: "echo", InputSchema: json.RawMessage(`{"type":"object"}`)}, func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{StructuredContent: req.Params.Arguments}, nil
		})
		return s
	}
	for name, c := range map[string]struct {
		option        mcptest.SharedOption
		before, after string
	}{
		"MaskPattern":    {mcptest.MaskPattern(`job-\d+`), "job-17", "<id-1>"},
		"MaskUUIDs":      {mcptest.MaskUUIDs(), "123e4567-e89b-42d3-a456-426614174000", "<uuid-1>"},
		"MaskTimestamps": {mcptest.MaskTimestamps(), "2030-01-02T03:04:05Z", "<timestamp as ISO 8601>"},
		"Unordered":      {mcptest.Unordered("tags"), `"b","a"`, `"a","b"`},
	} {
		masked := strings.Replace(raw, c.before, c.after, 1)
		onOne := mcptest.Capture(t, newServer, mcptest.Call("echo", json.RawMessage(raw), c.option), mcptest.Call("echo", json.RawMessage(other)))
		onAll := mcptest.Capture(t, newServer, mcptest.Call("echo", json.RawMessage(raw)), c.option)
		for i, want := range []string{masked, other, masked} {
			if got := string(append(onOne.Calls, onAll.Calls...)[i].Result); !strings.Contains(got, want) {
				t.Errorf("%s, result %d: got %s, want it to have %s", name, i, got, want)
			}
		}
	}
}

func TestCapabilitiesReachTheServer(t *testing.T) {
	newServer := serverWith("can", true, func(req *mcp.CallToolRequest) string {
		return fmt.Sprint("elicitation ", req.ClientCapabilities().Elicitation != nil)
	})
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		for want, capabilities := range map[string]any{"elicitation true": map[string]any{"elicitation": map[string]any{}}, "elicitation false": nil} {
			s := mcptest.Capture(t, newServer, mcptest.Protocol(version), mcptest.Capabilities(capabilities), mcptest.Call("can", text{}))
			if got := string(s.Calls[0].Result); !strings.Contains(got, want) {
				t.Errorf("%s: got %s, want %s", version, got, want)
			}
		}
	}
}

// serveSurroundings is a command whose tool tells where it runs, and with what variable.
func serveSurroundings() {
	_ = serverWith("where", true, func(*mcp.CallToolRequest) string {
		dir, _ := os.Getwd()
		return os.Getenv("SHOP_COLOUR") + " in " + filepath.Base(dir)
	})().Run(context.Background(), &mcp.StdioTransport{})
}

func TestEnvAndWorkDirReachTheCommand(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cellar")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SHOP_COLOUR", "red")
	for want, options := range map[string][]mcptest.Option{
		"red in mcptest":  nil,
		"blue in mcptest": {mcptest.Env("SHOP_COLOUR", "blue")},
		"red in cellar":   {mcptest.WorkDir(dir)},
	} {
		s := mcptest.Capture(t, mcptest.Command("surroundings"), append(options, mcptest.Call("where", text{}))...)
		if got := string(s.Calls[0].Result); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRepeatSaysHowOftenAnUpdateCalls(t *testing.T) {
	t.Setenv("MCPSNAP_UPDATE", "1")
	for _, c := range []struct {
		readOnly bool
		options  []mcptest.CallOption
		repeated bool
	}{
		{true, nil, true},
		{true, []mcptest.CallOption{mcptest.Repeat(false)}, false},
		{false, nil, false},
		{false, []mcptest.CallOption{mcptest.Repeat(true)}, true},
	} {
		var calls atomic.Int32
		newServer := serverWith("count", c.readOnly, func(*mcp.CallToolRequest) string { calls.Add(1); return "done" })
		mcptest.Suite(t, newServer, mcptest.Dir(t.TempDir()), mcptest.Call("count", text{}, c.options...))
		if n := calls.Load(); n == 0 || n > 1 != c.repeated {
			t.Errorf("%+v: the tool was called %d times", c, n)
		}
	}
}

func TestFixtureOptions(t *testing.T) {
	fixture(t)
	options := []mcptest.Option{mcptest.Dir("contract"), mcptest.Strict(), mcptest.Call("talk", text{})}
	if encoding := os.Getenv("ENCODING"); encoding != "" {
		options = append(options, mcptest.Encoding(encoding))
	}
	if edited("result-tokens") {
		options = append(options, mcptest.ResultTokens(20))
	}
	mcptest.Suite(t, serverWith("talk", true, func(*mcp.CallToolRequest) string { return strings.Repeat("and so on ", 20) }), options...)
}
