package bpe

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A class is a set of the kinds of character that the split patterns tell apart.
type class uint8

const (
	upper    class = 1 << iota // \p{Lu} and \p{Lt}
	lower                      // \p{Ll}
	caseless                   // \p{Lm} and \p{Lo}
	mark                       // \p{M}
	number                     // \p{N}
	newline                    // \r and \n
	blank                      // the rest of \s
	symbol                     // everything else

	letter = upper | lower | caseless
)

// classAt returns the class of the character at text[i] and the index of the
// next one. The end of the text is in no class.
func classAt(text string, i int) (c class, next int) {
	if i == len(text) {
		return 0, i
	}
	switch b := text[i]; {
	case 'a' <= b && b <= 'z':
		return lower, i + 1
	case 'A' <= b && b <= 'Z':
		return upper, i + 1
	case '0' <= b && b <= '9':
		return number, i + 1
	case b == '\r' || b == '\n':
		return newline, i + 1
	case b == ' ' || '\t' <= b && b <= '\f':
		return blank, i + 1
	case b < utf8.RuneSelf:
		return symbol, i + 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classBeyondASCII(r), i + size
}

func classBeyondASCII(r rune) class {
	switch {
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r), unicode.IsTitle(r):
		return upper
	case unicode.IsLetter(r):
		return caseless
	case unicode.IsMark(r):
		return mark
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return blank
	}
	return symbol
}

// run returns the end of the characters from i on that are in set.
func run(text string, i int, set class) int {
	for {
		c, next := classAt(text, i)
		if c&set == 0 {
			return i
		}
		i = next
	}
}

// runWithLast is run that also returns the end of the last character in subset,
// or 0 if there is none.
func runWithLast(text string, i int, set, subset class) (end, last int) {
	for {
		c, next := classAt(text, i)
		if c&set == 0 {
			return i, last
		}
		i = next
		if c&subset != 0 {
			last = i
		}
	}
}

// cutPhrase returns the length of the first phrase of text: all that comes
// before a quotation mark that follows a small letter. No piece spans such a
// place, or depends on what lies beyond it, so phrases can be counted apart.
// In JSON they are quick to find, and most of them recur.
func cutPhrase(text string) int {
	for i := 1; ; i++ {
		n := strings.IndexByte(text[i:], '"')
		if n < 0 {
			return len(text)
		}
		if i += n; 'a' <= text[i-1] && text[i-1] <= 'z' {
			return i
		}
	}
}

// cutO200k returns the length of the first piece of text under o200k_base.
// With U for upper, caseless or mark, and L for lower, caseless or mark, its
// pattern starts:
//
//	[^\r\n\p{L}\p{N}]? U* L+ contraction? | [^\r\n\p{L}\p{N}]? U+ L* contraction?
//
// A leading mark ends up in the same piece whether it is taken as the prefix
// or as part of the word.
func cutO200k(text string) int {
	start := afterPrefix(text, blank|symbol)
	end, lastL := runWithLast(text, start, upper|caseless|mark, caseless|mark)
	switch afterL := run(text, end, lower|caseless|mark); {
	case afterL > end:
		end = afterL
	case lastL > 0: // U* gives characters back until L+ matches
		end = lastL
	case end == start:
		return cutNonWord(text, "\r\n/")
	}
	return end + contraction(text[end:])
}

// cutCL100k returns the length of the first piece of text under cl100k_base,
// whose pattern starts:
//
//	contraction | [^\r\n\p{L}\p{N}]? \p{L}+
func cutCL100k(text string) int {
	if n := contraction(text); n > 0 {
		return n
	}
	start := afterPrefix(text, blank|symbol|mark)
	if end := run(text, start, letter); end > start {
		return end
	}
	return cutNonWord(text, "\r\n")
}

// afterPrefix returns the length of the first character if it is in set, or 0.
func afterPrefix(text string, set class) int {
	if c, next := classAt(text, 0); c&set != 0 {
		return next
	}
	return 0
}

// contraction returns the length of the match of (?i:'s|'t|'re|'ve|'m|'ll|'d)
// at the start of text, or 0.
func contraction(text string) int {
	if text == "" || text[0] != '\'' {
		return 0
	}
	for _, c := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		if len(text) >= len(c) && strings.EqualFold(text[:len(c)], c) {
			return len(c)
		}
	}
	return 0
}

// cutNonWord matches what both patterns end with:
//
//	\p{N}{1,3} | " "? [^\s\p{L}\p{N}]+ [trailers]* | \s*[\r\n]+ | \s+(?!\S) | \s+
func cutNonWord(text, trailers string) int {
	if end := afterPrefix(text, number); end > 0 {
		end += afterPrefix(text[end:], number)
		return end + afterPrefix(text[end:], number)
	}
	start := 0
	if text[0] == ' ' {
		start = 1
	}
	if end := run(text, start, symbol|mark); end > start {
		for end < len(text) && strings.IndexByte(trailers, text[end]) >= 0 {
			end++
		}
		return end
	}
	end, lastNewline := runWithLast(text, 0, blank|newline, newline)
	if lastNewline > 0 {
		return lastNewline
	}
	if _, size := utf8.DecodeLastRuneInString(text[:end]); size < end && end < len(text) {
		return end - size // the last blank goes with what follows
	}
	return end
}
