package report

import "slices"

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
	// home is the file to blame for an item that has none.
	home       string
	breaksFile string
	skipped    bool
	// checks are those that pass unless an item says otherwise.
	checks []string
	items  []*item
	// outcome counts what was found, and remarks give the figures behind it.
	outcome, remarks string
	// appendix follows the items.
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
	spans := []span{mark(failing(p.items)), words(" "), {name, p.name}}
	if p.skipped && !failing(p.items) {
		spans[0] = words("skipped")
	}
	if p.name != "" && text != "" {
		text = ": " + text
	}
	return append(spans, words(text))
}

// entries returns what people read of the page, in order.
func (p page) entries() []entry {
	entries := fold(p.items)
	var paste []string
	for _, same := range groupBy(p.items, func(it *item) string { return it.paste }) {
		if same[0].paste != "" {
			paste = append(paste, same[0].paste)
		}
	}
	if len(paste) > 0 { // then the page is a diff, whose entries start with the breaks
		breaks := 0
		for breaks < len(entries) && entries[breaks].level == levelBreaking {
			breaks++
		}
		entries = slices.Insert(entries, breaks, fixedEntry(levelPaste, len(paste), pasteBlocks(p.breaksFile, paste...)...))
	}
	return append(entries, p.appendix...)
}

// sumUp sets the document's total, which ends in the given remarks.
func (d document) sumUp(remarks ...string) document {
	var items []*item
	failed, skipped := 0, 0
	for _, p := range d.pages {
		items = append(items, p.items...)
		if failing(p.items) {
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
