package scaffold

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/suite"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A Syntax is a way to write sample calls.
type Syntax struct {
	indent, comment string
	// heading takes the name of the server or its test.
	heading string
	call    func(suite.Draft) []string
}

// The two syntaxes: for mcpsnap.yaml, and for the options of mcptest.
var (
	YAML = Syntax{"      ", "# ", "For the calls of %s in mcpsnap.yaml.", yamlCall}
	Go   = Syntax{"\t\t", "// ", "For the options of the suite in %s.", goCall}
)

// Calls returns the drafts of one server as text to paste. Those for tools that
// may write are comments, so that pasting alone runs none of them.
func (s Syntax) Calls(server string, drafts []suite.Draft) string {
	var reading, writing []string
	for _, d := range drafts {
		lines := s.call(d)
		if d.Arguments == nil {
			lines[0] += " " + s.comment + "no arguments were found that fit its schema"
		}
		for _, line := range lines {
			if d.ReadOnly {
				reading = append(reading, line)
			} else {
				writing = append(writing, s.comment+line)
			}
		}
	}
	lines := append([]string{s.comment + fmt.Sprintf(s.heading, quote(server)) + " Put in values that suit your data."}, reading...)
	if writing != nil {
		lines = append(append(lines, "", s.comment+"These tools are not marked read-only. Point the server at test data before you take them in."), writing...)
	}
	if drafts == nil {
		lines = []string{s.comment + "Every tool of " + quote(server) + " has a sample call."}
	}
	var out strings.Builder
	for _, line := range lines {
		if line != "" {
			out.WriteString(s.indent + escapeUnseen(line))
		}
		out.WriteString("\n")
	}
	return out.String()
}

// escapeUnseen spells out what could end a comment, or hide in a pasted line.
// Such characters come only from a server, and so stand in quoted strings.
func escapeUnseen(line string) string {
	var out strings.Builder
	for _, r := range line {
		switch {
		case unicode.IsGraphic(r) && text.Classify(r) == text.Visible:
			out.WriteRune(r)
		case r > 0xFFFF:
			fmt.Fprintf(&out, `\U%08x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

func yamlCall(d suite.Draft) []string {
	lines := []string{"- tool: " + quote(literal(d.Tool))}
	if args := jsonv.Of(d.Arguments); len(args.Members()) > 0 {
		lines = append(lines, "  arguments: "+yamlValue(args))
	}
	return lines
}

// literal keeps a server's text from being read as a variable of the user's. The
// run's own folder and port are meant as such.
func literal(s string) string {
	return strings.NewReplacer("${mcpsnap.", "${mcpsnap.", "${", "$${").Replace(s)
}

func yamlValue(v *jsonv.Value) string {
	switch v.Kind() {
	case jsonv.Object:
		return "{" + inner(v, quote, yamlValue) + "}"
	case jsonv.Array:
		return "[" + inner(v, quote, yamlValue) + "]"
	case jsonv.String:
		return jsonv.NewString(literal(v.Text())).String()
	}
	return v.String()
}

func goCall(d suite.Draft) []string {
	args := "nil"
	if v := jsonv.Of(d.Arguments); len(v.Members()) > 0 {
		args = goValue(v)
	}
	return []string{fmt.Sprintf("mcptest.Call(%q, %s),", d.Tool, args)}
}

func goValue(v *jsonv.Value) string {
	switch v.Kind() {
	case jsonv.Object:
		return "map[string]any{" + inner(v, strconv.Quote, goValue) + "}"
	case jsonv.Array:
		return "[]any{" + inner(v, strconv.Quote, goValue) + "}"
	case jsonv.String:
		return strconv.Quote(v.Text())
	case jsonv.Null:
		return "nil"
	case jsonv.Number:
		if _, err := strconv.ParseInt(v.String(), 10, 64); err != nil && !strings.ContainsAny(v.String(), ".eE") {
			return "json.Number(" + strconv.Quote(v.String()) + ")" // it would overflow an int
		}
	}
	return v.String()
}

// inner joins the members or the items of a value.
func inner(v *jsonv.Value, key func(string) string, value func(*jsonv.Value) string) string {
	var parts []string
	for _, m := range v.Members() {
		parts = append(parts, key(m.Key)+": "+value(m.Value))
	}
	for _, item := range v.Items() {
		parts = append(parts, value(item))
	}
	return strings.Join(parts, ", ")
}
