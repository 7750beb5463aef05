package report

import (
	"regexp"
	"strings"
	"sync"
)

// renderMarkdown writes blocks as GitHub Flavored Markdown, each followed by
// a blank line unless the next is a bullet of the same list.
func renderMarkdown(blocks []block) string {
	var b strings.Builder
	for i, bl := range blocks {
		indent := strings.Repeat("  ", bl.depth)
		switch bl.kind {
		case gap:
			continue
		case heading:
			b.WriteString(strings.Repeat("#", bl.depth) + " " + spansMarkdown(bl.spans) + "\n")
		case headline, bullet:
			b.WriteString(indent + "- " + spansMarkdown(bl.spans) + "\n")
		case quote:
			b.WriteString(indent + "> " + spansMarkdown(bl.spans) + "\n")
		case verbatim:
			b.WriteString(fenced(bl.spans[0].text, indent))
		case table:
			b.WriteString(tableMarkdown(bl.rows))
		default:
			b.WriteString(indent + spansMarkdown(bl.spans) + "\n")
		}
		if bl.kind != bullet || i+1 == len(blocks) || blocks[i+1].kind != bullet {
			b.WriteByte('\n')
		}
	}
	return defuse(b.String())
}

func fenced(text, indent string) string {
	text, fence := fenceFor(Plain(text), 3)
	language := ""
	if strings.HasPrefix(text, "@@") || strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		language = "diff"
	}
	return indent + strings.ReplaceAll(fence+language+"\n"+text+"\n"+fence, "\n", "\n"+indent) + "\n"
}

// fenceFor returns a fence of at least size backticks that text cannot close.
// Renderers give up on very long fences, so long runs in text are broken up.
func fenceFor(text string, size int) (safe, fence string) {
	text = strings.ReplaceAll(text, "````````", "```````"+`\u0060`)
	fence = strings.Repeat("`", size)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return text, fence
}

func tableMarkdown(rows [][]span) string {
	// Renderers disagree on a backslash before an escaped pipe.
	pipes := strings.NewReplacer(`\|`, `\u005c\|`, `|`, `\|`)
	var b strings.Builder
	for n, row := range rows {
		for _, cell := range row {
			b.WriteString("| " + pipes.Replace(spanMarkdown(cell)) + " ")
		}
		b.WriteString("|\n")
		if n > 0 {
			continue
		}
		for _, cell := range row {
			if cell.style == number {
				b.WriteString("| --: ")
			} else {
				b.WriteString("| --- ")
			}
		}
		b.WriteString("|\n")
	}
	return b.String()
}

// listNumber matches the start of a line that would open a numbered list.
var listNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+)([.)])`) })

func spansMarkdown(spans []span) string {
	var b strings.Builder
	for i, s := range spans {
		text := spanMarkdown(s)
		fencesMeet := strings.HasPrefix(text, "`") && strings.HasSuffix(b.String(), "`")
		if fencesMeet || s.style == added && i > 0 && spans[i-1].style == removed {
			b.WriteByte(' ')
		}
		b.WriteString(text)
	}
	return listNumber().ReplaceAllString(strings.Trim(b.String(), " \t"), `$1\$2`)
}

func spanMarkdown(s span) string {
	text := oneLine(s.text)
	switch s.style {
	case strong:
		return "**" + proseMarkdown(text) + "**"
	case name, literal, bar:
		return codeSpan(text)
	case ruleID:
		return "<sub>" + codeSpan(text) + "</sub>"
	case link:
		return "[" + codeSpan(text) + "](#" + text + ")"
	case address:
		return "<" + text + ">"
	case removed:
		return "<del>" + proseMarkdown(text) + "</del>"
	case added:
		return "<ins>" + proseMarkdown(text) + "</ins>"
	case passMark:
		return "✅"
	case failMark:
		return "❌"
	case redLabel, yellowLabel, greenLabel:
		return ""
	}
	return proseMarkdown(text)
}

func codeSpan(text string) string {
	if text == "" {
		return ""
	}
	text, fence := fenceFor(text, 1)
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return fence + text + fence
}

// inertWord matches a word that means nothing to Markdown or to GitHub: letters
// or a number, in plain punctuation. A hyphen before a digit could be a
// reference such as GH-12.
var inertWord = sync.OnceValue(func() *regexp.Regexp {
	const letter, alphanumeric = `[A-Za-z[:^ascii:]]`, `[A-Za-z0-9[:^ascii:]]`
	return regexp.MustCompile(`^[("']*(?:` + alphanumeric + `+(?:['/-]` + letter + alphanumeric + `*)*` +
		`|[+-]?\d{1,6}(?:[,.-]\d{1,6})*%?|e\.g|i\.e)?[)"'.,;!?]*:?$`)
})

// commitHash matches what GitHub would link if a commit had it for a name.
var commitHash = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b[0-9a-f]{7,40}\b|\bgh-\d`) })

// proseMarkdown puts every word that is not known to be inert in a code span.
// Backslashes would not do: GitHub finds mentions, references, emoji codes and
// addresses in the rendered text, and skips only code.
// What the text itself has in backticks stays one span.
func proseMarkdown(text string) string {
	if !strings.Contains(text, "`") {
		return wordsMarkdown(text)
	}
	var b strings.Builder
	for {
		at := backticked().FindStringSubmatchIndex(text)
		if at == nil {
			return b.String() + wordsMarkdown(text)
		}
		b.WriteString(wordsMarkdown(text[:at[2]]) + text[at[2]:at[3]])
		rest := text[at[3]:]
		text = strings.TrimLeft(rest, ".,;:)")
		b.WriteString(rest[:len(rest)-len(text)])
	}
}

// backticked matches a code span that stands apart from the words around it. Its
// group is the span, which is safe as it is: it has no backtick inside.
var backticked = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?:^| )\\(?(`[^` ](?:[^`]*[^` ])?`)[.,;:)]*(?: |$)")
})

func wordsMarkdown(text string) string {
	all := strings.Split(text, " ")
	for i, word := range all {
		if inertWord().MatchString(word) && !commitHash().MatchString(word) {
			continue
		}
		core, open := strings.TrimRight(word, ".,;"), ""
		// The quotes around a name are the sentence's, and so is what follows them.
		if end := strings.TrimRight(core, "?:)"); len(end) > 2 && end[0] == '"' && strings.Index(end[1:], `"`) == len(end)-2 {
			core, open = end[1:len(end)-1], `"`
		}
		all[i] = open + codeSpan(core) + word[len(open)+len(core):]
	}
	return strings.Join(all, " ")
}
