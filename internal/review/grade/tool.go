package grade

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

func toolChanges(before, after []contract.Tool) []Change {
	name := func(t contract.Tool) string { return t.Name }
	same := func(a, b contract.Tool) bool { return bytes.Equal(a.Raw, b.Raw) }
	pairs, removed, added := match(before, after, name, same)

	var changes []Change
	for _, pair := range pairs {
		if !same(pair[0], pair[1]) {
			changes = append(changes, toolEdits(pair[1].Name, jsonv.Of(pair[0].Raw), jsonv.Of(pair[1].Raw))...)
		}
	}
	var renamed map[string]string
	if len(removed) > 0 {
		renamed = renames(toolIdentities(removed), toolIdentities(added))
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
	for _, t := range removed {
		rule, message := toolRemoved, "tool removed"+suggestion(renamed[t.Name])
		if kept[t.Name] {
			rule, message = metadataChanged, "nameless or duplicate tool entry removed"
		}
		changes = append(changes, rule.at(contract.Place{Tool: t.Name}, message))
	}
	for _, t := range added {
		rule, message := toolAdded, "tool added"
		if had[t.Name] {
			rule, message = metadataChanged, "nameless or duplicate tool entry added"
		}
		changes = append(changes, rule.at(contract.Place{Tool: t.Name}, message))
	}
	return changes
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
		fieldChanges(place, "", withoutDefaults(a), withoutDefaults(b), "name", "description", "title", "annotations", "inputSchema", "outputSchema"),
	)
	for _, part := range check.SchemaParts() {
		changes = append(changes, schemaChanges(name, part, a.Get(part.Key), b.Get(part.Key))...)
	}
	return changes
}

// withoutDefaults drops what an SDK spells out though the spec assumes it.
func withoutDefaults(tool *jsonv.Value) *jsonv.Value {
	if execution := tool.Get("execution"); execution.Get("taskSupport").Text() == "forbidden" {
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
