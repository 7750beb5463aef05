package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const command = "./cmd/mcpsnap"

// A build is the command for one platform, with the licences that go with it.
type build struct {
	platform
	version                  version
	binary, license, notices file
}

func compile(p platform, v version) (*build, error) {
	tmp, err := os.MkdirTemp("", "mcpsnap-build-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(tmp) //nolint:errcheck // the system clears it in the end
	b := &build{
		platform: p, version: v,
		binary: file{name: "mcpsnap", executable: true}, license: file{name: "LICENSE"}, notices: file{name: "THIRD_PARTY_LICENSES"},
	}
	if p.goos == "windows" {
		b.binary.name += ".exe"
	}
	// These override whatever the user has set that would change the binary.
	env := []string{"GOOS=" + p.goos, "GOARCH=" + p.goarch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-trimpath -buildvcs=false"}
	path := filepath.Join(tmp, b.binary.name)
	if _, err := output(env, "go", "build", "-ldflags=-s -w -X main.release=v"+v.semver, "-o", path, command); err != nil {
		return nil, err
	}
	if b.binary.data, err = os.ReadFile(path); err != nil {
		return nil, err
	}
	if b.license.data, err = os.ReadFile(b.license.name); err != nil {
		return nil, err
	}
	b.notices.data, err = linkedLicenses(env)
	return b, err
}

// linkedLicenses returns the licences of Go and of each module in the binary.
func linkedLicenses(env []string) (text []byte, err error) {
	goroot, err := output(env, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	listed, err := output(env, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", command)
	if err != nil {
		return nil, err
	}
	isLicense := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`).MatchString
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq("Go "+goroot+"\n"+listed, "\n"))) {
		module, dir, _ := strings.Cut(line, " ")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !isLicense(e.Name()) })
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", module, dir)
		}
		for _, entry := range entries {
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "==== %s: %s\n\n%s\n", module, entry.Name(), data)
		}
	}
	return text, nil
}

// output runs a program with further variables, and returns what it prints.
func output(env []string, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", name, args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
