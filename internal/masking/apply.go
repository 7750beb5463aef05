package masking

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A Call is the answers to one sample call, and the masks for them.
type Call struct {
	First *jsonv.Value
	Again *jsonv.Value // nil if the call was not repeated
	Masks []*Matcher
}

// Apply replaces the answers of the calls by masked ones. A repeat is numbered
// as if it had come instead of the first answer, and changes no other answer.
func Apply(calls []Call) { newMasker().apply(calls) }

func (m *masker) apply(calls []Call) {
	firsts, repeats := make([]*tree, len(calls)), make([]*tree, len(calls))
	for i, call := range calls {
		firsts[i], repeats[i] = newTree(call.First), newTree(call.Again)
		for _, mask := range call.Masks {
			if len(mask.path) == 1 && mask.path.inData(firsts[i]) != nil {
				m.inData[mask] = true
			}
		}
	}
	for i, t := range firsts {
		m.find(t, calls[i].Masks, &m.quotes)
	}
	for i, t := range repeats {
		m.find(t, calls[i].Masks, &t.quotes)
	}
	for _, t := range slices.Concat(firsts, repeats) {
		t.root.eachLeaf(func(n *node) { m.split(n, t) })
	}
	numbers := newNumbering(m.counts, firsts)
	for i, first := range firsts {
		if calls[i].Again == nil {
			calls[i].First = numbers.number(first)
			continue
		}
		// Later answers can decide the order of a first answer, but not of a repeat.
		// So the two are compared as they would be without those.
		again := numbers.try(repeats[i])
		same := jsonv.Equal(again, numbers.try(first))
		if calls[i].First = numbers.number(first); same {
			again = calls[i].First
		}
		calls[i].Again = again
	}
}

// A masker knows the masked values of all calls.
type masker struct {
	symbols map[string]*symbol
	counts  map[string]int // the last number of each name
	quotes  quotes
	// inData marks the masks of one key that some call has in its data. These
	// never mean the member of a result: "content" is then a note's content.
	inData map[*Matcher]bool
}

func newMasker() *masker {
	return &masker{symbols: map[string]*symbol{}, counts: map[string]int{}, inData: map[*Matcher]bool{}}
}

// find marks what the masks match in t, and records in shared the values that
// other text may quote.
func (m *masker) find(t *tree, masks []*Matcher, shared *quotes) {
	// Every path is followed before any value is hidden.
	picked := make([][]*node, len(masks))
	for i, mask := range masks {
		if mask.find != nil {
			t.root.eachLeaf(func(n *node) { m.search(n, mask, shared) })
		} else {
			picked[i] = m.pick(t, mask)
		}
	}
	for i, mask := range masks {
		for _, n := range picked[i] {
			switch {
			case mask.unordered:
				mask.Used = m.markUnordered(n, masks, shared) || mask.Used
			case n.parts == nil:
				m.replace(n, mask, t, shared)
				fallthrough
			default:
				mask.Used = true
			}
		}
	}
}

// pick returns the nodes of t that a mask's path means.
func (m *masker) pick(t *tree, mask *Matcher) []*node {
	follow := func(p path) []*node {
		if found := p.inData(t); found != nil || m.inData[mask] {
			return found
		}
		return p.inEnvelope(t)
	}
	found, last := follow(mask.path), len(mask.path)-1
	// Where the items have nothing to sort, an unordered notes[] means notes.
	if mask.unordered && last >= 0 && mask.path[last].kind == anyChild && !slices.ContainsFunc(found, (*node).sortable) {
		return follow(mask.path[:last])
	}
	return found
}

// markUnordered marks n as unordered. A string is split into lines by this, and they
// are searched anew.
func (m *masker) markUnordered(n *node, masks []*Matcher, shared *quotes) bool {
	whole := n.form == leaf
	ok := n.markUnordered()
	for _, mask := range masks {
		if ok && whole && mask.find != nil {
			n.eachLeaf(func(line *node) { m.search(line, mask, shared) })
		}
	}
	return ok
}

// search notes where a pattern matches a string, or the whole of a number.
func (m *masker) search(n *node, mask *Matcher, shared *quotes) {
	kind := n.raw.Kind()
	if n.protocol || kind != jsonv.String && kind != jsonv.Number {
		return
	}
	text := n.text()
	for _, at := range mask.find(text) {
		value := text[at[0]:at[1]]
		if kind == jsonv.Number && value != text {
			return
		}
		p := m.placeholder(value, mask)
		if p.symbol != nil && isDistinctID(value) {
			shared.add(value, p)
		}
		if kind == jsonv.Number {
			p.typ = kind.String()
		} else if p.symbol == nil {
			p.typ = timeForm(value)
		}
		n.spans, mask.Used = append(n.spans, span{at[0], at[1], p}), true
	}
}

// The fewest bytes of a masked value that is looked for in other text.
const (
	minQuotedID    = 4  // an id with a digit
	minQuotedWord  = 6  // any other string
	minQuotedToken = 10 // a number that is no id; also, any word in the prose of other calls
)

func isDistinctID(value string) bool {
	return len(value) >= minQuotedWord || len(value) >= minQuotedID && strings.ContainsAny(value, "0123456789")
}

// replace masks a value that a path has picked.
func (m *masker) replace(n *node, mask *Matcher, t *tree, shared *quotes) {
	kind := n.raw.Kind()
	if kind != jsonv.String && kind != jsonv.Number || n.text() == "" {
		n.replace(plain(plainName).as(typeFor(n.raw)))
		return
	}
	value := n.text()
	p := m.placeholder(value, mask)
	if isTimestamp(value) {
		p = plain(timestampPreset).as(timeForm(value))
	}
	switch {
	case n.prose: // the same words in another block are that block's own
	case p.symbol != nil && isDistinctID(value), isTimestamp(value),
		len(value) >= minQuotedToken && !strings.Contains(value, " "):
		shared.add(value, p)
	case kind == jsonv.String && len(value) >= minQuotedWord:
		t.quotes.add(value, p)
	}
	n.replace(p.as(typeFor(n.raw)))
}

func (m *masker) placeholder(value string, mask *Matcher) part {
	name := mask.name
	if isUUID(value) {
		name, value = uuidPreset, strings.ToLower(value)
	} else if !mask.numbered {
		return plain(name)
	}
	if m.symbols[value] == nil {
		m.symbols[value] = &symbol{name: name}
	}
	return part{symbol: m.symbols[value]}
}

// split turns a leaf into parts: its matches, its quotes and the text between.
func (m *masker) split(n *node, t *tree) {
	if n.raw.Kind() == jsonv.String && !n.protocol {
		if n.parts != nil {
			// Under whatever key, an id that is known keeps its number.
			if p := m.quotes.parts[n.text()]; p.symbol != nil {
				n.parts[0] = p
			}
			return
		}
		n.spans = t.quotes.find(m.quotes.find(n.spans, n), n)
	}
	if n.parts != nil || n.spans == nil {
		return
	}
	// Of spans that overlap, the first wins, then the longest, then the numbered.
	slices.SortStableFunc(n.spans, func(a, b span) int {
		return cmp.Or(a.start-b.start, b.end-a.end, b.part.precedence()-a.part.precedence())
	})
	text, done := n.text(), 0
	for _, s := range n.spans {
		if s.start >= done {
			n.parts = append(n.parts, part{text: text[done:s.start]}, s.part)
			done = s.end
		}
	}
	n.parts = append(n.parts, part{text: text[done:]})
}
