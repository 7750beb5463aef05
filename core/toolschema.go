package core

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// completeRoot checks the root of a tool's schema, and adds an empty properties
// if there is none, which some clients refuse.
func completeRoot(root *jsontree.Value) error {
	if t := root.Member("type"); t == nil || t.Literal != `"object"` {
		return errors.New(`the root must have type "object": use a struct or a map`)
	}
	if root.Member("properties") == nil {
		root.Items = append(root.Items, jsontree.Value{Key: "properties", Kind: jsontree.Object})
	}
	for _, property := range root.Member("properties").Items {
		if property.Kind == jsontree.Boolean {
			return fmt.Errorf("property %q is a bare %s, for which clients refuse the whole tool list", property.Key, property.Literal)
		}
	}
	return nil
}

// checkToolSchema refuses a legal schema that clients cannot use for a tool.
func (r role) checkToolSchema(s *schema, root *jsontree.Value, verbatim []string) error {
	if at := s.ClosedArray(); at != "" {
		return fmt.Errorf("%s: clients misread items: false; bound the array with maxItems", at)
	}
	if r == forInput {
		return checkInput(s, root)
	}
	if at := s.Nullable(verbatim); at != "" {
		return fmt.Errorf("%s: admits null; give it a type without null, and leave it out when empty", at)
	}
	return nil
}

// checkInput refuses the legal input schemas for which a client drops the tool.
func checkInput(s *schema, root *jsontree.Value) error {
	const maxArgumentName = 64
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		if root.Member(keyword) != nil {
			return fmt.Errorf("clients refuse %s at the root; move it into a property", keyword)
		}
	}
	for _, property := range root.Member("properties").Items {
		if !isName(property.Key, maxArgumentName) {
			return fmt.Errorf("clients refuse the argument name %q; use 1 to %d ASCII letters, digits, hyphens, underscores and dots", property.Key, maxArgumentName)
		}
	}
	if at := s.ArrayWithoutItems(); at != "" {
		return fmt.Errorf("%s: clients refuse an array without items", at)
	}
	return checkHeaders(s.raw)
}

// checkHeaders has the SDK judge x-mcp-header, which it does only by panicking.
func checkHeaders(input json.RawMessage) (err error) {
	if !bytes.Contains(input, []byte(`"x-mcp-header"`)) {
		return nil
	}
	defer func() {
		if refusal := recover(); refusal != nil {
			err = fmt.Errorf("%v", refusal)
		}
	}()
	mcp.NewServer(&mcp.Implementation{}, nil).AddTool(&mcp.Tool{Name: "tool", InputSchema: input}, nil)
	return nil
}
