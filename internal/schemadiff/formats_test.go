package schemadiff

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// The comparer trusts its examples of a format without asking the validator.
func TestFormatExamplesHold(t *testing.T) {
	const formats = "date-time date time iso-date-time iso-time duration email hostname ipv4 ipv6 url uri " +
		"uri-reference uri-template uuid json-pointer json-pointer-uri-fragment relative-json-pointer regex byte"
	for format := range strings.FieldsSeq(formats) {
		doc := schema.New(part{}.made("format", jsonv.NewString(format)).Value)
		if len(formatExamples(format)) == 0 {
			t.Errorf("%s has no example", format)
		}
		for _, example := range formatExamples(format) {
			violations, err := doc.Validate(jsonv.NewString(example))
			if err != nil || len(violations) > 0 || !formatLengths(format).holds(utf8.RuneCountInString(example)) {
				t.Errorf("%q is not of the format %s: %v %v", example, format, violations, err)
			}
		}
	}
}
