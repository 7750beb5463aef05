package masking

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

// A symbol is one id, wherever it occurs.
type symbol struct {
	name   string
	number int // 0 until it is first met
}

func (s *symbol) label() string { return "<" + s.name + "-" + strconv.Itoa(s.number) + ">" }

// kind spells a symbol without its number.
func (s *symbol) kind() string { return "<" + s.name + ">" }

// rank spells a symbol to sort by number, after all others if it has none yet.
func (s *symbol) rank() string { return fmt.Sprintf("<%s-%010d>", s.name, uint32(s.number-1)) }

// A part is a piece of a masked value: a symbol, or else plain text.
type part struct {
	text   string
	symbol *symbol
	typ    string // what the placeholder says of the type of its value
}

func (p part) as(typ string) part {
	p.typ = typ
	return p
}

// plain returns a placeholder without a number.
func plain(name string) part { return part{text: "<" + name + ">"} }

// precedence is 1 for a symbol and 0 for plain text. Where two masks match the same
// text, the symbol wins, as it also shows which values are equal.
func (p part) precedence() int {
	if p.symbol != nil {
		return 1
	}
	return 0
}

// finalText returns the text of parts as the golden has it.
func finalText(parts []part) string {
	var b strings.Builder
	for _, p := range parts {
		text := p.text
		if p.symbol != nil {
			text = p.symbol.label()
		}
		if p.typ != "" {
			text = strings.TrimSuffix(text, ">") + typeMark + p.typ + ">"
		}
		b.WriteString(text)
	}
	return b.String()
}

// sortText returns the text by which parts are sorted, which has no types.
func sortText(parts []part, how func(*symbol) string) string {
	var b strings.Builder
	for _, p := range parts {
		b.WriteString(p.text)
		if p.symbol != nil {
			b.WriteString(how(p.symbol))
		}
	}
	return b.String()
}

// describe spells n in a way that does not depend on the order of what has none.
func (n *node) describe(how func(*symbol) string) string {
	if n.parts != nil {
		return strconv.Quote(sortText(n.parts, how))
	} else if n.form == leaf {
		return n.raw.String()
	}
	children := make([]string, len(n.children))
	for i, child := range n.children {
		children[i] = n.describeChild(child, how)
	}
	if n.unordered || n.form == object {
		slices.Sort(children)
	}
	brackets := [...]string{array: "[]", object: "{}", lines: "()", jsonText: "<>", twin: "<>"}[n.form]
	return brackets[:1] + strings.Join(children, ",") + brackets[1:]
}

func (n *node) describeChild(child *node, how func(*symbol) string) string {
	if n.form == object {
		return child.key.describe(how) + ":" + child.describe(how)
	}
	return child.describe(how)
}

// A numbering gives symbols their numbers, in the order in which a reader meets
// them once everything that has no order of its own is sorted.
type numbering struct {
	counts map[string]int // by name
	recent []*symbol      // those that the current answer has numbered
	// Entries that look alike are told apart by how their ids are used
	// elsewhere: in the current answer, and then in all.
	local, global *colouring
	// Types come last, so that they change no order that format 1 has recorded.
	typed *colouring
}

func newNumbering(counts map[string]int, answers []*tree) *numbering {
	return &numbering{counts: counts, global: &colouring{trees: answers}, typed: &colouring{trees: answers, types: true}}
}

// number sorts and numbers the next answer, and returns it.
func (nb *numbering) number(t *tree) *jsonv.Value {
	nb.recent, nb.local = nil, &colouring{trees: []*tree{t}}
	nb.visit(t.root)
	return t.root.value()
}

// try is number for an answer taken alone. The numbers that it gives out are taken back.
func (nb *numbering) try(t *tree) *jsonv.Value {
	trial := newNumbering(nb.counts, []*tree{t})
	trial.global = &colouring{}
	v := trial.number(t)
	for _, s := range trial.recent {
		s.number = 0
		nb.counts[s.name]--
	}
	return v
}

func (nb *numbering) visit(n *node) {
	for _, p := range n.parts {
		if s := p.symbol; s != nil && s.number == 0 {
			nb.counts[s.name]++
			s.number, nb.recent = nb.counts[s.name], append(nb.recent, s)
			nb.local.numbered(s)
			nb.global.numbered(s)
			nb.typed.numbered(s)
		}
	}
	switch {
	case n.form == twin:
		return
	case n.unordered || n.hasMaskedKey():
		nb.visitSorted(n)
		return
	case n.form == object:
		slices.SortFunc(n.children, func(a, b *node) int { return strings.Compare(keyRank(a), keyRank(b)) })
	}
	for _, child := range n.children {
		nb.visit(child)
	}
}

// keyRank puts structuredContent first, so that it does not matter whether the
// text that follows repeats it.
func keyRank(member *node) string {
	if key := member.key.raw.Text(); key != textform.StructuredKey {
		return key + "\x00"
	}
	return ""
}

// visitSorted sorts the children of n as it visits them. Of two that look the same,
// either may come first, but that choice can tell the rest apart.
func (nb *numbering) visitSorted(n *node) {
	type entry struct {
		child       *node
		shape, rank string
	}
	entries := make([]entry, len(n.children))
	for i, child := range n.children {
		entries[i] = entry{child: child, shape: n.describeChild(child, (*symbol).kind)}
	}
	sort := func(entries []entry) {
		for i, e := range entries {
			entries[i].rank = n.describeChild(e.child, (*symbol).rank)
		}
		slices.SortFunc(entries, func(a, b entry) int {
			if order := cmp.Or(strings.Compare(a.shape, b.shape), strings.Compare(a.rank, b.rank)); order != 0 {
				return order
			}
			colourings := []*colouring{nb.local, nb.global, nb.typed}
			if a.rank == a.shape { // they have no ids
				colourings = colourings[2:]
			}
			for _, c := range colourings {
				if order := cmp.Compare(c.of(a.child), c.of(b.child)); order != 0 {
					return order
				}
			}
			return 0
		})
	}
	sort(entries)
	for i := range entries {
		e, rest := entries[i], entries[i+1:]
		if n.form == object {
			nb.visit(e.child.key)
		}
		nb.visit(e.child)
		// The numbers just given out may tell the remaining entries apart.
		budget := nb.typed
		if nb.local.outdated() || nb.global.outdated() {
			budget = nb.local
		}
		if budget == nb.local || budget.outdated() {
			alike, _ := slices.BinarySearchFunc(rest, e.shape+"\x00", func(e entry, next string) int { return strings.Compare(e.shape, next) })
			if alike > 1 && budget.spend(alike*entryCost) {
				sort(rest[:alike])
			}
		}
	}
	for i, e := range entries {
		n.children[i] = e.child
	}
}
