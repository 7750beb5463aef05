package main

import (
	"crypto/sha256"
	_ "embed" // the launcher
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
)

func (b *build) archive() bundle {
	extension := ".tar.gz"
	if b.goos == "windows" {
		extension = ".zip"
	}
	return bundle{fmt.Sprintf("mcpsnap_%s_%s_%s%s", b.version.semver, b.goos, b.goarch, extension), []file{b.binary, b.license, b.notices}}
}

// On npm, each platform's binary is a package that says where it runs. The package
// mcpsnap has them all as optional dependencies, so npm installs only the one
// that fits, and nothing needs an install script.

//go:embed launcher.js
var launcher []byte

// A manifest is a package.json.
type manifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	License     string            `json:"license"`
	Repository  map[string]string `json:"repository"`

	Bin                  map[string]string `json:"bin,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`

	OS  []string `json:"os,omitempty"`
	CPU []string `json:"cpu,omitempty"`
	// PreferUnplugged has Yarn keep the binary as a file that can be run.
	PreferUnplugged bool `json:"preferUnplugged,omitempty"`
}

func (p platform) npmName() string { return "@mcpsnap/" + p.nodeOS + "-" + p.nodeArch }

func (b *build) npmPackage() bundle {
	m := manifest{
		Name: b.npmName(), Description: "The binary of mcpsnap for " + b.String(),
		OS: []string{b.nodeOS}, CPU: []string{b.nodeArch}, PreferUnplugged: true,
	}
	return m.tarball(b.version, b.binary, b.license, b.notices)
}

func npmLauncher(v version, platforms []platform, license file) bundle {
	const script = "launcher.js"
	m := manifest{Name: "mcpsnap", Description: summary, Bin: map[string]string{"mcpsnap": script}, OptionalDependencies: map[string]string{}}
	for _, p := range platforms {
		m.OptionalDependencies[p.npmName()] = v.semver
	}
	return m.tarball(v, file{script, launcher, true}, file{name: "README.md", data: []byte(readme)}, license)
}

// tarball returns the package under the name that npm pack would give it.
func (m manifest) tarball(v version, files ...file) bundle {
	m.Version, m.License = v.semver, "MIT"
	m.Repository = map[string]string{"type": "git", "url": "git+" + homepage + ".git"}
	data, _ := json.MarshalIndent(m, "", "  ") // nothing in it can fail
	b := bundle{name: strings.NewReplacer("@", "", "/", "-").Replace(m.Name) + "-" + v.semver + ".tgz"}
	for _, f := range append([]file{{name: "package.json", data: append(data, '\n')}}, files...) {
		b.files = append(b.files, f.in("package"))
	}
	return b
}

// wheel has the binary as its one script, which an installer puts on the PATH as
// it is. So no Python runs between the user and the command.
func (b *build) wheel() bundle {
	stem := "mcpsnap-" + b.version.python
	info := stem + ".dist-info"
	metadata := fmt.Sprintf(`Metadata-Version: 2.4
Name: mcpsnap
Version: %s
Summary: %s
Project-URL: Homepage, %s
License-Expression: MIT
License-File: %s
License-File: %s
Description-Content-Type: text/markdown

%s`, b.version.python, summary, homepage, b.license.name, b.notices.name, readme)
	tags := []byte("Wheel-Version: 1.0\nGenerator: mcpsnap packaging/build\nRoot-Is-Purelib: false\n")
	for _, tag := range b.wheelTags {
		tags = fmt.Appendf(tags, "Tag: py3-none-%s\n", tag)
	}
	files := []file{
		b.binary.in(stem + ".data/scripts"),
		b.license.in(info + "/licenses"),
		b.notices.in(info + "/licenses"),
		{name: info + "/METADATA", data: []byte(metadata)},
		{name: info + "/WHEEL", data: tags},
	}
	record := file{name: info + "/RECORD"}
	for _, f := range files {
		sum := sha256.Sum256(f.data)
		record.data = fmt.Appendf(record.data, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.data))
	}
	record.data = fmt.Appendf(record.data, "%s,,\n", record.name)
	return bundle{stem + "-py3-none-" + strings.Join(b.wheelTags, ".") + ".whl", append(files, record)}
}
