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

// A site is where in an answer a node is.
type site struct {
	// path is that of a mask for the node, and for its like in lists of data.
	// It is empty for the result or error itself.
	path   string
	parent string // the path of the enclosing node
	inData bool
	block  uint64 // tells apart the places that hold data
	item   *node  // the nearest item of a list of data, or nil
	depth  int
	spot   uint64 // a hash of the indexes on the way
}

// walk visits the nodes of an answer, parents first. JSON in a string stands in
// for the string, so a twin's is visited once more.
func (t *tree) walk(visit func(site, *node)) {
	var walk func(at site, n *node)
	walk = func(at site, n *node) {
		if n.dataRoot || n.inner().dataRoot {
			at = site{path: "$", parent: at.parent, inData: true, block: hashText(at.path)}
		}
		if n.form == held && !n.prose {
			visit(at, n)
		}
		n = n.inner()
		visit(at, n)
		for i, kid := range n.kids {
			walk(t.step(at, n, i), kid)
		}
	}
	for _, body := range t.root.kids {
		if body.form == array { // the questions
			walk(site{path: body.key.text()}, body)
		} else {
			walk(site{}, body)
		}
	}
}

// step returns the site of a kid of n.
func (t *tree) step(at site, n *node, i int) site {
	if at.depth++; at.depth > maxPathDepth {
		at.spot = mix(at.spot, uint64(i))
		return at
	}
	from := at.path
	if at.parent = from; from == "$" {
		from = ""
	}
	kid := n.kids[i]
	switch {
	case n.form == array && at.inData:
		at.path, at.item, at.spot = jsonv.AnyItemPath(from), kid, mix(at.spot, uint64(i))
	case n.form == array:
		at.path = jsonv.ItemPath(from, i)
	case kid.key.text() == "$" && from == "":
		at.path = `["$"]`
	case strings.Contains(kid.key.text(), "<") && placeholderPattern().MatchString(kid.key.text()):
		at.path, at.item = jsonv.AnyFieldPath(from), kid
	case at.path == "" && (n.key.text() == "error" || path{{key: kid.key.text()}}.inData(t) != nil):
		at.path = jsonv.FieldPath(n.key.text(), kid.key.text())
	default:
		at.path = jsonv.FieldPath(from, kid.key.text())
	}
	return at
}

// keyCount matches the count that keeps keys apart which are masked alike.
var keyCount = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`> \(\d+\)$`) })

// A lens decides which differences a fingerprint sees.
type lens struct {
	order   bool // that of lists and of lines
	numbers bool // those of placeholders
}

func (l lens) text(text string) uint64 {
	if !l.numbers && strings.Contains(text, "<") {
		text = placeholderPattern().ReplaceAllString(keyCount().ReplaceAllString(text, ">"), "<$1 $3>")
	}
	return hashText(text)
}

// print returns the fingerprint of n.
func (l lens) print(n *node) uint64 {
	if n == nil {
		return 0
	}
	// A golden shows the JSON in a text block as JSON, and any other as text.
	if n.prose || !l.order {
		n = n.inner()
	}
	sum := uint64(n.raw.Kind())
	for _, entry := range l.entries(n) {
		if l.order && n.form != object {
			sum = mix(sum, entry)
		} else {
			sum += mix(entry, 0)
		}
	}
	return sum
}

// entries returns the fingerprints of the items, members or lines of n.
func (l lens) entries(n *node) (prints []uint64) {
	if n.form != array && n.form != object {
		if strings.Count(n.text(), "\n") >= textform.MaxLines {
			return []uint64{l.text(n.text())}
		}
		for line := range strings.SplitSeq(n.text(), "\n") {
			prints = append(prints, l.text(line))
		}
		return prints
	}
	for _, kid := range n.kids {
		if n.form == object {
			prints = append(prints, mix(l.text(kid.key.text()), l.print(kid)))
		} else {
			prints = append(prints, l.print(kid))
		}
	}
	return prints
}

// A tally is the nodes that two answers have at one path.
type tally struct {
	site
	nodes [2][]*node
	sums  [2]uint64
}

func (t *tally) differs() bool { return t.sums[0] != t.sums[1] }

// census adds up a measure of the nodes at each path, in each of two answers.
// A node whose measure is 0 is left out. The paths come in order.
func census(pair [2]*tree, measure func(site, *node) uint64) (tallies []*tally, byPath map[string]*tally) {
	byPath = map[string]*tally{}
	for side, t := range pair {
		t.walk(func(at site, n *node) {
			sum := measure(at, n)
			if sum == 0 {
				return
			}
			if byPath[at.path] == nil {
				byPath[at.path] = &tally{site: at}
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
