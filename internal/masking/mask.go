package masking

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A Mask takes something that changes from run to run out of the answers to
// sample calls. Exactly one field is set.
//
// A path starts at the result's data, which is its structuredContent and the
// JSON in its text alike: id, notes[].created, notes[0].id, labels.*, **.id,
// ["a.b"], or $ for all of it. Failing that, it starts at the result or error:
// content[0].text, _meta.trace, error.message.
type Mask struct {
	// Path masks the values at a path, also where text quotes them.
	Path string
	// Pattern masks the matches of a Go regular expression in every string, or
	// only its first named group if it has one.
	Pattern string
	// Preset is "uuid" or "timestamp".
	Preset string
	// Unordered sorts the lists, or the lines of the strings, at a path.
	Unordered string
}

// A field is one of a Mask, with the key by which users write it in a config or a
// flag. A preset is written without a key.
type field struct {
	key  string
	text *string
}

func (m *Mask) fields() []field {
	return []field{{"path", &m.Path}, {"pattern", &m.Pattern}, {"unordered", &m.Unordered}, {"", &m.Preset}}
}

// Parts returns the key by which users write a mask, and its text.
func Parts(m Mask) (key, text string) {
	for _, f := range m.fields() {
		if *f.text != "" {
			return f.key, *f.text
		}
	}
	return "", ""
}

// FromParts undoes [Parts]. For an unknown key, it returns the zero Mask.
func FromParts(key, text string) (m Mask) {
	for _, f := range m.fields() {
		if f.key == key {
			*f.text = text
		}
	}
	return m
}

// String names the mask in a message, as in "path notes[].id".
func (m Mask) String() string {
	key, text := Parts(m)
	return strings.TrimPrefix(key+" "+text, " ")
}

// Validate returns why the mask cannot be used, or nil.
func (m Mask) Validate() error {
	_, err := Compile(m)
	return err
}

// The ready-made masks, and the name of a placeholder that has no better one.
const (
	uuidPreset      = "uuid"
	timestampPreset = "timestamp"
	plainName       = "masked"
)

// A Matcher is a Mask that is ready for use.
type Matcher struct {
	// Used is set once the mask has matched.
	Used bool

	path      path
	unordered bool
	// find returns where in a text the mask matches. It is nil for a path.
	find func(text string) [][]int

	name string // of its placeholders
	// numbered says that its values are ids, which are equal only when they are
	// one thing. It follows from the mask alone: were it to follow from the
	// values, random ones would be numbered on some runs and not on others.
	numbered bool
}

// Compile checks a Mask.
func Compile(mask Mask) (*Matcher, error) {
	set := slices.DeleteFunc(mask.fields(), func(f field) bool { return *f.text == "" })
	switch {
	case len(set) != 1:
		return nil, errors.New("a mask needs exactly one of path, pattern, preset and unordered")
	case mask.Pattern != "":
		return compilePattern(mask.Pattern)
	case mask.Preset == uuidPreset:
		return &Matcher{find: findUUIDs, name: uuidPreset, numbered: true}, nil
	case mask.Preset == timestampPreset:
		return &Matcher{find: findTimestamps, name: timestampPreset}, nil
	case mask.Preset != "":
		return nil, fmt.Errorf("there is no ready-made mask %q, only %q and %q", mask.Preset, uuidPreset, timestampPreset)
	}
	p, err := parsePath(*set[0].text)
	if err != nil {
		return nil, err
	}
	m := &Matcher{path: p, unordered: mask.Unordered != "", name: plainName}
	if key := p.name(); namesID(key) {
		m.name, m.numbered = strings.Join(strings.FieldsFunc(key, text.NotAlnumOr("")), "_"), true
	}
	return m, nil
}

// compilePattern makes a mask of a regular expression's first named group, or
// else of its whole match.
func compilePattern(pattern string) (*Matcher, error) {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("pattern %q: %w", pattern, err)
	}
	group := max(0, slices.IndexFunc(re.SubexpNames(), func(name string) bool { return name != "" }))
	name := re.SubexpNames()[group]
	m := &Matcher{name: cmp.Or(name, plainName), numbered: namesID(name)}
	if name == "" && matchesIDs(pattern) {
		m.name, m.numbered = "id", true
	}
	m.find = func(text string) (found [][]int) {
		for _, match := range re.FindAllStringSubmatchIndex(text, -1) {
			if bounds := match[2*group:][:2]; bounds[0] < bounds[1] {
				found = append(found, bounds)
			}
		}
		return found
	}
	return m, nil
}

// lastWord decides how placeholders are named, so it belongs to the format of
// goldens. Unlike text.Words, it takes the "IDs" of noteIDs for one word.
var lastWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:[A-Z]+s?|[A-Z]?[a-z]+)$`) })

// namesID reports whether a key, such as noteId or session_token, ends in a word
// for something that identifies.
func namesID(key string) bool {
	word := lastWord().FindString(strings.TrimRightFunc(key, func(r rune) bool { return !unicode.IsLetter(r) }))
	return slices.Contains([]string{
		"id", "uid", "uuid", "guid", "ulid", "key", "token", "ref", "handle", "slug", "ticket", "session",
		"nonce", "cursor", "etag", "hash", "sha", "digest", "url", "uri", "href", "link",
	}, strings.TrimSuffix(strings.ToLower(word), "s"))
}

// matchesIDs reports whether a pattern is one for ids and not for times or
// amounts: it has no colon, and either a class of letters and digits, as in
// [0-9a-f]{8}, or a prefix such as ORD- or note_.
func matchesIDs(pattern string) bool {
	parsed, _ := syntax.Parse(pattern, syntax.Perl) // it has compiled
	id, colon := false, false
	var visit func(*syntax.Regexp)
	visit = func(re *syntax.Regexp) {
		switch re.Op {
		case syntax.OpLiteral:
			literal := string(re.Rune)
			colon = colon || strings.Contains(literal, ":") && !strings.Contains(literal, "://")
			id = id || unicode.IsLetter(re.Rune[0]) && strings.ContainsAny(literal[len(literal)-1:], "-_#/")
		case syntax.OpCharClass:
			id = id || inClass(re, '5') && (inClass(re, 'a') || inClass(re, 'A')) && !inClass(re, ':')
		}
		for _, sub := range re.Sub {
			visit(sub)
		}
	}
	visit(parsed)
	return id && !colon
}

func inClass(class *syntax.Regexp, r rune) bool {
	for bounds := range slices.Chunk(class.Rune, 2) {
		if bounds[0] <= r && r <= bounds[1] {
			return true
		}
	}
	return false
}
