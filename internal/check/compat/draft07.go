package compat

import (
	"strings"
	"sync"

	"github.com/xeipuuv/gojsonschema"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// draft07 is the library's built-in copy of the metaschema, which it loads
// without a connection. Its formats are taken out, since the library would hold
// patterns to Go's syntax and clients do not.
var draft07 = sync.OnceValues(func() (*gojsonschema.Schema, error) {
	metaschema, err := gojsonschema.NewReferenceLoader("http://json-schema.org/draft-07/schema").LoadJSON()
	if err != nil {
		return nil, err
	}
	removeFormats(metaschema)
	return gojsonschema.NewSchema(gojsonschema.NewGoLoader(metaschema))
})

func removeFormats(v any) {
	object, _ := v.(map[string]any)
	if _, isKeyword := object["format"].(string); isKeyword {
		delete(object, "format")
	}
	for _, member := range object {
		removeFormats(member)
	}
}

// draft07Problems returns what draft-07 has against a schema, by JSON Pointer.
// The schema is only ever the document, so nothing that it refers to is loaded.
func draft07Problems(root *jsonv.Value) map[string]string {
	var result *gojsonschema.Result
	metaschema, err := draft07()
	if err == nil {
		result, err = metaschema.Validate(gojsonschema.NewRawLoader(root.Any()))
	}
	if err != nil {
		return map[string]string{"": "could not be read as draft-07: " + err.Error()}
	}
	const separator = "\x00"
	problems := map[string]string{}
	for _, e := range result.Errors() {
		if e.Type() != "number_any_of" { // the closest branch's errors follow it
			keys := strings.Split(e.Context().String(separator), separator)[1:]
			problems[jsonv.Pointer("", keys...)] = "is not valid in draft-07: " + e.Description()
		}
	}
	return problems
}
