package yamlfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xeipuuv/gojsonschema"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// check holds the document to the published schema, and reports every fault.
func (d *document) check() error {
	var oversized error
	d.root.Walk(func(_ []string, v *jsonv.Value) {
		if v.Oversized() {
			oversized = d.errorAt(d.lines[v], "a number is past the limit of %d digits", jsonv.MaxDigits)
		}
	})
	if oversized != nil {
		return oversized
	}
	result, err := gojsonschema.Validate(gojsonschema.NewBytesLoader(config.Schema), gojsonschema.NewBytesLoader(d.root.Raw()))
	if err != nil {
		return fmt.Errorf("%s: %w", d.file, err)
	}
	type fault struct {
		line int
		text string
	}
	var faults []fault
	for _, e := range result.Errors() {
		at, text := d.explain(e)
		faults = append(faults, fault{d.lines[at], text})
	}
	slices.SortFunc(faults, func(a, b fault) int { return cmp.Or(a.line-b.line, strings.Compare(a.text, b.text)) })
	var errs []error
	for _, f := range faults {
		errs = append(errs, d.errorAt(f.line, "%s", f.text))
	}
	return errors.Join(errs...)
}

// explain finds the value that the validator means, and words its complaint.
// It never quotes the value, which may be a secret.
func (d *document) explain(e gojsonschema.ResultError) (*jsonv.Value, string) {
	const separator = "\x00"
	keys := strings.Split(e.Context().String(separator), separator)[1:]
	at := d.root
	for _, key := range keys {
		at = at.Child(key)
	}
	where := cmp.Or(d.root.PathTo(keys), "the file")
	switch details := e.Details(); e.Type() {
	case "additional_property_not_allowed":
		key := fmt.Sprint(details["property"])
		known := knownKeys(keys)
		return at.Get(key), fmt.Sprintf("unknown key %q in %s%s", key, where, cmp.Or(text.Hint(key, known), "; it takes "+strings.Join(known, ", ")))
	case "invalid_type":
		text := fmt.Sprintf("%s must be %s, not %s", where, yamlWords(details["expected"]), yamlWords(details["given"]))
		if examples := schemaAt(keys).Get("examples").Items(); len(examples) > 0 {
			text += "; for example " + examples[0].String()
		}
		return at, text
	case "enum":
		return at, fmt.Sprintf("%s must be one of %s", where, details["allowed"])
	}
	return at, where + ": " + e.Description()
}

// yamlWords puts a JSON type, or the validator's list of them, in YAML's terms.
func yamlWords(types any) string {
	return strings.NewReplacer(
		",null", "", "[", "", "]", "", ",", " or ", "object", "a map", "array", "a list", "string", "text",
		"integer", "a whole number", "number", "a number", "boolean", "true or false", "null", "empty",
	).Replace(fmt.Sprint(types))
}

// schemaAt returns the part of the published schema for a place in a config.
func schemaAt(keys []string) *jsonv.Value {
	doc := schema.New(jsonv.Of(config.Schema))
	s := doc.Root
	for _, key := range keys {
		s = cmp.Or(s.Get("properties").Get(key), s.Get("items"), s.Get("additionalProperties"))
		if target, _ := doc.Resolve(s); target != nil {
			s = target
		}
	}
	return s
}

func knownKeys(keys []string) (known []string) {
	for _, m := range schemaAt(keys).Get("properties").Members() {
		known = append(known, m.Key)
	}
	return known
}
