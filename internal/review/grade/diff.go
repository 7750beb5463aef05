package grade

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// Diff returns the changes from one snapshot to another: breaks, then those to
// review, then the safe ones, each in the order of their places. If either is
// a mere tool list, only tools are compared.
func Diff(before, after *contract.Snapshot) []Change {
	before, after = store.Align(before, after)
	changes := toolChanges(before.Tools, after.Tools)
	if before.Origin != contract.ToolList && after.Origin != contract.ToolList {
		changes = slices.Concat(changes, serverChanges(before, after), listChanges(before, after), callChanges(before, after, changes), requestChanges(before, after))
	}
	Sort(changes)
	return changes
}

// Sort puts changes in the order of [Diff].
func Sort(changes []Change) {
	order := []Grade{Breaking, Review, Safe}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(
			cmp.Compare(slices.Index(order, a.Grade), slices.Index(order, b.Grade)),
			cmp.Compare(min(len(a.Reason), 1), min(len(b.Reason), 1)), // findings follow the edits
			strings.Compare(a.Tool, b.Tool), strings.Compare(a.Label, b.Label),
			cmp.Compare(a.In, b.In), strings.Compare(a.Path, b.Path),
			strings.Compare(a.Rule, b.Rule), strings.Compare(a.Message, b.Message),
		)
	})
}

// match pairs the entries of two lists by key. Of those that share a key, the
// ones that are the same pair first, so that order counts for nothing.
func match[T any](before, after []T, key func(T) string, same func(a, b T) bool) (pairs [][2]T, removed, added []T) {
	waiting := make(map[string][]int, len(after))
	for i, entry := range after {
		waiting[key(entry)] = append(waiting[key(entry)], i)
	}
	taken := make([]bool, len(after))
	claim := func(entry T, fits func(i int) bool) bool {
		k := key(entry)
		n := slices.IndexFunc(waiting[k], fits)
		if n >= 0 {
			i := waiting[k][n]
			taken[i], waiting[k] = true, slices.Delete(waiting[k], n, n+1)
			pairs = append(pairs, [2]T{entry, after[i]})
		}
		return n >= 0
	}
	var rest []T
	for _, entry := range before {
		if !claim(entry, func(i int) bool { return same(entry, after[i]) }) {
			rest = append(rest, entry)
		}
	}
	for _, entry := range rest {
		if !claim(entry, func(int) bool { return true }) {
			removed = append(removed, entry)
		}
	}
	for i, entry := range after {
		if !taken[i] {
			added = append(added, entry)
		}
	}
	return pairs, removed, added
}

// prose reports a change to a text. The subject names the text.
func (r Rule) prose(place contract.Place, subject, was, now string) []Change {
	if was == now {
		return nil
	}
	c := r.at(place, subject+" "+verb(was != "", now != ""))
	c.OldText, c.NewText = was, now
	return []Change{c}
}

func verb(was, is bool) string {
	switch {
	case !was:
		return "added"
	case !is:
		return "removed"
	}
	return "changed"
}

// orAbsent returns nil for null and {}, which serializers write for nothing.
func orAbsent(v *jsonv.Value) *jsonv.Value {
	if v.Kind() == jsonv.Null || v.Kind() == jsonv.Object && len(v.Members()) == 0 {
		return nil
	}
	return v
}

// keysOf returns the keys of two objects, each once.
func keysOf(a, b *jsonv.Value) []string {
	var keys []string
	for _, m := range a.Members() {
		keys = append(keys, m.Key)
	}
	for _, m := range b.Members() {
		if a.Get(m.Key) == nil {
			keys = append(keys, m.Key)
		}
	}
	return keys
}
