package masking

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

// maxPathDepth is the most steps in the path of a suggestion. All that lies deeper
// shares the path of its ancestor there, as longer ones would take time and memory
// by the square of the depth.
const maxPathDepth = 32

// A location is where in an answer a node is.
type location struct {
	// path is that of a mask for the node, and for its like in lists of data.
	// It is empty for the result or error itself.
	path    string
	parent  string // the path of the enclosing node
	inData  bool
	block   uint64 // tells apart the places that hold data
	item    *node  // the nearest item of a list of data, or nil
	depth   int    // the number of steps
	indexes uint64 // a hash of the indexes on the way
}

// walk visits the nodes of an answer, parents first. JSON in a string stands in
// for the string, so a twin's is visited once more.
func (t *tree) walk(visit func(location, *node)) {
	var walk func(at location, n *node)
	walk = func(at location, n *node) {
		if n.dataRoot || n.inner().dataRoot {
			at = location{path: "$", parent: at.parent, inData: true, block: hashText(at.path)}
		}
		if n.form == jsonText && !n.prose {
			visit(at, n)
		}
		n = n.inner()
		visit(at, n)
		for i, child := range n.children {
			walk(t.step(at, n, i), child)
		}
	}
	for _, body := range t.root.children {
		if body.form == array { // the questions
			walk(location{path: body.key.text()}, body)
		} else {
			walk(location{}, body)
		}
	}
}

// step returns the location of a child of n.
func (t *tree) step(at location, n *node, i int) location {
	if at.depth++; at.depth > maxPathDepth {
		at.indexes = mix(at.indexes, uint64(i))
		return at
	}
	from := at.path
	at.parent = from
	if from == "$" {
		from = ""
	}
	child := n.children[i]
	switch {
	case n.form == array && at.inData:
		at.path, at.item, at.indexes = jsonv.AnyItemPath(from), child, mix(at.indexes, uint64(i))
	case n.form == array:
		at.path = jsonv.ItemPath(from, i)
	case child.key.text() == "$" && from == "":
		at.path = `["$"]`
	case strings.Contains(child.key.text(), "<") && placeholderPattern().MatchString(child.key.text()):
		at.path, at.item = jsonv.AnyFieldPath(from), child
	case at.path == "" && (n.key.text() == "error" || path{{key: child.key.text()}}.inData(t) != nil):
		at.path = jsonv.FieldPath(n.key.text(), child.key.text())
	default:
		at.path = jsonv.FieldPath(from, child.key.text())
	}
	return at
}

// keyCount matches the count that keeps keys apart which are masked alike.
var keyCount = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`> \(\d+\)$`) })

// A hasher hashes nodes. Its fields say which further differences count.
type hasher struct {
	order   bool // that of lists and of lines
	numbers bool // those of placeholders
}

func (h hasher) text(text string) uint64 {
	if !h.numbers && strings.Contains(text, "<") {
		text = placeholderPattern().ReplaceAllString(keyCount().ReplaceAllString(text, ">"), "<$1 $3>")
	}
	return hashText(text)
}

func (h hasher) hash(n *node) uint64 {
	if n == nil {
		return 0
	}
	// A golden shows the JSON in a text block as JSON, and any other as text.
	if n.prose || !h.order {
		n = n.inner()
	}
	sum := uint64(n.raw.Kind())
	for _, entry := range h.entries(n) {
		if h.order && n.form != object {
			sum = mix(sum, entry)
		} else {
			sum += mix(entry, 0)
		}
	}
	return sum
}

// entries returns the hashes of the items, members or lines of n.
func (h hasher) entries(n *node) (hashes []uint64) {
	if n.form != array && n.form != object {
		if strings.Count(n.text(), "\n") >= textform.MaxLines {
			return []uint64{h.text(n.text())}
		}
		for line := range strings.SplitSeq(n.text(), "\n") {
			hashes = append(hashes, h.text(line))
		}
		return hashes
	}
	for _, child := range n.children {
		if n.form == object {
			hashes = append(hashes, mix(h.text(child.key.text()), h.hash(child)))
		} else {
			hashes = append(hashes, h.hash(child))
		}
	}
	return hashes
}

// A tally is the nodes that each of two answers has at one path, and the sum of
// their hashes. A sum takes no notice of order, so two sums differ only if the
// path holds other values in one answer than in the other.
type tally struct {
	location
	nodes [2][]*node
	sums  [2]uint64
}

func (t *tally) differs() bool { return t.sums[0] != t.sums[1] }

// tallyByPath adds up a measure, which is a hash, of the nodes at each path, in each of two answers.
// A node whose measure is 0 is left out. The paths come in order.
func tallyByPath(pair [2]*tree, measure func(location, *node) uint64) (tallies []*tally, byPath map[string]*tally) {
	byPath = map[string]*tally{}
	for side, t := range pair {
		t.walk(func(at location, n *node) {
			sum := measure(at, n)
			if sum == 0 {
				return
			}
			if byPath[at.path] == nil {
				byPath[at.path] = &tally{location: at}
				tallies = append(tallies, byPath[at.path])
			}
			found := byPath[at.path]
			found.nodes[side] = append(found.nodes[side], n)
			found.sums[side] += mix(at.block, sum)
		})
	}
	slices.SortFunc(tallies, func(a, b *tally) int { return cmp.Compare(a.path, b.path) })
	return tallies, byPath
}

// example returns the first two values at the path that differ.
func (t *tally) example() (values [2]string) {
	for i := range min(len(t.nodes[0]), len(t.nodes[1])) {
		if a, b := t.nodes[0][i].raw, t.nodes[1][i].raw; !jsonv.Equal(a, b) {
			return [2]string{brief(a), brief(b)}
		}
	}
	return values
}

func brief(v *jsonv.Value) string { return string(textform.Reveal([]byte(v.Brief()))) }
