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
)

// A Spec is a mask as a user writes it. Exactly one field is set.
type Spec struct {
	Path, Pattern, Preset, Unordered string
}

// The ready-made masks, and the name of a placeholder that has no better one.
const (
	uuidPreset      = "uuid"
	timestampPreset = "timestamp"
	plainName       = "masked"
)

// A Mask is a Spec that is ready for use.
type Mask struct {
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

// Compile checks a Spec.
func Compile(spec Spec) (*Mask, error) {
	set := slices.DeleteFunc([]string{spec.Path, spec.Pattern, spec.Preset, spec.Unordered}, func(s string) bool { return s == "" })
	switch {
	case len(set) != 1:
		return nil, errors.New("a mask needs exactly one of path, pattern, preset and unordered")
	case spec.Pattern != "":
		return compilePattern(spec.Pattern)
	case spec.Preset == uuidPreset:
		return &Mask{find: findUUIDs, name: uuidPreset, numbered: true}, nil
	case spec.Preset == timestampPreset:
		return &Mask{find: findTimestamps, name: timestampPreset}, nil
	case spec.Preset != "":
		return nil, fmt.Errorf("there is no ready-made mask %q, only %q and %q", spec.Preset, uuidPreset, timestampPreset)
	}
	p, err := parsePath(set[0])
	if err != nil {
		return nil, err
	}
	m := &Mask{path: p, unordered: spec.Unordered != "", name: plainName}
	if key := p.name(); namesID(key) {
		m.name, m.numbered = strings.Join(strings.FieldsFunc(key, notInName), "_"), true
	}
	return m, nil
}

func notInName(r rune) bool { return r > 'z' || !isAlnum(byte(r)) }

func isAlnum(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// compilePattern makes a mask of a regular expression's first named group, or
// else of its whole match.
func compilePattern(pattern string) (*Mask, error) {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("pattern %q: %w", pattern, err)
	}
	group := max(0, slices.IndexFunc(re.SubexpNames(), func(name string) bool { return name != "" }))
	name := re.SubexpNames()[group]
	m := &Mask{name: cmp.Or(name, plainName), numbered: namesID(name)}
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
