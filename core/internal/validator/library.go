package validator

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// libraryKeywords depend on what other subschemas matched.
var libraryKeywords = []string{"contains", "unevaluatedItems", "unevaluatedProperties"}

// delegate has jsonschema-go judge n's values if n uses any of libraryKeywords.
func (c *compiler) delegate(n *node) {
	unused := func(keyword string) bool { return n.source.Member(keyword) == nil }
	used := slices.DeleteFunc(slices.Clone(libraryKeywords), unused)
	if len(used) == 0 {
		return
	}
	ref := url.URL{Scheme: "schema", Opaque: "document", Fragment: strings.TrimPrefix(n.pointer, "#")}
	resolved, err := (&jsonschema.Schema{Ref: ref.String()}).Resolve(&jsonschema.ResolveOptions{
		Loader: func(*url.URL) (*jsonschema.Schema, error) {
			document := new(jsonschema.Schema)
			return document, json.Unmarshal(c.document.JSON(), document)
		},
	})
	if err != nil {
		c.fail(n.pointer, "%v", err)
		return
	}
	n.library = &assertion{
		kinds:   arrays | objects,
		message: "does not satisfy the schema's " + strings.Join(used, " and "),
		holds: func(v *jsontree.Value) bool {
			var instance any
			return json.Unmarshal(v.JSON(), &instance) == nil && resolved.Validate(instance) == nil
		},
	}
}
