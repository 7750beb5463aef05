package report

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// Plain makes a server's text safe for a terminal or a CI log. It keeps
// newlines and tabs, and spells out whatever would act or hide there.
func Plain(text string) string {
	return defuse(reveal(strings.ReplaceAll(text, "\r\n", "\n")))
}

// oneLine is reveal for text that must not start a line of its own.
func oneLine(text string) string {
	return strings.ReplaceAll(reveal(text), "\n", `\n`)
}

// reveal spells out the characters that a reader would not see. It spells them
// as JSON does, so JSON that passes through keeps its meaning.
func reveal(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	var previous rune
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch flag := leadingFlag(s); {
		case flag != "":
			b.WriteString(flag)
			size = len(flag)
		case invisible(r) && !shapes(previous, r, s[size:]):
			b.Write(text.AppendEscape(nil, r))
		default:
			b.WriteRune(r)
		}
		previous, s = r, s[size:]
	}
	return b.String()
}

const (
	nonJoiner    = '\u200c'
	joiner       = '\u200d'
	textStyle    = '\ufe0e'
	emojiStyle   = '\ufe0f'
	keycap       = '\u20e3'
	blankBraille = '\u2800'
	blackFlag    = "\U0001f3f4"
)

// invisible reports whether r draws nothing, or acts on the text around it.
func invisible(r rune) bool {
	const ordinarySpaces = "\u00a0\u202f\u3000"
	return text.Classify(r) != text.Visible && !strings.ContainsRune(ordinarySpaces, r)
}

// shapes reports whether the invisible r stands where it belongs: inside an
// emoji, or inside a word of a script whose letters join.
func shapes(previous, r rune, rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	switch r {
	case textStyle, emojiStyle:
		return pictorial(previous) || next == keycap && strings.ContainsRune("#*0123456789", previous)
	case joiner, nonJoiner:
		inEmoji := r == joiner && rest != "" && (pictorial(previous) || previous == emojiStyle) && pictorial(next)
		return inEmoji || joins(previous) && joins(next)
	}
	return false
}

func pictorial(r rune) bool {
	const firstEmoji, lastEmoji = 0x1f000, 0x1faff // with room for those newer than Go's tables
	return firstEmoji <= r && r <= lastEmoji ||
		r >= utf8.RuneSelf && r != blankBraille && (unicode.IsSymbol(r) || strings.ContainsRune("‼⁉ℹ〰〽", r))
}

func joins(r rune) bool {
	return !invisible(r) && unicode.In(r, unicode.Arabic, unicode.Bengali, unicode.Devanagari, unicode.Gujarati,
		unicode.Gurmukhi, unicode.Kannada, unicode.Malayalam, unicode.Oriya, unicode.Sinhala, unicode.Tamil, unicode.Telugu)
}

// leadingFlag returns the flag of England, Scotland or Wales if text starts
// with it. Those are the only emoji made of tag characters, which can
// otherwise carry a hidden message.
func leadingFlag(text string) string {
	if !strings.HasPrefix(text, blackFlag) {
		return ""
	}
	for _, region := range [...]string{"gbeng", "gbsct", "gbwls"} {
		flag := blackFlag + strings.Map(func(r rune) rune { return 0xe0000 + r }, region+"\x7f")
		if strings.HasPrefix(text, flag) {
			return flag
		}
	}
	return ""
}

// commands matches what CI runners take for orders in a job's output: "::" at
// the start of a line, and "##[" anywhere, with its kin such as "##vso[".
var commands = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[\t\p{Zs}]*::|##[A-Za-z]*\[`)
})

// defuse spells out the last character of each command. It is for finished
// lines, since harmless pieces can add up to a command.
func defuse(text string) string {
	if !strings.Contains(text, "::") && !strings.Contains(text, "##") {
		return text
	}
	return commands().ReplaceAllStringFunc(text, func(command string) string {
		last := len(command) - 1
		return fmt.Sprintf(`%s\u%04x`, command[:last], command[last])
	})
}
