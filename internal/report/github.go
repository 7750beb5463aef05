package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A placed item is one with the page that it is from.
type placed struct {
	*item
	page *page
}

// ranked returns the items of all pages, those that fail first, since GitHub
// shows only so many.
func (d document) ranked() []placed {
	var failed, others []placed
	for i := range d.pages {
		for _, it := range d.pages[i].items {
			if it.fails {
				failed = append(failed, placed{it, &d.pages[i]})
			} else {
				others = append(others, placed{it, &d.pages[i]})
			}
		}
	}
	return slices.Concat(failed, others)
}

// github renders the document as GitHub Actions workflow commands: an
// annotation for each distinct item, then the verdicts as plain lines.
func (d document) github() string {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var b strings.Builder
	for _, it := range d.forPeople().ranked() {
		var file, lineNumber string
		if it.File != "" {
			file = "file=" + property.Replace(oneLine(it.File))
			lineNumber = some(it.Line, fmt.Sprint("line=", it.Line))
		}
		title := join(": ", cmp.Or(join(", ", it.servers...), join(", ", it.page.servers...), it.page.name), levelWords[it.level].label.text)
		if it.rule.ID != "" {
			title += " [" + it.rule.ID + "]"
		}
		properties := defuse(join(",", file, lineNumber, "title="+property.Replace(oneLine(title))))
		fmt.Fprintf(&b, "::%s %s::%s\n", it.alarm("error", "warning", "notice"), properties, data.Replace(it.story()))
	}
	var verdicts []block
	for _, p := range d.pages {
		verdicts = append(verdicts, line(paragraph, 0, p.verdict()...))
	}
	if d.total != nil {
		verdicts = append(verdicts, line(paragraph, 0, d.total...))
	}
	return b.String() + renderText(verdicts, false)
}
