package main

import (
	"fmt"
	"regexp"
	"strings"
)

// A version is spelt in one way for Go and npm, and in another for Python.
type version struct{ semver, python string }

// checkoutVersion returns the version that the commit is tagged with. Any other
// commit, and a tree with changes, is version 0.0.0 with the commit's hash.
func checkoutVersion() (version, error) {
	commit, err := output(nil, "git", "rev-parse", "HEAD")
	if err != nil {
		return version{}, fmt.Errorf("the version comes from git, so build in a clone: %w", err)
	}
	changes, err := output(nil, "git", "status", "--porcelain", "--untracked-files=no")
	if err != nil {
		return version{}, err
	}
	newCode, err := output(nil, "git", "ls-files", "--others", "--exclude-standard", "*.go")
	if err != nil {
		return version{}, err
	}
	// A release comes before its candidates, which may be on the same commit.
	tags, err := output(nil, "git", "-c", "versionsort.suffix=-", "tag", "--points-at", "HEAD", "--sort=-version:refname", "--list", "v[0-9]*")
	if err != nil {
		return version{}, err
	}
	tag, _, _ := strings.Cut(tags, "\n")
	return versionOf(tag, commit, changes+newCode != "")
}

func versionOf(tag, commit string, changed bool) (version, error) {
	if tag == "" || changed {
		id := fmt.Sprintf("g%.12s", commit)
		if changed {
			id += ".dirty"
		}
		return version{"0.0.0-dev." + id, "0.0.0.dev0+" + id}, nil
	}
	match := regexp.MustCompile(`^v(\d+\.\d+\.\d+)(?:-(alpha|beta|rc)\.(\d+))?$`).FindStringSubmatch(tag)
	if match == nil {
		return version{}, fmt.Errorf("the tag %s has no spelling as a Python version; use the form v1.2.3 or v1.2.3-rc.1", tag)
	}
	stage := map[string]string{"alpha": "a", "beta": "b", "rc": "rc"}[match[2]]
	return version{tag[1:], match[1] + stage + match[3]}, nil
}
