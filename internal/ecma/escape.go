package ecma

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/language"
)

// anySet stands for an escape that matches a set of characters, such as \d.
const anySet = -2

// atomEscape reads what follows a backslash outside a class, and reports
// whether it may be repeated.
func (s *scanner) atomEscape() (repeatable bool) {
	switch {
	case s.skip("b"), s.skip("B"):
		return false
	case s.skip("k<"):
		s.namedRefs = append(s.namedRefs, s.groupName())
	case s.atDigit() && s.rest[0] != '0':
		n, _ := s.number()
		s.highestRef = max(s.highestRef, n)
	default:
		s.escape()
	}
	return true
}

// escape reads what follows a backslash, and returns the character it stands for.
func (s *scanner) escape() rune {
	r := s.next()
	switch r {
	case eof:
		s.fail(`the pattern ends in \`)
		return r
	case '^', '$', '\\', '.', '*', '+', '?', '(', ')', '[', ']', '{', '}', '|', '/':
		return r
	case 'd', 'D', 's', 'S', 'w', 'W':
		return anySet
	case 'p', 'P':
		s.property()
		return anySet
	case 't', 'n', 'v', 'f', 'r':
		return '\t' + rune(strings.IndexRune("tnvfr", r))
	case 'u':
		return s.unicodeEscape()
	case 'x':
		return s.hex(2)
	case 'c':
		if letter := s.next(); letter <= unicode.MaxASCII && unicode.IsLetter(letter) {
			return letter % 32
		}
	case '0':
		if !s.atDigit() {
			return 0
		}
	}
	if unicode.IsGraphic(r) {
		s.fail(`\%c is not an escape`, r)
	} else {
		s.fail(`\ before %U is not an escape`, r)
	}
	return r
}

func (s *scanner) hex(digits int) rune {
	if 0 <= digits && digits <= len(s.rest) {
		if n, err := strconv.ParseUint(s.rest[:digits], 16, 31); err == nil && n <= unicode.MaxRune {
			s.rest = s.rest[digits:]
			return rune(n)
		}
	}
	s.fail(`a character code must be written \xHH, \uHHHH or \u{H…}`)
	return unicode.ReplacementChar
}

// unicodeEscape reads what follows \u. Two escapes that form a surrogate pair
// are one character.
func (s *scanner) unicodeEscape() rune {
	if s.skip("{") {
		r := s.hex(strings.IndexByte(s.rest, '}'))
		s.skip("}")
		return r
	}
	r := s.hex(4)
	if ahead := (scanner{rest: s.rest}); ahead.skip(`\u`) {
		if pair := utf16.DecodeRune(r, ahead.hex(4)); pair != unicode.ReplacementChar {
			s.rest = ahead.rest
			return pair
		}
	}
	return r
}

// property reads what follows \p or \P.
func (s *scanner) property() {
	s.Property = true
	braced := s.skip("{")
	body, rest, closed := strings.Cut(s.rest, "}")
	s.rest = rest
	switch {
	case !braced || !closed:
		s.fail(`\p needs braces, as in \p{L}`)
	case unicode.Scripts[body] != nil:
		s.fail(`\p{%s} must be written \p{Script=%[1]s}`, body)
	case !isProperty(body):
		s.fail("%.40q is not a Unicode property", body)
	}
}

func isProperty(body string) bool {
	switch name, value, _ := strings.Cut(body, "="); name {
	case "General_Category", "gc":
		return isCategory(value)
	case "Script", "sc", "Script_Extensions", "scx":
		code, err := language.ParseScript(value)
		return unicode.Scripts[value] != nil || err == nil && code.String() == value
	}
	return isCategory(body) || slices.Contains(strings.Fields(binaryProperties), body)
}

func isCategory(name string) bool {
	return unicode.Categories[name] != nil || unicode.CategoryAliases[name] != ""
}

// binaryProperties are those that ECMAScript allows, each followed by its aliases.
const binaryProperties = `ASCII Any Assigned ASCII_Hex_Digit AHex Alphabetic Alpha
	Bidi_Control Bidi_C Bidi_Mirrored Bidi_M Case_Ignorable CI Cased
	Changes_When_Casefolded CWCF Changes_When_Casemapped CWCM Changes_When_Lowercased CWL
	Changes_When_NFKC_Casefolded CWKCF Changes_When_Titlecased CWT Changes_When_Uppercased CWU
	Dash Default_Ignorable_Code_Point DI Deprecated Dep Diacritic Dia
	Emoji Emoji_Component EComp Emoji_Modifier EMod Emoji_Modifier_Base EBase
	Emoji_Presentation EPres Extended_Pictographic ExtPict Extender Ext
	Grapheme_Base Gr_Base Grapheme_Extend Gr_Ext Hex_Digit Hex
	IDS_Binary_Operator IDSB IDS_Trinary_Operator IDST ID_Continue IDC ID_Start IDS
	Ideographic Ideo Join_Control Join_C Logical_Order_Exception LOE Lowercase Lower Math
	Noncharacter_Code_Point NChar Pattern_Syntax Pat_Syn Pattern_White_Space Pat_WS
	Quotation_Mark QMark Radical Regional_Indicator RI Sentence_Terminal STerm Soft_Dotted SD
	Terminal_Punctuation Term Unified_Ideograph UIdeo Uppercase Upper Variation_Selector VS
	White_Space WSpace space XID_Continue XIDC XID_Start XIDS`
