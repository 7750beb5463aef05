package report

import (
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"
)

// text renders the document for a terminal or a log.
func (d document) text(colored bool) string {
	verdict := func(spans []span) string { return renderText([]block{line(paragraph, 0, spans...)}, colored) }
	var parts []string
	quiet := false // whether the last part is a run of verdicts with nothing more to say
	for _, p := range d.pages {
		body := entriesText(p.entries(), colored)
		switch {
		case body == "" && quiet:
			parts = append(parts, verdict(p.verdict()))
		case d.verdictFirst || len(d.pages) > 1:
			parts = append(parts, "\n", join("\n", verdict(p.verdict()), body))
		default:
			parts = append(parts, "\n", join("\n", body, verdict(p.verdict())))
		}
		quiet = body == ""
	}
	all := strings.TrimPrefix(strings.Join(parts, ""), "\n")
	switch {
	case d.total == nil:
		return all
	case d.verdictFirst:
		return join("\n", verdict(d.total), all)
	}
	return join("\n", all, verdict(d.total))
}

// entriesText sets entries apart by blank lines, but for one-liners of a kind.
func entriesText(entries []entry, colored bool) string {
	var b strings.Builder
	wasShort := false
	for i, e := range entries {
		limit := allPlaces // a review must show every change
		if e.level == levelError || e.level == levelWarning {
			limit = fewPlaces
		}
		blocks := e.layout(limit)
		short := len(blocks) == 1
		if i > 0 && (!short || !wasShort || e.level != entries[i-1].level) {
			b.WriteByte('\n')
		}
		b.WriteString(renderText(blocks, colored))
		wasShort = short
	}
	return b.String()
}

// renderText writes blocks as lines. Colour is only ever added: the words and
// marks are the same without it.
func renderText(blocks []block, colored bool) string {
	var b strings.Builder
	for i, bl := range blocks {
		indent := strings.Repeat("    ", bl.depth)
		switch bl.kind {
		case heading:
			b.WriteString(paint(colored, spansText(bl.spans, false), color.Bold) + "\n")
		case verbatim:
			if bl.depth == 0 && i > 0 {
				indent = "    "
			}
			b.WriteString(verbatimText(bl.spans[0].text, indent, colored))
		case table:
			b.WriteString(tableText(bl.rows, indent, colored))
		case bullet:
			b.WriteString(indent + "- " + spansText(bl.spans, colored) + "\n")
		default:
			b.WriteString(indent + spansText(bl.spans, colored) + "\n")
		}
	}
	return defuse(b.String())
}

func verbatimText(text, indent string, colored bool) string {
	var b strings.Builder
	for l := range strings.SplitSeq(Plain(text), "\n") {
		switch {
		case l == "":
		case l[0] == '-':
			l = indent + paint(colored, l, color.FgRed)
		case l[0] == '+':
			l = indent + paint(colored, l, color.FgGreen)
		default:
			l = indent + l
		}
		b.WriteString(l + "\n")
	}
	return b.String()
}

// tableText aligns all columns but the last. That is the place for a server's
// names, which can be of any width.
func tableText(rows [][]span, indent string, colored bool) string {
	widths := make([]int, len(rows[0])-1)
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i].text))
		}
	}
	var b strings.Builder
	for n, row := range rows {
		var cells []string
		for i, cell := range row {
			text := spanText(cell, colored)
			if i < len(widths) {
				padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell.text))
				if cell.style == number {
					text = padding + text
				} else {
					text += padding
				}
			}
			cells = append(cells, text)
		}
		b.WriteString(indent + paint(colored && n == 0, strings.TrimRight(strings.Join(cells, "  "), " "), color.Faint) + "\n")
	}
	return b.String()
}

func spansText(spans []span, colored bool) string {
	var b strings.Builder
	for _, s := range spans {
		b.WriteString(spanText(s, colored))
	}
	return b.String()
}

// textStyles has the marks around each style, and its colours.
var textStyles = [...]struct {
	open, close string
	colors      []color.Attribute
}{
	strong:      {colors: []color.Attribute{color.Bold}},
	name:        {colors: []color.Attribute{color.Bold}},
	literal:     {colors: []color.Attribute{color.FgCyan}},
	ruleID:      {"[", "]", []color.Attribute{color.Faint}},
	bar:         {colors: []color.Attribute{color.FgCyan}},
	removed:     {"[-", "-]", []color.Attribute{color.FgRed}},
	added:       {"{+", "+}", []color.Attribute{color.FgGreen}},
	passMark:    {colors: []color.Attribute{color.Bold, color.FgGreen}},
	failMark:    {colors: []color.Attribute{color.Bold, color.FgRed}},
	redLabel:    {"", ": ", []color.Attribute{color.Bold, color.FgRed}},
	yellowLabel: {"", ": ", []color.Attribute{color.Bold, color.FgYellow}},
	greenLabel:  {"", ": ", []color.Attribute{color.Bold, color.FgGreen}},
}

func spanText(s span, colored bool) string {
	look := textStyles[s.style]
	return paint(colored, look.open+oneLine(s.text)+look.close, look.colors...)
}

func paint(colored bool, text string, colors ...color.Attribute) string {
	if !colored || len(colors) == 0 || text == "" {
		return text
	}
	c := color.New(colors...)
	c.EnableColor()
	return c.Sprint(text)
}
