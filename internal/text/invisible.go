package text

import (
	"fmt"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// An Unseen is a way in which a character escapes a reader. Each caller has its
// own policy on which of them matter.
type Unseen int

// The ways. Tab, newline and the plain space are Visible.
const (
	Visible Unseen = iota
	// Invisible draws nothing, or only steers how its neighbours are drawn.
	Invisible
	// Blank passes for a plain space or a line break.
	Blank
	// PrivateUse is drawn as some font pleases.
	PrivateUse
	// Noncharacter is never to be given a meaning.
	Noncharacter
)

// Classify tells how r escapes a reader, if it does.
func Classify(r rune) Unseen {
	const blankBraille = '\u2800'
	switch {
	case r == '\n', r == '\t', ' ' <= r && r <= '~':
		return Visible
	case r < utf8.RuneSelf, unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return Invisible
	case r == blankBraille, unicode.Is(unicode.Z, r):
		return Blank
	case unicode.Is(unicode.Co, r):
		return PrivateUse
	case unicode.Is(unicode.Noncharacter_Code_Point, r):
		return Noncharacter
	}
	return Visible
}

// AppendEscape appends r as JSON escapes it: \u200b, or a pair of those.
func AppendEscape(dst []byte, r rune) []byte {
	for _, unit := range utf16.AppendRune(nil, r) {
		dst = fmt.Appendf(dst, `\u%04x`, unit)
	}
	return dst
}
