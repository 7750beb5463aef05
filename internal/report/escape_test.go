package report

import (
	"encoding/json"
	"encoding/xml"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

const hostile = "::error::x ##[group] \x1b[2J\u202e\x00 <img src=x> [a](b) @team #12 :tada: www.example.com a|b `c` 100%, {0} ]]>\n```\n::add-mask::é 😀"

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"a\r\nb\rc\td":                   "a\nb\\u000dc\td",
		"\x1b[31m\x7f\u009b":             `\u001b[31m\u007f\u009b`,
		"a\u200bb\u202ec\u2028\ufeff":    `a\u200bb\u202ec\u2028\ufeff`,
		"\u3164\u2800\u2003\uffff\ue000": `\u3164\u2800\u2003\uffff\ue000`,
		"a\U000e0041":                    `a\udb40\udc41`,
		"🏴\U000e0068\U000e007f":          `🏴\udb40\udc68\udb40\udc7f`,
		"a\u200db a\ufe0f 😀\u200d":       `a\u200db a\ufe0f 😀\u200d`,
		"❤\ufe0f\ufe0f\ufe01":            "❤\ufe0f" + `\ufe0f\ufe01`,
		"a\xffb":                         "a\ufffdb",
		"::a\n \u00a0::b\nc::d":          ":\\u003aa\n \u00a0:\\u003ab\nc::d",
		"a ###[error] ##vso[task] ## [":  `a ###\u005berror] ##vso\u005btask] ## [`,
	} {
		if got := Plain(text); got != want {
			t.Errorf("Plain(%q) = %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{
		"naïve\u00a0café 日本語\u3000שלום", "می\u200cخواهم", "क्\u200dष", "👩🏽\u200d💻 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 🇫🇷 ℹ\ufe0f",
		"🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
	} {
		if got := Plain(text); got != text {
			t.Errorf("Plain(%q) = %q", text, got)
		}
	}
}

func TestProseMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		`It's a read-only "café" (e.g. 1,204, -3 or 50%): 😀`: `It's a read-only "café" (e.g. 1,204, -3 or 50%): 😀`,
		"output notes[].due, then *this*.":                   "output `notes[].due`, then `*this*`.",
		"@team a@b.co #12 GH-12 o/r#1 deadbeef1":             "`@team` `a@b.co` `#12` `GH-12` `o/r#1` `deadbeef1`",
		":tada: www.a.co http://a <b> &amp; $x$":             "`:tada:` `www.a.co` `http://a` `<b>` `&amp`; `$x$`",
		"# - > ~~a~~ _b_ \\ `c` ``":                          "`#` `-` `>` `~~a~~` `_b_` `\\` `c` ``` `` ```",
		"write `f(a, @b)`, (`x y`) or `z`.":                  "write `f(a, @b)`, (`x y`) or `z`.",
		"\\`@a` `b``@c` `@d":                                 "`` \\`@a` `` ``` `b``@c` ``` `` `@d ``",
		"1. one":                                             `1\. one`,
		"     indented":                                      "indented",
	} {
		if got := spansMarkdown([]span{words(text)}); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

// FuzzTextStaysText puts text in every field of every report.
func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{hostile, "", ":", "#", "##", "`", `\`, `\|`, "\n", " ", "1)", "\xff\ufffe", "a\n\n# b", "<!--", strings.Repeat("`", 300) + "@a"} {
		f.Add(seed)
	}
	command := regexp.MustCompile(`(?m)^\s*::|##\[`)
	annotation := regexp.MustCompile(`(?m)^::(error|warning|notice) (file=[^:,\n]+,line=1,)?title=[^:,\n]+::`)
	f.Fuzz(func(t *testing.T, text string) {
		places := []contract.Place{{Tool: text}}
		spent := tokenReport(tokens.Measurement{PerTool: []tokens.ToolCost{{Name: text}}}, []tokens.Wasted{{Name: text, Places: places}})
		for i, write := range []writer{spent, checks(runOf(text)), diffs(diffOf(text), diffOf(text))} {
			formats := allFormats
			if i == 0 {
				formats = listFormats
			}
			for _, format := range formats {
				out := write.in(t, format)
				if format == GitHub { // the two diffs have the same changes, which are said once
					if n, want := len(annotation.FindAllString(out, -1)), 2*(3-i)+min(len(text), 2-i); n != want {
						t.Fatalf("%d annotations, want %d:\n%s", n, want, out)
					}
					out = annotation.ReplaceAllString(out, "annotation ")
				}
				if !utf8.ValidString(out) || strings.ContainsAny(out, "\x00\x1b\r\u009b\u200b\u202e\ufffe") || command.MatchString(out) || !wellFormed(format, out) {
					t.Fatalf("%q got through as %s:\n%s", text, format, out)
				}
			}
		}
		var decoded jsonChecks
		if err := json.Unmarshal([]byte(checks(runOf(text)).in(t, JSON)), &decoded); err != nil || decoded.Findings[0].Detail != string([]rune(text)) {
			t.Fatalf("JSON changed %q: %+v, %v", text, decoded, err)
		}
	})
}

func wellFormed(format Format, out string) bool {
	switch format {
	case JSON, SARIF:
		return json.Valid([]byte(out))
	case JUnit:
		return xml.Unmarshal([]byte(out), new(junitSuites)) == nil
	case Markdown:
		rest, closed := outsideCode(out)
		ours := regexp.MustCompile(`(?m)</?(sub|del|ins)>|^#+ |^ *> |\*\*|\d\\[.)]|^\|.*\|$`)
		return closed && !strings.ContainsAny(ours.ReplaceAllString(rest, ""), "<>[]@#*_~&$|\\")
	}
	return true
}

// outsideCode returns Markdown without its code spans and blocks, and whether
// each of those was closed.
func outsideCode(markdown string) (string, bool) {
	var b strings.Builder
	open, from := 0, 0
	for _, run := range regexp.MustCompile("`+").FindAllStringIndex(markdown, -1) {
		switch size := run[1] - run[0]; open {
		case 0:
			b.WriteString(markdown[from:run[0]] + "code")
			open = size
		case size:
			open, from = 0, run[1]
		}
	}
	return b.String() + markdown[from:], open == 0
}

func TestQuotesAroundANameStayOutsideItsCodeSpan(t *testing.T) {
	if got, want := proseMarkdown(`renamed to "issue_read"?`), "renamed to \"`issue_read`\"?"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
