package grade

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// A Text is prose that a model will read for the first time.
type Text struct {
	// Path is that of the argument described, and is empty for the thing that was added.
	Path string `json:"path"`
	Text string `json:"text"`
}

// toolTexts returns the description of a tool, and those of its arguments.
func toolTexts(tool *jsonv.Value) []Text {
	texts := textOf("", tool)
	schema.New(tool.Get("inputSchema")).Reach(func(n *schema.Node) bool {
		if n.Get("description") != nil {
			texts = append(texts, textOf(cmp.Or(n.Path(), "(arguments)"), n.Value)...)
		}
		return true
	})
	seen := map[Text]bool{} // the branches of a union repeat each other
	return slices.DeleteFunc(texts, func(t Text) (again bool) {
		again, seen[t] = seen[t], true
		return again
	})
}

// entryTexts is toolTexts for a prompt, one of its arguments, a resource or a template.
func entryTexts(entry *jsonv.Value) []Text {
	texts := textOf("", entry)
	for _, argument := range entry.Get("arguments").Items() {
		texts = append(texts, textOf(argument.Get("name").Text(), argument)...)
	}
	return texts
}

func textOf(path string, v *jsonv.Value) []Text {
	if text := v.Get("description").Text(); strings.TrimSpace(text) != "" {
		return []Text{{path, text}}
	}
	return nil
}

// showNewArguments gives the description of each argument that only tool b has
// to the change that brought it in, which is the nearest one on its path.
func showNewArguments(changes []Change, a, b *jsonv.Value) {
	byPath := map[string]*Change{}
	for i, c := range changes {
		if c.In == contract.InInput && c.OldText == c.NewText && (byPath[c.Path] == nil || c.Rule == argumentAdded.ID) {
			byPath[c.Path] = &changes[i]
		}
	}
	if len(byPath) == 0 {
		return
	}
	known := map[Text]bool{}
	for _, t := range toolTexts(a) {
		known[t] = true
	}
	edited := map[string]bool{}
	for _, c := range changes {
		edited[c.NewText] = true
	}
	for _, t := range toolTexts(b) {
		if t.Path == "" || known[t] || edited[t.Text] {
			continue
		}
		path := t.Path
		for byPath[path] == nil && path != "" {
			path = path[:max(strings.LastIndexAny(path, ".["), 0)]
		}
		if c := byPath[path]; c != nil {
			if c.Path == t.Path {
				t.Path = ""
			}
			c.Texts = append(c.Texts, t)
		}
	}
}

// hintSummary says what a tool's hints tell clients, after the spec's defaults.
func hintSummary(annotations *jsonv.Value) string {
	is := func(h contract.Hint) bool { return annotations.Get(h.Key).BoolOr(h.Default) }
	words := "writes, not destructive"
	switch {
	case is(contract.ReadOnlyHint):
		words = "read-only"
	case annotations.Get(contract.DestructiveHint.Key).IsTrue():
		words = "destructive"
	case is(contract.DestructiveHint):
		words = "destructive by default"
	}
	if is(contract.IdempotentHint) && !is(contract.ReadOnlyHint) {
		words += ", idempotent"
	}
	if is(contract.OpenWorldHint) {
		return words + ", open world"
	}
	return words + ", closed world"
}
