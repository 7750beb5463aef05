package schemadiff

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schemadiff/regular"
)

// longestString is the most characters in a string of a witness.
const longestString = 100_000

type searchResult struct {
	text    string
	outcome regular.Outcome
}

// search looks for a string with the patterns and length of s, and none of avoid.
func (r *reader) search(s *shape, avoid []string) searchResult {
	q := regular.Query{Match: s.patterns, Avoid: avoid, Min: s.size.min, Max: s.size.max}
	if len(q.Match)+len(q.Avoid) == 0 && q.Min <= min(q.Max, longestString) {
		return searchResult{strings.Repeat("a", q.Min), regular.Found}
	}
	key := fmt.Sprintf("%q %q %d %d", q.Match, q.Avoid, q.Min, q.Max)
	result, ok := r.searches[key]
	if !ok {
		result.text, result.outcome = regular.Find(q)
		r.searches[key] = result
		r.spend(50)
		if result.outcome == regular.Unknown {
			r.spend(baseSteps / 16)
		}
	}
	return result
}

// noString reports that every string of s is certain to match one of avoid.
func (r *reader) noString(s *shape, avoid []string) bool {
	return s.size.min > s.size.max || r.search(s, avoid).outcome == regular.None
}

// texts yields distinct strings that may fit s and match none of avoid.
func (r *reader) texts(s *shape, avoid []string) values {
	return func(yield func(*jsonv.Value) bool) {
		offered := map[string]bool{}
		r.offerTexts(s, avoid, func(texts ...string) bool {
			return every(texts, func(text string) bool {
				again := offered[text]
				offered[text] = true
				return again || yield(jsonv.NewString(text))
			})
		})
	}
}

// offerTexts offers the most ordinary strings first, until offer wants no more.
func (r *reader) offerTexts(s *shape, avoid []string, offer func(...string) bool) {
	for _, format := range s.formats {
		for _, example := range formatExamples(format) {
			if !offer(example, lengthened(example, s.size.min)) {
				return
			}
		}
	}
	if !offer(r.stretched(s, avoid)...) {
		return
	}
	// An empty string makes a poor example, so it comes after some others.
	for range 3 {
		found := r.search(s.sized(span{1, unlimited}), avoid)
		if found.outcome != regular.Found {
			break
		}
		if !offer(found.text) {
			return
		}
		avoid = append(slices.Clip(avoid), exactly(found.text))
	}
	// These are guesses at what patterns with lookaround tell apart.
	more := offer("", "a b", "A", "1", "%(\\{", "Aa1!aaaa", "Aa1!aaaaaaaaaaaa", "a@example.com", "a-b", "Aaaaaaaaaaaa", "aaaaaaaaaaa1", "Aaaaaaaaaaa1")
	for i := int64(1); more && i <= longestArray && len(s.patterns)+len(s.formats) == 0; i++ {
		more = offer(strings.Repeat("a", min(max(s.size.min-1, 0), longestString)) + strconv.FormatInt(i, 36))
	}
}

// stretched guesses at strings that are too long to search for: it finds a
// shorter one, and repeats the character in its middle.
func (r *reader) stretched(s *shape, avoid []string) []string {
	const searchable, commonPeriod = 1000, 12
	if s.size.min <= searchable || s.size.min > longestString {
		return nil
	}
	short := []rune(r.search(s.edited(func(c *constraints) { c.size.min = searchable }), avoid).text)
	if len(short) == 0 || len(short) >= s.size.min {
		return nil
	}
	middle, lack := len(short)/2, s.size.min-len(short)
	longer := func(n int) string {
		return string(short[:middle]) + strings.Repeat(string(short[middle]), n) + string(short[middle:])
	}
	// The second keeps a pattern whose characters come in groups, as those of base64 do.
	return []string{longer(lack), longer(lack + commonPeriod - lack%commonPeriod)}
}

// exactly returns the pattern that matches the given texts and nothing else.
func exactly(texts ...string) string {
	return "^(?:" + strings.Join(mapped(texts, regexp.QuoteMeta), "|") + ")$"
}

// stringShapes compares two shapes of strings.
func (c *comparer) stringShapes(a, b *shape) []finding {
	found := c.sizes(a, b, "minLength", "maxLength")
	var was, now []string
	for _, family := range [...]struct {
		keyword string
		a, b    []string
	}{{"format", a.formats, b.formats}, {"pattern", a.patterns, b.patterns}} {
		if !slices.Equal(family.a, family.b) {
			was, now = append(was, listWords(family.keyword, family.a)), append(now, listWords(family.keyword, family.b))
		}
	}
	if was == nil {
		return found
	}
	// Generators write a format together with its pattern, so the two are one edit.
	f := constraint(changed(strings.Join(was, " and "), strings.Join(now, " and ")))
	f.patternChanged = !slices.Equal(a.patterns, b.patterns)
	return append(found, c.differ(f, a, b, c.mismatched)...)
}

// mismatched returns the strings of from that miss a pattern or format of to.
func (c *comparer) mismatched(from, to *shape) *evidence {
	from = from.sized(to.size) // other lengths are accounted for
	var all []*evidence
	missing := func(avoid []string) {
		all = append(all, &evidence{values: keep(c.texts(from, avoid), func(v *jsonv.Value) bool {
			return c.fits(from, v) && !c.fits(to, v)
		})})
	}
	for _, pattern := range to.patterns {
		if !slices.Contains(from.patterns, pattern) && !c.noString(from, []string{pattern}) {
			missing([]string{pattern})
		}
	}
	for _, format := range to.formats {
		if !slices.ContainsFunc(from.formats, func(own string) bool { return formatWithin(own, format) }) {
			missing(nil)
		}
	}
	return merge(all...)
}
