package capture

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestListsThatEndWell(t *testing.T) {
	file := tempFile(t, `{"tools":[{"name":"a"},{"name":"b"},{"name":"c"}],"prompts":[],
		"resources":[{"name":"n","uri":"x:1"},{"name":"n","uri":"x:2"}],"resourceTemplates":[{"uriTemplate":"x:{n}"}]}`)
	for flags, want := range map[string]string{
		"":                               "a b c, 2 resources, 1 templates",
		"-page 1":                        "a b c, 2 resources, 1 templates",
		"-page 2 -fault notify":          "a b c, 2 resources, 1 templates",
		"-page 1 -fault empty-cursor":    "a b c, 2 resources, 1 templates",
		"-fault end-empty":               "a b c, 2 resources, 1 templates",
		"-page 2 -fault end-empty":       "a b c, 2 resources, 1 templates",
		"-page 2 -fault end-empty-error": "a b c, 2 resources, 1 templates",
		"-fault no-templates":            "a b c, 2 resources, 0 templates",
	} {
		t.Run(flags, func(t *testing.T) {
			overEach(t, append(strings.Fields(flags), "-file", file), func(t *testing.T, target Target) {
				s := snapshot(t, target, Options{})
				equal(t, fmt.Sprintf("%s, %d resources, %d templates", names(s.Tools), len(s.Resources), len(s.Templates)), want)
			})
		})
	}
}

func TestListsThatFail(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string]string{
		"-page 1 -fault page-error":              "tools/list, page 2: the server answered with error -32603: the database is down",
		"-page 1 -fault page-error,empty-cursor": "tools/list, page 2: the server answered with error -32603",
		"-fault template-error":                  "resources/templates/list: the server answered with error -32603",
		"-fault no-prompts":                      "prompts/list: the server answered with error -32601",
		"-fault repeat-cursor":                   `tools/list, page 2: the server repeats the cursor "again"`,
		"-fault deep":                            "JSON nested past the limit of 512 levels",
		"-fault endless":                         "a message past the limit of 64 MiB",
	} {
		t.Run(flags, func(t *testing.T) {
			overEach(t, strings.Fields(flags), func(t *testing.T, target Target) { fails(t, target, Options{}, want) })
		})
	}
	// These are counted above the transports, and take long to reach.
	for fault, want := range map[string]string{
		"many-tools":     "past the limit of 100000 entries",
		"endless-notify": "past the limit of 100000 messages without an answer",
		"endless-pages":  "page 10000: the server sent a list past the limit of 10000 pages",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			fails(t, fakeCommand("-fault", fault), Options{}, want)
		})
	}
	t.Run("hang", func(t *testing.T) {
		s := open(t, fakeCommand("-fault", "hang-list"), Options{})
		s.opts.Timeout = 20 * time.Millisecond
		_, err := s.List(t.Context())
		equal(t, fmt.Sprint(err), "tools/list: no answer within the timeout of 20ms")
	})
}

func TestLimitsSpanPages(t *testing.T) {
	tools := func(n int) []part { return []part{{key: "tools", raw: []byte("[]"), parts: make([]part, n)}} }
	for want, page := range map[error]result{
		errListSize: {part: part{raw: make([]byte, maxBytes/2+1), parts: tools(0)}},
		errValues:   {part: part{parts: tools(0)}, values: MaxValues/2 + 1},
		errEntries:  {part: part{parts: tools(MaxEntries/2 + 1)}},
	} {
		l := &listing{kind: toolList}
		_, first := l.add(page)
		_, second := l.add(page)
		equal(t, fmt.Sprint(first, second), fmt.Sprint(nil, want))
	}
}

func TestShapeOfAPage(t *testing.T) {
	serving := func(capabilities, page string) Target {
		return scripted(map[string]string{
			"server/discover": `"result":{}`,
			"initialize":      `"error":null,"result":{"protocolVersion":"2025-06-18","capabilities":` + capabilities + `}`,
			"tools/list":      `"result":` + page,
		})
	}
	equal(t, snapshot(t, serving(`{"tools":{}}`, `{"tools":null, "nextCursor":null}`), Options{}).Tools, nil)
	equal(t, snapshot(t, serving(`{"tools":null}`, `{"tools":[{"name":"undeclared"}]}`), Options{}).Tools, nil)
	for _, page := range []string{`{}`, `null`, `{"tools":{}}`, `{"Tools":[]}`} {
		fails(t, serving(`{"tools":{}}`, page), Options{}, `tools/list: the result has no "tools" array: `+page)
	}
}
