//go:build e2e

// Package e2e takes mcpsnap and core through real servers, clients and installs.
package e2e

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcpsnap/mcpsnap/internal/testutil/script"
)

func TestScripts(t *testing.T) {
	npm, bin := os.Getenv("MCPSNAP_NPM"), t.TempDir()
	if npm == "" {
		t.Fatal("MCPSNAP_NPM must name the folder that holds node_modules; e2e/run sets it")
	}
	if out, err := exec.Command("go", "build", "-o", bin, "../cmd/mcpsnap", "../examples/notes").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	env := script.GoEnv(t)
	env["PATH"] = bin + string(filepath.ListSeparator) + os.Getenv("PATH")
	env["MCPSNAP_NPM"], env["MCP"] = npm, filepath.Join(npm, "node_modules", "@modelcontextprotocol")
	env["PYTHON"], env["NODE"] = os.Getenv("MCPSNAP_PYTHON"), os.Getenv("MCPSNAP_NODE")
	env["FASTMCP_CHECK_FOR_UPDATES"], env["FASTMCP_SHOW_SERVER_BANNER"], env["PYTHONDONTWRITEBYTECODE"] = "off", "false", "1"
	// The go command needs these where modules come through a proxy or a mirror.
	for _, name := range []string{"SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"} {
		env[name] = os.Getenv(name)
	}
	script.Run(t, "testdata", env, map[string]script.Command{"api": api, "follow": follow, "freeport": freeport, "snippet": snippet})
}

// freeport sets PORT to a port of loopback that nothing listens on.
func freeport(ts *testscript.TestScript, _ bool, _ []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Setenv("PORT", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	ts.Check(listener.Close())
}

// snippet LANGUAGE N FILE writes the README's Nth block in a language to a file.
func snippet(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[1])
	ts.Check(err)
	blocks := strings.Split(ts.ReadFile(filepath.Join(ts.Getenv("CHECKOUT"), "README.md")), "```"+args[0]+"\n")
	block, _, _ := strings.Cut(blocks[n], "```")
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(block), 0o666))
}
