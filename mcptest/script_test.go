package mcptest_test

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/mcpsnap/mcpsnap/internal/testutil/script"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"surroundings": serveSurroundings, "healthy": serveHealthy})
}

func TestScripts(t *testing.T) {
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	script.Run(t, "testdata", map[string]string{"TEST": binary, "FIXTURE": "1"}, nil)
}
