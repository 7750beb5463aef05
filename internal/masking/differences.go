package masking

import "slices"

// Each function here compares two answers, and suggests masks of one kind.
// [Adviser.Differences] tries them in turn.

func (t *tally) suggest(mask Mask) Suggestion {
	return Suggestion{Mask: mask, Paths: []string{t.path}, Values: t.example()}
}

// reordered finds the lists, and the texts of several lines, that have the same
// entries in another order.
func (h hasher) reordered(pair [2]*tree) (found []Suggestion) {
	owners := map[*node]uint64{}
	count := func(ordered bool) ([]*tally, map[string]*tally) {
		return tallyByPath(pair, func(at location, n *node) uint64 {
			if n.form == object || n.form == jsonText || at.depth > maxPathDepth {
				return 0
			}
			entries := h.entries(n)
			if len(entries) < 2 {
				return 0
			}
			if !ordered {
				slices.Sort(entries)
			}
			// A list is compared with the one in the same item, wherever that is.
			if _, known := owners[at.item]; !known {
				owners[at.item] = h.hash(at.item)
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
			found = append(found, t.suggest(Mask{Unordered: t.path}))
		}
	}
	return found
}

// anyLists finds all lists: if entries that differ only in their ids come in
// another order, it shows elsewhere, in the numbers of the ids.
func anyLists(pair [2]*tree) (found []Suggestion) {
	tallies, _ := tallyByPath(pair, func(_ location, n *node) uint64 {
		if n.form == array && len(n.children) > 1 {
			return 1
		}
		return 0
	})
	for _, t := range tallies {
		found = append(found, t.suggest(Mask{Unordered: t.path}))
	}
	return found
}

// changedPresets finds UUIDs and timestamps that differ, in values and in keys.
func changedPresets(pair [2]*tree) []Suggestion { return presets(pair, (*tally).differs) }

// anyPresets finds them all: the same times may belong to other ids on each run.
func anyPresets(pair [2]*tree) []Suggestion { return presets(pair, func(*tally) bool { return true }) }

func presets(pair [2]*tree, wanted func(*tally) bool) (found []Suggestion) {
	for _, preset := range []string{uuidPreset, timestampPreset} {
		matcher, _ := Compile(Mask{Preset: preset})
		tallies, _ := tallyByPath(pair, func(_ location, n *node) (sum uint64) {
			for _, text := range n.texts() {
				for _, at := range matcher.find(text) {
					sum += mix(hashText(text[at[0]:at[1]]), 0)
				}
			}
			return sum
		})
		for _, t := range tallies {
			if wanted(t) {
				found = merge(found, t.suggest(Mask{Preset: preset}))
			}
		}
	}
	return found
}

// texts returns the text that n itself has: that of a scalar, or an object's keys.
func (n *node) texts() (texts []string) {
	if n.form == leaf && !n.protocol {
		return []string{n.text()}
	}
	for _, child := range n.children {
		if n.form == object {
			texts = append(texts, child.key.text())
		}
	}
	return texts
}

// shallowHash is the hash of a scalar, an object's keys or a list's length.
func shallowHash(h hasher, n *node) uint64 {
	switch n.form {
	case array:
		return mix(uint64(len(n.children)), 1)
	case object:
		sum := uint64(1)
		for _, key := range n.texts() {
			sum += mix(h.text(key), 0)
		}
		return sum
	}
	return h.hash(n)
}

// changedData finds the paths, outside prose, whose values differ in any order.
func changedData(pair [2]*tree) []Suggestion {
	return changed(pair, func(_ location, n *node) uint64 {
		if n.prose || n.form == jsonText {
			return 1
		}
		return shallowHash(hasher{}, n)
	})
}

// changedAnywhere finds the paths whose values differ, item by item.
func changedAnywhere(pair [2]*tree) []Suggestion {
	return changed(pair, func(at location, n *node) uint64 { return mix(at.indexes, shallowHash(hasher{order: true}, n)) })
}

// changed suggests a mask for each outermost path at which a measure differs.
func changed(pair [2]*tree, measure func(location, *node) uint64) (found []Suggestion) {
	tallies, byPath := tallyByPath(pair, measure)
	for _, t := range tallies {
		outermost := t.differs()
		for above := t; outermost && above.parent != ""; {
			above = byPath[above.parent]
			outermost = !above.differs()
		}
		switch {
		case outermost && t.parent != "" && t.changesType():
			// A placeholder would show the change, so only a mask further out helps.
			s := t.suggest(Mask{Path: t.parent})
			s.NewType = true
			found = merge(found, s)
		case outermost:
			found = merge(found, t.suggest(Mask{Path: t.path}))
		}
	}
	return found
}

// changesType reports whether the values at a path would have other types in
// their placeholders in one answer than in the other.
func (t *tally) changesType() bool {
	var types [2][]string
	for side, nodes := range t.nodes {
		for _, n := range nodes {
			types[side] = append(types[side], typeFor(n.raw))
		}
		slices.Sort(types[side])
	}
	return !slices.Equal(types[0], types[1])
}
