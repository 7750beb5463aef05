package grade

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

func toolName(t contract.Tool) string { return t.Name }

func sameTool(a, b contract.Tool) bool { return bytes.Equal(a.Raw, b.Raw) }

// FormerNames returns the name that each tool is likely to have had, if it was another.
func FormerNames(before, after []contract.Tool) map[string]string {
	_, removed, added := match(before, after, toolName, sameTool)
	former := map[string]string{}
	for was, now := range toolRenames(removed, added) {
		former[now] = was
	}
	return former
}

func toolRenames(removed, added []contract.Tool) map[string]string {
	if len(removed) == 0 {
		return nil
	}
	return renames(toolIdentities(removed), toolIdentities(added))
}

func toolChanges(before, after []contract.Tool) []Change {
	pairs, removed, added := match(before, after, toolName, sameTool)
	var changes []Change
	for _, pair := range pairs {
		if !sameTool(pair[0], pair[1]) {
			changes = append(changes, toolEdits(pair[1].Name, jsonv.Of(pair[0].Raw), jsonv.Of(pair[1].Raw))...)
		}
	}
	// No caller can reach an entry without a name, or a second one with the same.
	has := func(tools []contract.Tool) map[string]bool {
		names := map[string]bool{"": true}
		for _, t := range tools {
			names[t.Name] = true
		}
		return names
	}
	had, kept := has(before), has(after)
	renamed, former := toolRenames(removed, added), map[string]*jsonv.Value{}
	for _, t := range removed {
		rule, message := toolRemoved, "tool removed"+suggestion(renamed[t.Name])
		if kept[t.Name] {
			rule, message = metadataChanged, "nameless or duplicate tool entry removed"
		} else {
			former[renamed[t.Name]] = jsonv.Of(t.Raw)
		}
		changes = append(changes, rule.at(contract.Place{Tool: t.Name}, message))
	}
	for _, t := range added {
		if had[t.Name] {
			changes = append(changes, metadataChanged.at(contract.Place{Tool: t.Name}, "nameless or duplicate tool entry added"))
		} else {
			changes = append(changes, newTool(t.Name, former[t.Name], jsonv.Of(t.Raw))...)
		}
	}
	return changes
}

// newTool shows a tool that was added: whole, or by how it differs from the
// former one, if it is likely to be that under a new name.
func newTool(name string, former, tool *jsonv.Value) []Change {
	c := toolAdded.at(contract.Place{Tool: name}, "tool added ("+hintSummary(tool.Get("annotations"))+")")
	if former == nil {
		c.Texts = toolTexts(tool)
		return []Change{c}
	}
	was := former.Get("name").Text()
	// Python's mcp titles each schema after its tool, as in "get_logsArguments".
	edits := slices.DeleteFunc(toolEdits(name, former, tool), func(edit Change) bool {
		return edit.Rule == titleChanged.ID && edit.OldText != "" && strings.Replace(edit.OldText, was, name, 1) == edit.NewText
	})
	return acrossRename(c, was, edits)
}

func toolIdentities(tools []contract.Tool) []identity {
	all := make([]identity, len(tools))
	for i, t := range tools {
		v := jsonv.Of(t.Raw)
		all[i] = identity{name: t.Name, prose: v.Get("description").Text()}
		if input := v.Get("inputSchema"); len(input.Get("properties").Members()) > 0 {
			all[i].build = fmt.Sprint(slices.Sorted(slices.Values(keysOf(input.Get("properties"), nil))))
		}
	}
	return all
}

// toolEdits compares two versions of one tool.
func toolEdits(name string, a, b *jsonv.Value) []Change {
	place := contract.Place{Tool: name}
	changes := slices.Concat(
		descriptionChanged.prose(contract.Place{Tool: name, In: contract.InDescription, Pointer: "/description"},
			"description", a.Get("description").Text(), b.Get("description").Text()),
		titleChanges(name, a, b),
		hintChanges(name, a.Get("annotations"), b.Get("annotations")),
		taskChanges(name, a, b),
		fieldChanges(place, "", withoutTaskSupport(a), withoutTaskSupport(b), "name", "description", "title", "annotations", "inputSchema", "outputSchema"),
	)
	for _, part := range check.SchemaParts() {
		changes = append(changes, schemaChanges(name, part, a.Get(part.Key), b.Get(part.Key))...)
	}
	showNewArguments(changes, a, b)
	return changes
}

// taskChanges compares the ways to call a tool: plainly, as a task, or both.
func taskChanges(name string, a, b *jsonv.Value) []Change {
	support := func(tool *jsonv.Value) string {
		return cmp.Or(tool.Get("execution").Get("taskSupport").Text(), "forbidden")
	}
	was, now := support(a), support(b)
	place := contract.Place{Tool: name, Path: "execution.taskSupport", Pointer: "/execution/taskSupport"}
	message := fmt.Sprintf("taskSupport changed from %q to %q", was, now)
	switch now {
	case was:
		return nil
	case "required":
		return []Change{taskSupportNarrowed.at(place, message+", so a plain call is refused")}
	case "forbidden":
		return []Change{taskSupportNarrowed.at(place, message+", so a call as a task is refused")}
	}
	return []Change{metadataChanged.at(place, message)}
}

func withoutTaskSupport(tool *jsonv.Value) *jsonv.Value {
	if execution := tool.Get("execution"); execution.Get("taskSupport").Kind() == jsonv.String {
		return tool.With("execution", execution.With("taskSupport", nil))
	}
	return tool
}

// titleChanges compares the titles that clients show. Newer ones prefer the
// tool's own, and older ones know only that of its annotations.
func titleChanges(name string, a, b *jsonv.Value) []Change {
	own := func(tool *jsonv.Value) string { return tool.Get("title").Text() }
	annotated := func(tool *jsonv.Value) string { return tool.Get("annotations").Get("title").Text() }
	place := contract.Place{Tool: name, In: contract.InAnnotations, Path: "title", Pointer: "/annotations/title"}
	was, now := cmp.Or(own(a), annotated(a)), cmp.Or(own(b), annotated(b))
	if was == now {
		was, now = cmp.Or(annotated(a), own(a)), cmp.Or(annotated(b), own(b))
	} else if own(a) != own(b) {
		place.In, place.Pointer = "", "/title"
	}
	return titleChanged.prose(place, "title", was, now)
}

// hintChanges compares the annotations of a tool, after the spec's defaults.
func hintChanges(name string, a, b *jsonv.Value) []Change {
	value := func(annotations *jsonv.Value, h contract.Hint) bool { return annotations.Get(h.Key).BoolOr(h.Default) }
	place := contract.Place{Tool: name, In: contract.InAnnotations, Pointer: "/annotations"}
	readOnly := value(a, contract.ReadOnlyHint) || value(b, contract.ReadOnlyHint)
	judged := []string{"title"}
	var changes []Change
	for _, h := range contract.Hints() {
		judged = append(judged, h.Key)
		moot := readOnly && (h == contract.DestructiveHint || h == contract.IdempotentHint)
		now := value(b, h)
		if moot || value(a, h) == now {
			continue
		}
		rule, at := hintSafer, place
		if now == h.Default {
			rule = hintRiskier
		}
		at.Path, at.Pointer = h.Key, jsonv.Pointer(place.Pointer, h.Key)
		message := fmt.Sprintf("%s changed from %s to %s", h.Key, hintWords(a, h), hintWords(b, h))
		if h == contract.ReadOnlyHint && !now && value(b, contract.DestructiveHint) {
			message += ", and the tool is destructive"
		}
		changes = append(changes, rule.at(at, message))
	}
	return append(changes, fieldChanges(place, "annotation ", a, b, judged...)...)
}

func hintWords(annotations *jsonv.Value, h contract.Hint) string {
	if v := annotations.Get(h.Key); v.Kind() == jsonv.Bool {
		return v.String()
	}
	return fmt.Sprintf("%t (the default)", h.Default)
}
