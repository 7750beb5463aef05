package report

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
)

// A document is the report of one command.
type document struct {
	pages []page
	// total is the verdict on all the pages, unless there is just one.
	total []span
	// verdictFirst is set for a review, which is read from the top. A check is
	// read from the bottom of a terminal.
	verdictFirst bool
}

// A page is the part of a report that is about one server.
type page struct {
	name string
	// servers are named in its place, on the page for what several have in common.
	servers []string
	// home is the file and line to blame for an item that has none.
	home contract.Place
	// failed says that an item fails, be it shown here or on the page in common.
	failed     bool
	breaksFile string
	skipped    bool
	// checks are those that pass unless an item says otherwise.
	checks []string
	items  []*item
	// outcome counts what was found, and remarks give the figures behind it.
	outcome, remarks string
	// After the items come the newly accepted findings, the appendix, and how costs moved.
	accepted []string
	total    shift
	shifts   []costShift
	appendix []entry
}

func failing(items []*item) bool {
	return slices.ContainsFunc(items, func(it *item) bool { return it.fails })
}

func mark(failed bool) span {
	if failed {
		return span{failMark, "FAIL"}
	}
	return span{passMark, "ok"}
}

// verdict is the page in one line.
func (p page) verdict() []span { return p.titled(join("; ", p.outcome, p.remarks)) }

// titled puts the page's mark and name before text.
func (p page) titled(text string) []span {
	spans := []span{mark(p.failed), words(" "), {name, p.name}}
	if p.servers != nil {
		spans = slices.Concat(spans[:2], []span{words("in common to ")}, nameList(p.servers, fewPlaces))
	}
	if p.skipped && !p.failed {
		spans[0] = words("skipped")
	}
	if (p.name != "" || p.servers != nil) && text != "" {
		text = ": " + text
	}
	return append(spans, words(text))
}

// entries returns what people read of the page, in order.
func (p page) entries() []entry {
	entries := fold(p.items)
	if paste := pasteBlocks(p.items); paste != nil { // then the page is a diff, whose entries start with the breaks
		breaks, lines := 0, 0
		for ; breaks < len(entries) && entries[breaks].level == levelBreaking; breaks++ {
			lines += entries[breaks].size
		}
		entries = slices.Insert(entries, breaks, fixedEntry(levelPaste, lines, paste...))
	}
	return slices.Concat(entries, acceptedEntries(p.accepted), p.appendix, tokenEntries(p.total, p.shifts))
}

// sumUp sets the document's total, which counts once what several pages have,
// and ends in the given remarks.
func (d document) sumUp(remarks ...string) document {
	var items []*item
	failed, skipped := 0, 0
	counted := map[identity]int{} // by which page
	for i, p := range d.pages {
		for _, it := range p.items {
			id := it.identity()
			if by, seen := counted[id]; !seen || by == i {
				counted[id], items = i, append(items, it)
			}
		}
		if d.pages[i].failed = failing(p.items); d.pages[i].failed {
			failed++
		} else if p.skipped {
			skipped++
		}
	}
	servers := count(len(d.pages), "server")
	if failed > 0 {
		servers = thousands(failed) + " of " + servers
	}
	if len(d.pages) > 1 {
		summary := join("; ", append([]string{numbered(skipped, "skipped"), tallyChanges(items), tallyFindings(items)}, remarks...)...)
		d.total = []span{mark(failed > 0), words(" " + join(": ", servers, summary))}
	}
	return d
}

func tally(items []*item) (n [levels]int) {
	for _, it := range items {
		n[it.level]++
	}
	return n
}

// some returns text unless n is zero.
func some(n int, text string) string {
	if n == 0 {
		return ""
	}
	return text
}

// numbered is count for words that have no plural, and is empty for none.
func numbered(n int, what string) string { return some(n, thousands(n)+" "+what) }

func tallyChanges(items []*item) string {
	n := tally(items)
	return join(", ", numbered(n[levelBreaking], "breaking"), numbered(n[levelAcknowledged], "acknowledged"),
		numbered(n[levelReview], "to review"), numbered(n[levelSafe], "safe"))
}

func tallyFindings(items []*item) string {
	n := tally(items)
	return join(", ", some(n[levelError], count(n[levelError], "error")), some(n[levelWarning], count(n[levelWarning], "warning")))
}
