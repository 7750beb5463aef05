package masking

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A Suggestion is a mask that an answer needs.
type Suggestion struct {
	// Mask is zero if no mask would help.
	Mask  Mask
	Paths []string
	// Values shows what was at the first path, in the answer and in its repeat.
	Values [2]string
	// NewType says that the values differ in type, so that Mask is for what holds them.
	NewType bool
}

// maxSuggestions is the most masks of one kind that are worth pasting.
const maxSuggestions = 40

// An Adviser finds the masks that the answers of one run still need. It is shown
// them in order, as they are with the masks that they have.
type Adviser struct {
	given   map[string]bool // the times and UUIDs that the user wrote, which stay put
	earlier map[string]bool // the placeholders in the answers so far
}

// NewAdviser returns an Adviser for calls that have the given arguments.
func NewAdviser(arguments []string) *Adviser {
	a := &Adviser{given: map[string]bool{}, earlier: map[string]bool{}}
	for _, text := range arguments {
		epochs, dates := epochPattern().FindAllStringIndex(text, -1), datePattern().FindAllStringIndex(text, -1)
		for _, at := range slices.Concat(findUUIDs(text), findTimestamps(text), epochs, dates) {
			a.given[text[at[0]:at[1]]] = true
		}
	}
	return a
}

// Done notes that an answer has been dealt with, so that its ids keep their numbers.
func (a *Adviser) Done(answer *jsonv.Value) {
	for _, match := range placeholders(answer) {
		a.earlier[Untyped(match[0])] = true
	}
}

// placeholders returns the text, name, number and type of each numbered placeholder.
func placeholders(answers ...*jsonv.Value) (numbered [][]string) {
	search := func(text string) {
		if strings.Contains(text, "<") {
			numbered = append(numbered, placeholderPattern().FindAllStringSubmatch(text, -1)...)
		}
	}
	jsonv.NewArray(answers...).Walk(func(_ []string, v *jsonv.Value) {
		search(v.Text())
		for _, m := range v.Members() {
			search(m.Key)
		}
	})
	return slices.DeleteFunc(numbered, func(match []string) bool { return match[2] == "" })
}

// Differences returns masks that together make two answers equal, and the first
// answer with them applied. Each kind of mask is tried on what the kinds before
// it have left, from those that hide least to those that hide most.
func (a *Adviser) Differences(first, again *jsonv.Value) (found []Suggestion, masked *jsonv.Value) {
	first, again = withoutTwins(first, again)
	t := trial{first, again, placeholders(first, again), a.earlier}
	pair := [2]*tree{newTree(first), newTree(again)}
	// No mask should hide that a call fails on some runs.
	if shallowHash(hasher{}, pair[0].root) != shallowHash(hasher{}, pair[1].root) ||
		shallowHash(hasher{}, pair[0].root.children[0]) != shallowHash(hasher{}, pair[1].root.children[0]) {
		return t.noMaskHelps(), first
	}
	for _, round := range []func([2]*tree) []Suggestion{
		hasher{numbers: true}.reordered, hasher{}.reordered, changedPresets, changedData,
		hasher{}.reordered, changedWords, hasher{}.reordered, changedAnywhere, anyLists, anyPresets,
	} {
		more := round(pair)
		if len(more) == 0 || len(more) > maxSuggestions {
			continue
		}
		found = merge(found, more...)
		if pair = t.apply(found); equal(pair) {
			return t.prune(found), pair[0].root.raw
		}
	}
	return t.wholeMembers(), first
}

// withoutTwins empties each text block that repeats structuredContent in both
// answers. It needs no mask of its own, and would double the work of each trial.
func withoutTwins(first, again *jsonv.Value) (*jsonv.Value, *jsonv.Value) {
	var visit func(a, b *node)
	visit = func(a, b *node) {
		if a.form == twin && b.form == twin {
			a.replace(part{})
			b.replace(part{})
		}
		for i := range min(len(a.children), len(b.children)) {
			visit(a.children[i], b.children[i])
		}
	}
	a, b := newTree(first).root, newTree(again).root
	visit(a, b)
	return a.value(), b.value()
}

// A trial is two masked answers on which to try further masks.
type trial struct {
	first, again *jsonv.Value
	placeholders [][]string
	earlier      map[string]bool
}

// apply returns the answers as they would be with the suggested masks too. Their
// placeholders become ids again, since new masks may number them otherwise.
func (t trial) apply(suggestions []Suggestion) [2]*tree {
	m := newMasker()
	for _, match := range t.placeholders {
		id := Untyped(match[0])
		if m.symbols[id] == nil {
			s := &symbol{name: match[1]}
			if t.earlier[id] {
				s.number, _ = strconv.Atoi(match[2])
				m.counts[s.name] = max(m.counts[s.name], s.number)
			}
			m.symbols[id] = s
		}
		m.symbols[match[0]] = m.symbols[id]
		m.quotes.add(match[0], part{symbol: m.symbols[id], typ: match[3]})
	}
	calls := []Call{{First: t.first, Again: t.again}}
	for _, s := range suggestions {
		if mask, err := Compile(s.Mask); err == nil {
			calls[0].Masks = append(calls[0].Masks, mask)
		}
	}
	m.apply(calls)
	return [2]*tree{newTree(calls[0].First), newTree(calls[0].Again)}
}

func equal(pair [2]*tree) bool {
	h := hasher{order: true, numbers: true}
	return h.hash(pair[0].root) == h.hash(pair[1].root)
}

// merge adds suggestions, and joins the paths of those for one mask.
func merge(found []Suggestion, more ...Suggestion) []Suggestion {
	for _, s := range more {
		i := slices.IndexFunc(found, func(old Suggestion) bool { return old.Mask == s.Mask })
		if i < 0 {
			found = append(found, s)
		} else if len(found[i].Paths) < maxSuggestions && !slices.Contains(found[i].Paths, s.Paths[0]) {
			found[i].Paths = append(found[i].Paths, s.Paths...)
		}
	}
	return found
}

// prune drops the suggestions that later, coarser ones have made needless.
func (t trial) prune(found []Suggestion) []Suggestion {
	for i := len(found) - 1; i >= 0 && len(found) > 1; i-- {
		if rest := slices.Delete(slices.Clone(found), i, i+1); equal(t.apply(rest)) {
			found = rest
		}
	}
	return found
}

// wholeMembers is the last resort: it masks each member of the result or error
// that differs.
func (t trial) wholeMembers() (found []Suggestion) {
	body := t.first.Members()[0]
	for _, m := range body.Value.Members() {
		if other := t.again.Get(body.Key).Get(m.Key); !jsonv.Equal(m.Value, other) {
			at := jsonv.FieldPath(body.Key, m.Key)
			found = append(found, Suggestion{Mask: Mask{Path: at}, Paths: []string{at}, Values: [2]string{brief(m.Value), brief(other)}})
		}
	}
	if found == nil || len(found) > maxSuggestions || !equal(t.apply(found)) {
		return t.noMaskHelps()
	}
	return t.prune(found)
}

func (t trial) noMaskHelps() []Suggestion {
	return []Suggestion{{Values: [2]string{brief(t.first), brief(t.again)}}}
}
