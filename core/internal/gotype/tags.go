package gotype

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// applyTags adds what a field's tags say to its schema. A tag that constrains
// strings or numbers applies to the elements when the field is a list.
func applyTags(s *jsonschema.Schema, tags reflect.StructTag) error {
	leaf := s
	for leaf.Type == "array" && leaf.Items != nil {
		leaf = leaf.Items
	}
	for _, tag := range []struct {
		name  string
		on    *jsonschema.Schema
		wants string // the type that on must have, if any
		set   func(string) error
	}{
		{"jsonschema", s, "", func(text string) error { return describe(s, text) }},
		{"required", s, "", checkBool},
		{"default", s, "", func(text string) (err error) { s.Default, err = literal(s, text); return err }},
		{"minItems", s, "array", setJSON(&s.MinItems)},
		{"maxItems", s, "array", setJSON(&s.MaxItems)},
		{"uniqueItems", s, "array", setJSON(&s.UniqueItems)},
		{"enum", leaf, "", func(text string) error { return enumerate(leaf, text) }},
		{"minimum", leaf, "number", setNumber(&leaf.Minimum)},
		{"maximum", leaf, "number", setNumber(&leaf.Maximum)},
		{"exclusiveMinimum", leaf, "number", setNumber(&leaf.ExclusiveMinimum)},
		{"exclusiveMaximum", leaf, "number", setNumber(&leaf.ExclusiveMaximum)},
		{"multipleOf", leaf, "number", setNumber(&leaf.MultipleOf)},
		{"minLength", leaf, "string", setJSON(&leaf.MinLength)},
		{"maxLength", leaf, "string", setJSON(&leaf.MaxLength)},
		{"pattern", leaf, "string", func(text string) error { leaf.Pattern = text; return nil }},
		{"format", leaf, "string", func(text string) error { leaf.Format = text; return nil }},
	} {
		text, ok := tags.Lookup(tag.name)
		if !ok {
			if strings.Contains(" "+string(tags), " "+tag.name+`:"`) {
				return fmt.Errorf("tag %s is malformed: its value is a Go string, so double each backslash", tag.name)
			}
			continue
		}
		if has := strings.Replace(tag.on.Type, "integer", "number", 1); tag.wants != "" && has != "" && has != tag.wants {
			return fmt.Errorf("tag %s does not apply to type %s", tag.name, tag.on.Type)
		}
		if err := tag.set(text); err != nil {
			return fmt.Errorf("tag %s: %w", tag.name, err)
		}
	}
	return nil
}

// describe takes the jsonschema tag as go-sdk does, refusals included.
func describe(s *jsonschema.Schema, text string) error {
	if word, _, found := strings.Cut(text, "="); text == "" || found && !strings.ContainsAny(word, " \t\n") {
		return errors.New(`must be a description; constraints have tags of their own, as in minimum:"1"`)
	}
	s.Description = text
	return nil
}

func checkBool(text string) error {
	if text != "true" && text != "false" {
		return errors.New("must be true or false")
	}
	return nil
}

// setJSON never writes through a pointer that the keyword holds already: a type's
// own schema may share it.
func setJSON[T any](keyword *T) func(string) error {
	return func(text string) error {
		var value T
		if json.Unmarshal([]byte(text), &value) != nil {
			return fmt.Errorf("cannot use %q", text)
		}
		*keyword = value
		return nil
	}
}

// setNumber refuses a number that the schema, which holds a float64, would round.
func setNumber(keyword **float64) func(string) error {
	return func(text string) error {
		if err := setJSON(keyword)(text); err != nil {
			return err
		}
		written, _ := jsontree.Parse([]byte(text)) // neither can fail: text is a JSON number
		held, _ := jsontree.Marshal(*keyword)
		if written.Identity() != held.Identity() {
			return fmt.Errorf("%s would be rounded to %s", text, held.Literal)
		}
		return nil
	}
}

// literal reads a value in a tag: bare text for a string, and JSON otherwise. A type
// that can be anything takes either.
func literal(s *jsonschema.Schema, text string) (json.RawMessage, error) {
	switch isJSON := json.Valid([]byte(text)); {
	case s.Type == "string", !isJSON && slices.Contains(s.Types, "string"):
		return json.Marshal(text)
	case isJSON:
		return json.RawMessage(text), nil
	default:
		return nil, fmt.Errorf("%q is not JSON", text)
	}
}

func enumerate(s *jsonschema.Schema, list string) error {
	s.Enum = nil
	for text := range strings.SplitSeq(list, ",") {
		raw, err := literal(s, strings.TrimSpace(text))
		if err != nil {
			return err
		}
		var value any
		if n, err := strconv.ParseInt(string(raw), 10, 64); err == nil {
			value = n // a float64 would round it
		} else if u, err := strconv.ParseUint(string(raw), 10, 64); err == nil {
			value = u
		} else if err := json.Unmarshal(raw, &value); err != nil {
			return err
		}
		s.Enum = append(s.Enum, value)
	}
	return nil
}
