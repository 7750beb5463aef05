package scaffold

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	goversion "go/version"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// floor has a line for the go version and for each requirement of our go.mod.
//
//go:embed floor.txt
var floor string

// A goMod is what "go mod edit -json" says of a module.
type goMod struct {
	Go      string
	Require []struct{ Path, Version string }
}

// Upgrades lists what importing mcptest would raise in the module that dir is in,
// such as "golang.org/x/sys v0.30.0 to v0.41.0". Go selects one version of each
// module for tests and for the server alike, so these would change what ships.
func Upgrades(ctx context.Context, dir string) ([]string, error) {
	mod, err := readGoMod(ctx, dir)
	if err != nil {
		return nil, err
	}
	has := map[string]string{"go": mod.Go}
	for _, required := range mod.Require {
		has[required.Path] = required.Version
	}
	var upgrades []string
	for line := range strings.Lines(floor) {
		name, least, _ := strings.Cut(strings.TrimSpace(line), " ")
		if version := has[name]; version != "" && isOlder(version, least) {
			upgrades = append(upgrades, fmt.Sprintf("%s %s to %s", name, version, least))
		}
	}
	return upgrades, nil
}

// readGoMod returns the zero goMod for a folder outside any module, or a machine without Go.
func readGoMod(ctx context.Context, dir string) (mod goMod, err error) {
	if _, err := exec.LookPath("go"); errors.Is(err, exec.ErrNotFound) {
		return mod, nil
	}
	file, err := runGo(ctx, dir, "env", "GOMOD")
	if err != nil || filepath.Base(file) != "go.mod" {
		return mod, err
	}
	description, err := runGo(ctx, dir, "mod", "edit", "-json", file)
	if err == nil {
		err = json.Unmarshal([]byte(description), &mod)
	}
	return mod, err
}

// isOlder compares two versions of a module, or two of Go. The go lines 1.25 and
// 1.25.0 count as equal, since they give the same language and the same defaults.
func isOlder(a, b string) bool {
	if !strings.HasPrefix(a, "v") {
		return goversion.Compare(goversion.Lang("go"+a), goversion.Lang("go"+b)) < 0
	}
	// A release such as 1.7.0 has the form of a Go version, and follows its pre-releases.
	releaseA, preA, _ := strings.Cut(strings.TrimSuffix(a[1:], "+incompatible"), "-")
	releaseB, preB, _ := strings.Cut(b[1:], "-")
	const last = "~"
	return cmp.Or(goversion.Compare("go"+releaseA, "go"+releaseB), strings.Compare(cmp.Or(preA, last), cmp.Or(preB, last))) < 0
}

// GoCommand returns a server that runs the main package in dir or, if dir holds
// none, the only one of its module. The command runs in the current folder, unless
// that is outside the module.
func GoCommand(ctx context.Context, dir string) (config.Server, error) {
	root, err := runGo(ctx, dir, "env", "GOMOD")
	if err != nil {
		return config.Server{}, err
	}
	root = filepath.Dir(root)
	listing, err := runGo(ctx, root, "list", "-e", "-find", "-f", `{{if eq .Name "main"}}{{.Dir}}{{end}}`, "./...")
	if err != nil {
		return config.Server{}, err
	}
	here, err := filepath.Abs(".")
	if err != nil {
		return config.Server{}, err
	}
	var mains []string
	for main := range strings.Lines(listing) {
		if main = strings.TrimSpace(main); main != "" {
			mains = append(mains, main)
		}
	}
	if own, _ := filepath.Abs(dir); slices.Contains(mains, own) {
		mains = []string{own}
	}
	switch len(mains) {
	case 0:
		return config.Server{}, errors.New("the module has no main package; name the command that starts the server, as in: mcpsnap init -- ./server")
	case 1:
	default:
		for i, main := range mains {
			mains[i] = relative(here, main)
		}
		return config.Server{}, fmt.Errorf("the module has several main packages (%s); name the server's, as in: mcpsnap init %s", text.List(mains, 5), mains[0])
	}
	server := config.Server{Name: filepath.Base(mains[0]), Command: []string{"go", "run", relative(here, mains[0])}}
	if strings.HasPrefix(relative(root, here), "..") {
		server.Dir, server.Command[2] = relative(here, root), relative(root, mains[0])
	}
	return server, nil
}

// relative returns the path to a folder as the go command takes it: with a leading dot.
func relative(from, to string) string {
	path, err := filepath.Rel(from, to)
	switch {
	case err != nil:
		return to
	case path != "." && filepath.IsLocal(path):
		path = "./" + path
	}
	return filepath.ToSlash(path)
}

func runGo(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %s", args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}
