package mcpsnap_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// captured returns what the pattern's group matches, wherever it does.
func captured(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// prose returns a page without its fenced blocks.
func prose(t *testing.T, page string) string {
	t.Helper()
	return regexp.MustCompile("(?ms)^```.*?^```").ReplaceAllString(read(t, page), "")
}

// anchors returns those that GitHub gives the headings of a page.
func anchors(t *testing.T, page string) []string {
	t.Helper()
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	headings := captured(`(?m)^#+ (.*)`, prose(t, page))
	for i, heading := range headings {
		headings[i] = strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	}
	return headings
}

func TestLinksResolve(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	anchorsOf := map[string][]string{}
	for _, page := range append(pages, "README.md", "CHANGELOG.md") {
		// A link with a colon has a scheme, and leads out of the project.
		for _, link := range captured(`\]\(([^:)]+)\)`, regexp.MustCompile("`[^`\n]*`").ReplaceAllString(prose(t, page), "")) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", page, link, err)
			} else if anchor != "" {
				if anchorsOf[target] == nil {
					anchorsOf[target] = anchors(t, target)
				}
				if !slices.Contains(anchorsOf[target], anchor) {
					t.Errorf("%s links to %s, which is no heading", page, link)
				}
			}
		}
	}
}

func TestTheReferenceHasEverySetting(t *testing.T) {
	var schema struct {
		Definitions map[string]struct{ Properties map[string]json.RawMessage }
	}
	if err := json.Unmarshal([]byte(read(t, "internal/config/mcpsnap.schema.json")), &schema); err != nil {
		t.Fatal(err)
	}
	names := map[string][]string{}
	for _, of := range []string{"server", "call"} {
		for key := range schema.Definitions[of].Properties {
			names["key"] = append(names["key"], key)
		}
	}
	// A flag without a description is another spelling of a command.
	for _, name := range captured(`(?m)^\tset\.\w+\((?:&[\w.]+, )?"([\w-]+)", .*(?:[^"]|[^"]")\)$`, read(t, "cmd/mcpsnap/flags.go")) {
		names["flag"] = append(names["flag"], "-"+name)
	}
	for _, file := range goList(t, "-f", `{{join .GoFiles " "}}`, "./mcptest")[0] {
		names["option"] = append(names["option"], captured(`(?m)^func ([A-Z]\w*).*\) (?:\w*Option|Target|\*StandIn) \{`, read(t, "mcptest/"+file))...)
	}
	rows := strings.Join(captured(`(?m)^\|(.*)`, read(t, "docs/reference.md")), "\n")
	listed := captured("`([\\w-]+)[`:]", rows)
	for _, kind := range []string{"key", "flag", "option"} {
		if len(names[kind]) < 20 {
			t.Errorf("the test finds too few of the kind %s: %v", kind, names[kind])
		}
		for _, name := range names[kind] {
			if !slices.Contains(listed, name) {
				t.Errorf("no table of docs/reference.md has the %s %s", kind, name)
			}
		}
	}
}
