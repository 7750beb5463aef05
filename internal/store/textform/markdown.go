package textform

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// endMark follows a text that ends in a newline, so that the file's own final
// newline means nothing.
const endMark = "<!-- end -->"

var reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&#x[0-9A-F]{1,6};`) })

// WriteMarkdown returns text as a Markdown file. Whatever git or an editor
// might change, or a reader not see, becomes a character reference.
func WriteMarkdown(text string) []byte {
	out := make([]byte, 0, len(text)+len(endMark)+1)
	for whole := range strings.Lines(text) {
		line := strings.TrimSuffix(whole, "\n")
		for i, r := range line {
			trailing := i == len(line)-1 && (r == ' ' || r == '\t')
			marker := i == 0 && isMarker(line[:min(len(line), len(markerStart))])
			if hidden(r) || trailing || marker || strings.HasPrefix(line[i:], "&#x") {
				out = fmt.Appendf(out, "&#x%X;", r)
			} else {
				out = utf8.AppendRune(out, r)
			}
		}
		out = append(out, whole[len(line):]...)
	}
	if strings.HasSuffix(text, "\n") || strings.HasSuffix(text, endMark) {
		out = append(out, endMark...)
	}
	return append(out, '\n')
}

// ReadMarkdown undoes WriteMarkdown. Spaces at the end of a line are an editor's.
func ReadMarkdown(file []byte) string {
	lines := strings.Split(string(file), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	text := strings.TrimSuffix(strings.TrimRight(strings.Join(lines, "\n"), "\n"), endMark)
	return reference().ReplaceAllStringFunc(text, func(ref string) string {
		code, _ := strconv.ParseInt(ref[len("&#x"):len(ref)-1], 16, 32) // at most six hex digits
		return string(rune(code))
	})
}
