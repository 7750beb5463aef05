package core

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// formOf cuts a schema down to what the protocol allows in a form, which clients
// hold servers to. The answer is still checked against all of it.
func formOf(schema *jsontree.Value) (json.RawMessage, error) {
	if open := schema.Member("additionalProperties"); open == nil || open.Literal != "false" || schema.Member("properties") == nil {
		return nil, errors.New("the answer's type must be a struct")
	}
	form := schema.Clone()
	keepOnly(&form, "type", "properties", "required")
	fields := form.Member("properties").Items
	for i := range fields {
		if !cutToField(&fields[i]) {
			return nil, fmt.Errorf("field %q: a form takes only strings, numbers, booleans and lists of strings with an enum tag", fields[i].Key)
		}
	}
	return form.JSON(), nil
}

// cutToField cuts down the schema of a field, and reports whether a form can have it.
func cutToField(field *jsontree.Value) bool {
	keywords := []string{"type", "title", "description", "default"}
	switch textOf(field, "type") {
	case "boolean":
	case "number", "integer":
		keywords = append(keywords, "minimum", "maximum")
	case "string":
		keywords = append(keywords, "enum", "minLength", "maxLength")
		if slices.Contains([]string{"email", "uri", "date", "date-time"}, textOf(field, "format")) {
			keywords = append(keywords, "format")
		}
	case "array":
		items := field.Member("items")
		if items == nil || textOf(items, "type") != "string" || items.Member("enum") == nil {
			return false
		}
		keepOnly(items, "type", "enum")
		keywords = append(keywords, "items", "minItems", "maxItems")
	default:
		return false
	}
	keepOnly(field, keywords...)
	return true
}

func keepOnly(object *jsontree.Value, keys ...string) {
	object.Items = slices.DeleteFunc(object.Items, func(member jsontree.Value) bool { return !slices.Contains(keys, member.Key) })
}

// textOf returns the text of a member, or "" if that is no string.
func textOf(object *jsontree.Value, key string) string {
	if member := object.Member(key); member != nil && member.Kind == jsontree.String {
		return member.Text()
	}
	return ""
}
