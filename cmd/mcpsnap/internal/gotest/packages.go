package gotest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

const harness = "github.com/mcpsnap/mcpsnap/mcptest"

// ErrNoModule is the error for a directory outside any Go module, or a machine without Go.
var ErrNoModule = errors.New("not in a Go module")

// packages are those that some patterns match.
type packages struct {
	byDir map[string]string // the import path of each
	// tested holds the import paths of those whose tests link mcptest, even
	// through a helper.
	tested []string
}

// qualify names a test in a way that tells it from its namesakes in other packages.
func (p packages) qualify(importPath, test string) string {
	if importPath != "" && len(p.tested) > 1 {
		return importPath + "." + test
	}
	return test
}

func find(ctx context.Context, patterns []string) (packages, error) {
	args := append([]string{"list", "-test", "-json=ImportPath,Dir,Deps,ForTest", "--"}, patterns...)
	listing, err := exec.CommandContext(ctx, "go", args...).Output()
	if err != nil {
		if mod, _ := exec.CommandContext(ctx, "go", "env", "GOMOD").Output(); !bytes.Contains(mod, []byte("go.mod")) {
			return packages{}, ErrNoModule
		}
		return packages{}, commandError("go list", err)
	}
	found := packages{byDir: map[string]string{}}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p struct {
			ImportPath, Dir, ForTest string
			Deps                     []string
		}
		if err := decoder.Decode(&p); err != nil {
			return packages{}, fmt.Errorf("go list: %w", err)
		}
		importPath, isBinary := strings.CutSuffix(p.ImportPath, ".test")
		if p.ForTest == "" {
			found.byDir[p.Dir] = importPath
		}
		if isBinary && importPath != harness && slices.Contains(p.Deps, harness) {
			found.tested = append(found.tested, importPath)
		}
	}
	if found.tested == nil {
		return packages{}, fmt.Errorf("no test in %s uses mcptest; mcpsnap init writes one", strings.Join(patterns, " "))
	}
	return found, nil
}
