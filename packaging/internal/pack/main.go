// Pack is the program behind packaging/build. It runs at the root of the checkout.
//
// The same commit and the same release of Go give the same bytes: nothing of the
// machine, the folder or the time of day goes into a package.
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// What the registries show of the packages.
const (
	summary  = "Contract tests and snapshots for MCP servers, in any language"
	homepage = "https://github.com/mcpsnap/mcpsnap"
	readme   = "# mcpsnap\n\n" + summary + ". This package holds the command, and needs no Go.\n\nThe manual is at <" + homepage + ">.\n"
)

// A platform has its names in Go, in Node.js and in wheels.
type platform struct {
	goos, goarch     string
	nodeOS, nodeArch string
	wheelTags        []string
}

// The Linux binaries are static, so they suit glibc and musl alike. Go 1.25 and
// 1.26 need macOS 12.
var platforms = []platform{
	{"linux", "amd64", "linux", "x64", []string{"manylinux2014_x86_64", "manylinux_2_17_x86_64", "musllinux_1_1_x86_64"}},
	{"linux", "arm64", "linux", "arm64", []string{"manylinux2014_aarch64", "manylinux_2_17_aarch64", "musllinux_1_1_aarch64"}},
	{"darwin", "amd64", "darwin", "x64", []string{"macosx_12_0_x86_64"}},
	{"darwin", "arm64", "darwin", "arm64", []string{"macosx_12_0_arm64"}},
	{"windows", "amd64", "win32", "x64", []string{"win_amd64"}},
	{"windows", "arm64", "win32", "arm64", []string{"win_arm64"}},
}

func (p platform) String() string { return p.goos + "/" + p.goarch }

// choose returns the named platforms, or all for no names.
func choose(names []string) ([]platform, error) {
	for _, name := range names {
		if !slices.ContainsFunc(platforms, func(p platform) bool { return p.String() == name }) {
			return nil, fmt.Errorf("there is no package for %q; choose from %v", name, platforms)
		}
	}
	return slices.DeleteFunc(slices.Clone(platforms), func(p platform) bool {
		return len(names) > 0 && !slices.Contains(names, p.String())
	}), nil
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal("packaging/build: ", err)
	}
}

func run(dir string, names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	v, err := checkoutVersion()
	if err != nil {
		return err
	}
	var checksums strings.Builder
	write := func(bundles ...bundle) error {
		for _, b := range bundles {
			data, err := b.bytes()
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, b.name), data, 0o666)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", b.name, err)
			}
			fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(data), b.name)
			fmt.Println(filepath.Join(dir, b.name))
		}
		return nil
	}
	var b *build
	for _, p := range chosen {
		if b, err = compile(p, v); err != nil {
			return fmt.Errorf("%s: %w", p, err)
		}
		if err := write(b.archive(), b.npmPackage(), b.wheel()); err != nil {
			return err
		}
	}
	if err := write(npmLauncher(v, chosen, b.license)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "checksums.txt"), []byte(checksums.String()), 0o666)
}
