// Package ledger reads and writes the two files in which users record their
// decisions: accepted.txt for findings and breaks.txt for intended breaks.
//
// An entry is one line: a rule, a tool (or "-" for the server), and then a part,
// a path and a fault if there are any. A field with spaces is quoted as in Go, and
// "#" starts a comment. A file lies in a golden folder, or beside the folders to
// serve them all.
package ledger

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcpsnap/mcpsnap/contract"
)

// A key is what an entry refers to: rule, tool, part, path and fault.
type key [5]string

func keyOf(rule string, p contract.Place, fault string) key {
	return key{rule, p.Subject(), string(p.In), p.Path, fault}
}

func (k key) rule() string { return k[0] }

// String spells the key as an entry.
func (k key) String() string {
	fields := k[:]
	for len(fields) > 2 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	for i, field := range fields {
		odd := strings.ContainsFunc(field, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
		switch {
		case field == "":
			fields[i] = "-"
		case odd || field == "-" || field[0] == '"' || strings.Contains(field, "#"):
			// Escaped, since reports would not print "##[" as it has to be pasted.
			fields[i] = strings.ReplaceAll(strconv.Quote(field), "#", `\x23`)
		}
	}
	return strings.Join(fields, " ")
}

// A line is an entry, a comment, both or neither.
type line struct {
	text    string
	key     key // zero if the line has no entry
	comment string
}

func (l line) isEntry() bool { return l.key != key{} }

func parse(file string, data []byte) ([]line, error) {
	var lines []line
	for text := range strings.Lines(string(data)) {
		l, err := parseLine(strings.TrimRight(text, "\r\n"))
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, len(lines)+1, err)
		}
		lines = append(lines, l)
	}
	return lines, nil
}

func parseLine(text string) (line, error) {
	if strings.HasPrefix(text, "<<<<<<<") {
		return line{}, errors.New("the file has merge markers; keep the lines of both sides and delete the markers")
	}
	var fields []string
	rest := strings.TrimSpace(text)
	for rest != "" && rest[0] != '#' {
		field, tail, err := cutField(rest)
		if err != nil {
			return line{}, err
		}
		fields, rest = append(fields, field), strings.TrimSpace(tail)
	}
	l := line{text: text, comment: rest}
	if len(fields) == 1 || len(fields) > len(l.key) {
		return line{}, errors.New(`want a rule, a tool, and at most a part, a path and a fault; start a comment or a reason with "#"`)
	}
	copy(l.key[:], fields)
	return l, nil
}

func cutField(text string) (field, rest string, err error) {
	if text[0] == '"' {
		quoted, err := strconv.QuotedPrefix(text)
		if err != nil {
			return "", "", errors.New("a quoted field is not closed, or has a bad escape")
		}
		field, err = strconv.Unquote(quoted)
		return field, text[len(quoted):], err
	}
	field = text
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		field, rest = text[:end], text[end:]
	}
	if field == "-" {
		field = ""
	}
	return field, rest, nil
}
