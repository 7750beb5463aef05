package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// Canonical returns the instructions and tools of p, the keys of each tool in
// the order of the goldens. Nothing is added or dropped, so what is counted from
// the copy does not depend on the order in which a server spoke.
func Canonical(p *check.Pass) *check.Pass {
	c := &check.Pass{Snapshot: p.Snapshot}
	for _, tool := range p.Tools {
		c.Tools = append(c.Tools, &check.Tool{Name: tool.Name, Value: orderTool(tool.Value)})
	}
	return c
}

func sortTools(tools []contract.Tool) {
	slices.SortFunc(tools, func(a, b contract.Tool) int {
		if a.Name != b.Name {
			return strings.Compare(a.Name, b.Name)
		}
		return slices.Compare(a.Raw, b.Raw)
	})
}

// An order is the keys that come first in some kind of object. The others
// follow alphabetically.
type order []string

var (
	serverOrder = order{"format", "name", callsOnlyKey, protocolsKey, "capabilities"}
	toolOrder   = order{"name", "description", "title", "annotations", "inputSchema", "outputSchema"}
	hintOrder   = order{"title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}
	dataOrder   = order{"name", "description"}
	blockOrder  = order{"type", "role", "uri", "name", "description", "mimeType"}
	// The definitions come after the keywords that use them.
	schemaOrder = order{
		"description", "title", "$schema", "$id", "$ref", "type", "format", "enum", "const", "default",
		"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "minLength", "maxLength", "pattern",
		"minItems", "maxItems", "prefixItems", "items", "properties", "required", "additionalProperties",
		"allOf", "anyOf", "oneOf", "not", "if", "then", "else",
	}
)

// compare orders two different keys.
func (o order) compare(a, b string) int {
	for _, key := range o {
		switch key {
		case a:
			return -1
		case b:
			return 1
		}
	}
	return strings.Compare(a, b)
}

// apply sorts the members of an object, and passes each through child. Any
// other value is ordered as data.
func (o order) apply(v *jsonv.Value, child func(key string, v *jsonv.Value) *jsonv.Value) *jsonv.Value {
	if v.Kind() != jsonv.Object {
		return mapItems(v, orderData)
	}
	members := append(make([]jsonv.Member, 0, 16), v.Members()...) // most fit on the stack
	for i, m := range members {
		if m.Value.Kind() >= jsonv.Array {
			members[i].Value = child(m.Key, m.Value)
		}
	}
	slices.SortFunc(members, func(a, b jsonv.Member) int { return o.compare(a.Key, b.Key) })
	return jsonv.NewObject(members...)
}

// mapItems passes the items of an array through f, and leaves other values be.
func mapItems(v *jsonv.Value, f func(*jsonv.Value) *jsonv.Value) *jsonv.Value {
	if len(v.Items()) == 0 {
		return v
	}
	return v.Map(f)
}

// orderData sorts the keys of a value that is not a schema, and keeps its lists.
func orderData(v *jsonv.Value) *jsonv.Value { return dataOrder.apply(v, asData) }

func asData(_ string, v *jsonv.Value) *jsonv.Value { return orderData(v) }

func asIs(_ string, v *jsonv.Value) *jsonv.Value { return v }

func orderTool(tool *jsonv.Value) *jsonv.Value {
	return toolOrder.apply(tool, func(key string, v *jsonv.Value) *jsonv.Value {
		switch key {
		case "inputSchema", "outputSchema":
			return orderSchema(v)
		case "annotations":
			return hintOrder.apply(v, asData)
		}
		return orderData(v)
	})
}

func orderSchema(s *jsonv.Value) *jsonv.Value { return schemaOrder.apply(s, orderKeyword) }

func orderKeyword(keyword string, v *jsonv.Value) *jsonv.Value {
	switch holds := schema.Holds(keyword); {
	case keyword == "required", keyword == "type":
		return sortNames(v, keyword == "type")
	case holds == schema.HoldsMap, keyword == "dependentRequired":
		return dataOrder.apply(v, func(_ string, named *jsonv.Value) *jsonv.Value {
			if named.Kind() == jsonv.Array && strings.HasPrefix(keyword, "depend") {
				return sortNames(named, false)
			}
			return orderSchema(named)
		})
	case holds == schema.HoldsNone:
		return orderData(v)
	case v.Kind() == jsonv.Array:
		return mapItems(v, orderSchema)
	}
	return orderSchema(v)
}

// sortNames sorts a list of property names, or of types with "null" last.
func sortNames(list *jsonv.Value, types bool) *jsonv.Value {
	list = orderData(list)
	if list.Kind() != jsonv.Array {
		return list
	}
	rank := func(name *jsonv.Value) string {
		if types && name.Text() == "null" {
			return "\xff"
		}
		return name.Text()
	}
	return jsonv.NewArray(sortBy(list.Items(), rank)...)
}

// sortEntries orders prompts, resources or templates, and the keys in them.
func sortEntries(entries []*jsonv.Value) []*jsonv.Value {
	return sortBy(orderData(jsonv.NewArray(entries...)).Items(), func(entry *jsonv.Value) string {
		return cmp.Or(entry.Get("uri").Text(), entry.Get("uriTemplate").Text(), entry.Get("name").Text())
	})
}

// sortBy returns values in the order of their ranks, then of their whole text.
func sortBy(values []*jsonv.Value, rank func(*jsonv.Value) string) []*jsonv.Value {
	values = slices.Clone(values)
	slices.SortFunc(values, func(a, b *jsonv.Value) int {
		if byRank := strings.Compare(rank(a), rank(b)); byRank != 0 {
			return byRank
		}
		return strings.Compare(a.String(), b.String())
	})
	return values
}

func parseEntries(list []json.RawMessage) ([]*jsonv.Value, error) {
	entries := make([]*jsonv.Value, len(list))
	for i, raw := range list {
		var err error
		if entries[i], err = jsonv.Parse(raw); err != nil {
			return nil, err
		}
	}
	return entries, nil
}
