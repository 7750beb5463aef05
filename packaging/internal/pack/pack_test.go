package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"
)

func TestVersions(t *testing.T) {
	const commit = "0123456789abcdef"
	for _, c := range []struct {
		tag     string
		changed bool
		want    version
	}{
		{"v1.2.3", false, version{"1.2.3", "1.2.3"}},
		{"v1.2.3-rc.1", false, version{"1.2.3-rc.1", "1.2.3rc1"}},
		{"v1.2.3-beta.10", false, version{"1.2.3-beta.10", "1.2.3b10"}},
		{"", false, version{"0.0.0-dev.g0123456789ab", "0.0.0.dev0+g0123456789ab"}},
		{"v1.2.3", true, version{"0.0.0-dev.g0123456789ab.dirty", "0.0.0.dev0+g0123456789ab.dirty"}},
		{"v1.2.3-next", false, version{}},
	} {
		if got, err := versionOf(c.tag, commit, c.changed); got != c.want || (err != nil) != (c.want == version{}) {
			t.Errorf("%q: got %v and %v, want %v", c.tag, got, err, c.want)
		}
	}
}

func TestChoose(t *testing.T) {
	all, _ := choose(nil)
	one, _ := choose([]string{"windows/arm64", "windows/arm64"})
	_, err := choose([]string{"linux/386"})
	if len(all) != 6 || len(one) != 1 || err == nil || !strings.Contains(err.Error(), "choose from [linux/amd64 ") {
		t.Errorf("got %v, %v and %v", all, one, err)
	}
}

func TestZipEntries(t *testing.T) {
	data, err := bundle{"a.whl", []file{{"bin/a", []byte("text"), true}}}.bytes()
	if err != nil {
		t.Fatal(err)
	}
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	const hasDataDescriptor = 0x8
	text, err := fs.ReadFile(r, "bin/a")
	if f := r.File[0]; string(text) != "text" || f.Mode() != 0o755 || !f.Modified.Equal(modified) || f.Flags&hasDataDescriptor != 0 {
		t.Errorf("got %q, %v and %+v", text, err, f.FileHeader)
	}
}
