package masking

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

// A Suggestion is a mask that an answer needs.
type Suggestion struct {
	// Spec is zero if no mask would help.
	Spec  Spec
	Paths []string
	// Values shows what was at the first path, in the answer and in its repeat.
	Values [2]string
}

// maxSuggestions is the most masks of one kind that are worth pasting.
const maxSuggestions = 40

// Suggest returns masks that together make two answers equal, and the first
// answer with them applied. Each kind of mask is tried on what the kinds before
// it have left, from those that hide least to those that hide most.
func Suggest(first, again *jsonv.Value) (found []Suggestion, masked *jsonv.Value) {
	pair := apply(first, again, nil)
	if outline(lens{}, pair[0].root) != outline(lens{}, pair[1].root) ||
		outline(lens{}, pair[0].root.kids[0]) != outline(lens{}, pair[1].root.kids[0]) {
		return []Suggestion{{Values: [2]string{brief(first), brief(again)}}}, first
	}
	for _, round := range []func([2]*tree) []Suggestion{
		lens{numbers: true}.reordered, lens{}.reordered, presets, changedData,
		lens{}.reordered, changedWords, lens{}.reordered, changedAnywhere,
	} {
		more := round(pair)
		if len(more) == 0 || len(more) > maxSuggestions {
			continue
		}
		found = merge(found, more...)
		if pair = apply(first, again, found); equal(pair) {
			return prune(first, again, found), pair[0].root.raw
		}
	}
	return wholeMembers(first, again), first
}

// apply returns two answers with the suggested masks in place.
func apply(first, again *jsonv.Value, suggestions []Suggestion) [2]*tree {
	calls := []Call{{First: first, Again: again}}
	for _, s := range suggestions {
		if mask, err := Compile(s.Spec); err == nil {
			calls[0].Masks = append(calls[0].Masks, mask)
		}
	}
	Apply(calls)
	return [2]*tree{newTree(calls[0].First), newTree(calls[0].Again)}
}

// equal passes over the numbers of placeholders, which new masks will change.
func equal(pair [2]*tree) bool {
	l := lens{order: true}
	return l.print(pair[0].root) == l.print(pair[1].root)
}

// merge adds suggestions, and joins the paths of those for one mask.
func merge(found []Suggestion, more ...Suggestion) []Suggestion {
	for _, s := range more {
		i := slices.IndexFunc(found, func(old Suggestion) bool { return old.Spec == s.Spec })
		if i < 0 {
			found = append(found, s)
		} else if len(found[i].Paths) < maxSuggestions && !slices.Contains(found[i].Paths, s.Paths[0]) {
			found[i].Paths = append(found[i].Paths, s.Paths...)
		}
	}
	return found
}

// prune drops the suggestions that later, coarser ones have made needless.
func prune(first, again *jsonv.Value, found []Suggestion) []Suggestion {
	for i := len(found) - 2; i >= 0; i-- {
		// Order can matter to the numbers alone, which equal does not see.
		rest := slices.Delete(slices.Clone(found), i, i+1)
		pair, exact := apply(first, again, rest), lens{order: true, numbers: found[i].Spec.Unordered != ""}
		if exact.print(pair[0].root) == exact.print(pair[1].root) {
			found = rest
		}
	}
	return found
}

func (t *tally) suggest(spec Spec) Suggestion {
	return Suggestion{Spec: spec, Paths: []string{t.path}, Values: t.example()}
}

// reordered finds the lists, and the texts of several lines, that have the same
// entries in another order.
func (l lens) reordered(pair [2]*tree) (found []Suggestion) {
	owners := map[*node]uint64{}
	count := func(ordered bool) ([]*tally, map[string]*tally) {
		return census(pair, func(at site, n *node) uint64 {
			if n.form == object || n.form == held {
				return 0
			}
			entries := l.entries(n)
			if len(entries) < 2 {
				return 0
			}
			if !ordered {
				slices.Sort(entries)
			}
			// A list is compared with the one in the same item, wherever that is.
			if _, known := owners[at.item]; !known {
				owners[at.item] = l.print(at.item)
			}
			sum := owners[at.item]
			for _, entry := range entries {
				sum = mix(sum, entry)
			}
			return sum
		})
	}
	tallies, _ := count(true)
	_, unordered := count(false)
	for _, t := range tallies {
		if t.differs() && !unordered[t.path].differs() {
			found = append(found, t.suggest(Spec{Unordered: t.path}))
		}
	}
	return found
}

// presets finds UUIDs and timestamps that differ, in values and in keys.
func presets(pair [2]*tree) (found []Suggestion) {
	for _, preset := range []string{uuidPreset, timestampPreset} {
		mask, _ := Compile(Spec{Preset: preset})
		tallies, _ := census(pair, func(_ site, n *node) (sum uint64) {
			for _, text := range n.texts() {
				for _, at := range mask.find(text) {
					sum += mix(hashText(text[at[0]:at[1]]), 0)
				}
			}
			return sum
		})
		for _, t := range tallies {
			if t.differs() {
				found = merge(found, t.suggest(Spec{Preset: preset}))
			}
		}
	}
	return found
}

// texts returns the text that n itself has: that of a scalar, or an object's keys.
func (n *node) texts() (texts []string) {
	if n.form == leaf && !n.fixed {
		return []string{n.text()}
	}
	for _, kid := range n.kids {
		if n.form == object {
			texts = append(texts, kid.key.text())
		}
	}
	return texts
}

// outline is the fingerprint of a scalar, an object's keys or a list's length.
func outline(l lens, n *node) uint64 {
	switch n.form {
	case array:
		return mix(uint64(len(n.kids)), 1)
	case object:
		sum := uint64(1)
		for _, key := range n.texts() {
			sum += mix(l.text(key), 0)
		}
		return sum
	}
	return l.print(n)
}

// changedData finds the paths, outside prose, whose values differ in any order.
func changedData(pair [2]*tree) []Suggestion {
	return changed(pair, func(_ site, n *node) uint64 {
		if n.prose || n.form == held {
			return 1
		}
		return outline(lens{}, n)
	})
}

// changedAnywhere finds the paths whose values differ, item by item.
func changedAnywhere(pair [2]*tree) []Suggestion {
	return changed(pair, func(at site, n *node) uint64 { return mix(at.spot, outline(lens{order: true}, n)) })
}

// changed suggests a mask for each outermost path at which a measure differs.
func changed(pair [2]*tree, measure func(site, *node) uint64) (found []Suggestion) {
	tallies, byPath := census(pair, measure)
	for _, t := range tallies {
		outermost := t.differs()
		for above := t; outermost && above.parent != ""; {
			above = byPath[above.parent]
			outermost = !above.differs()
		}
		if outermost {
			found = append(found, t.suggest(Spec{Path: t.path}))
		}
	}
	return found
}

// wholeMembers is the last resort: it masks each member of the result or error
// that differs.
func wholeMembers(first, again *jsonv.Value) (found []Suggestion) {
	body := first.Members()[0]
	for _, m := range body.Value.Members() {
		if other := again.Get(body.Key).Get(m.Key); !jsonv.Equal(m.Value, other) {
			at := jsonv.FieldPath(body.Key, m.Key)
			found = append(found, Suggestion{Spec{Path: at}, []string{at}, [2]string{brief(m.Value), brief(other)}})
		}
	}
	if found == nil || !equal(apply(first, again, found)) {
		return []Suggestion{{Values: [2]string{brief(first), brief(again)}}}
	}
	return found
}
