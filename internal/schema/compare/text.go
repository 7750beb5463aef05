package compare

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema/regular"
)

// longestString is the most characters in a string of a witness.
const longestString = 100_000

// formatExamples returns strings of a format, the most ordinary first. It
// returns nil for a format that the validator does not assert.
func formatExamples(format string) []string {
	switch format {
	case "date-time":
		return []string{"2025-01-31T12:00:00Z", "2025-01-31T12:00:00+01:00", "2025-01-31T12:00:00.123456Z", "2025-01-31t12:00:00z"}
	case "date":
		return []string{"2025-01-31", "1999-12-01"}
	case "time":
		return []string{"12:00:00Z", "12:00:00.5+01:00"}
	case "duration":
		return []string{"P1D", "PT1H30M", "P2W"}
	case "period":
		return []string{"2025-01-31T12:00:00Z/P1D"}
	case "email":
		return []string{"a@example.com", "b@example.org", "a@b", "a!b@example.com"}
	case "hostname":
		return []string{"example.com", "a", "a-1.example.org"}
	case "ipv4":
		return []string{"192.0.2.1", "198.51.100.200"}
	case "ipv6":
		return []string{"2001:db8::1", "::1", "::ffff:192.0.2.1"}
	case "uri", "iri":
		return []string{"https://example.com", "http://example.org/a?b=c", "urn:example:a"}
	case "uri-reference", "iri-reference":
		return []string{"https://example.com", "/a", "a"}
	case "uri-template":
		return []string{"https://example.com/{id}", "a"}
	case "uuid":
		return []string{"123e4567-e89b-42d3-a456-426614174000", "12345678-1234-1234-1234-123456789ABC"}
	case "json-pointer":
		return []string{"/a", "/a/0", ""}
	case "relative-json-pointer":
		return []string{"0", "1/a"}
	case "regex":
		return []string{"a", "^a b+$"}
	case "semver":
		return []string{"1.0.0", "1.2.3-rc.1"}
	}
	return nil
}

// formatLengths returns bounds on the length of any string of a format.
func formatLengths(format string) span {
	switch format {
	case "date":
		return span{10, 10}
	case "uuid":
		return span{36, 36}
	case "ipv4":
		return span{7, 15}
	case "date-time":
		return span{20, unlimited}
	case "time", "duration", "email", "hostname", "ipv6", "uri", "iri":
		return span{1, unlimited}
	}
	return span{0, unlimited}
}

// formatWithin reports that every string of one format is also of another.
func formatWithin(narrow, wide string) bool {
	return narrow == wide || wide == narrow+"-reference" ||
		strings.HasPrefix(narrow, "uri") && narrow != "uri-template" && (wide == "i"+narrow[1:] || wide == "iri-reference")
}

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
		if r.spend(50); result.outcome == regular.Unknown {
			r.spend(baseSteps / 16)
		}
	}
	return result
}

// noString reports that every string of s is certain to match one of avoid.
func (r *reader) noString(s *shape, avoid []string) bool {
	return s.size.min > s.size.max || r.search(s, avoid).outcome == regular.None
}

// texts yields strings that may fit s and match none of avoid.
func (r *reader) texts(s *shape, avoid []string) values {
	return func(yield func(*jsonv.Value) bool) {
		offer := func(text string) bool { return yield(jsonv.NewString(text)) }
		for _, format := range s.formats {
			for _, example := range formatExamples(format) {
				if !offer(example) || !offer(lengthened(example, s.size.min)) {
					return
				}
			}
		}
		// An empty string makes a poor example, so it comes after some others.
		shunned := avoid
		for range 3 {
			found := r.search(s.sized(span{1, unlimited}), shunned)
			if found.outcome != regular.Found {
				break
			}
			if !offer(found.text) {
				return
			}
			shunned = append(slices.Clip(shunned), exactly(found.text))
		}
		for _, text := range [...]string{"", "a b", "A", "1", "%(\\{", "Aa1!aaaa", "Aa1!aaaaaaaaaaaa", "a@example.com", "a-b"} {
			if !offer(text) {
				return
			}
		}
		for i := 1; i <= longestArray && len(s.patterns)+len(s.formats) == 0; i++ {
			if !offer(strings.Repeat("a", min(max(s.size.min-1, 0), longestString)) + strconv.FormatInt(int64(i), 36)) {
				return
			}
		}
	}
}

// lengthened pads the example of a format toward a length, in a way that keeps
// an address, a host name or a path what it is.
func lengthened(example string, length int) string {
	const longestLabel = 60
	pad := []byte(strings.Repeat("a", min(max(length-len(example), 1), longestString)))
	if strings.Contains(example, "/") || !strings.Contains(example, "example") {
		return example + "/" + string(pad[1:])
	}
	for i := len(pad) - 1; i > 0; i -= longestLabel {
		pad[i] = '.'
	}
	return strings.Replace(example, "example", string(pad)+"example", 1)
}

// exactly returns the pattern that matches the given texts and nothing else.
func exactly(texts ...string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = regexp.QuoteMeta(text)
	}
	return "^(?:" + strings.Join(quoted, "|") + ")$"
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
	text := changed(strings.Join(was, " and "), strings.Join(now, " and "))
	return append(found, c.differ(constraint(text), a, b, c.mismatched)...)
}

func listWords(keyword string, list []string) string {
	if len(list) == 0 {
		return "no " + keyword
	}
	return keyword + " " + jsonv.NewString(strings.Join(list, " and ")).Brief()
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
