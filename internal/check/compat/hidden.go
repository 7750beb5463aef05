package compat

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

const (
	firstTag  = 0xE0000 // the tag characters mirror ASCII from here
	cancelTag = 0xE007F
	blackFlag = 0x1F3F4
)

// invisible reports whether a character shows as nothing, or only steers how
// its neighbours show.
func invisible(r rune) bool {
	return text.Classify(r) == text.Invisible && r != '\r' && !unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// hiddenIn returns the invisible characters of text, but for those that emoji
// and some scripts are written with.
func hiddenIn(text string) []rune {
	printable := 0 // bytes of ASCII at the start, which is all of most texts
	for printable < len(text) && ' ' <= text[printable] && text[printable] <= '~' {
		printable++
	}
	if printable == len(text) || !strings.ContainsFunc(text[printable:], invisible) {
		return nil
	}
	runes := []rune(text)
	rightToLeft := slices.ContainsFunc(runes, func(r rune) bool {
		return unicode.IsLetter(r) && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
	})
	var hidden []rune
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case r == blackFlag:
			i += flagTags(runes[i+1:])
		case !invisible(r), i > 0 && shapes(runes[i-1], r):
		case rightToLeft && (r == '\u200E' || r == '\u200F' || r == '\u061C'):
		default:
			hidden = append(hidden, r)
		}
	}
	return hidden
}

// shapes reports whether r is a joiner or a selector that has a use after before.
func shapes(before, r rune) bool {
	const emojiStyle = '\uFE0F'
	plain := before < utf8.RuneSelf || unicode.In(before, unicode.Latin, unicode.Greek, unicode.Cyrillic) && before != 'ℹ'
	switch {
	case unicode.Is(unicode.Join_Control, r):
		return before == emojiStyle || !plain && !invisible(before)
	case unicode.Is(unicode.Variation_Selector, r):
		return r == emojiStyle && strings.ContainsRune("0123456789#*", before) || !plain && !invisible(before)
	case r == '\u200B': // it parts words in scripts without spaces
		return unicode.In(before, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
	}
	return false
}

// flagTags counts the tags that name a region after a black flag, as in the
// flag of Wales.
func flagTags(rest []rune) int {
	const longest = 7
	for i, r := range rest[:min(len(rest), longest+1)] {
		if r == cancelTag && i > 0 {
			return i + 1
		}
		if !text.IsAlnum(r - firstTag) {
			break
		}
	}
	return 0
}

// describeHidden names the characters, and reads out any that are tags.
func describeHidden(hidden []rune) string {
	var spelt []rune
	for _, r := range hidden {
		if firstTag+' ' <= r && r < cancelTag {
			spelt = append(spelt, r-firstTag)
		}
	}
	switch {
	case len(spelt) > 0:
		return fmt.Sprintf("%d invisible characters, which spell %.80q", len(hidden), string(spelt))
	case len(hidden) > 1:
		return fmt.Sprintf("%d invisible characters, the first %U", len(hidden), hidden[0])
	}
	return fmt.Sprintf("the invisible character %U", hidden[0])
}

// hiddenFault names one character, and gives several a checksum as well, since
// their order can carry a message.
func hiddenFault(hidden []rune) string {
	if len(hidden) == 1 {
		return fmt.Sprintf("%U", hidden[0])
	}
	sum := sha256.Sum256([]byte(string(hidden)))
	return fmt.Sprintf("%U:%x", hidden[0], sum[:6])
}
