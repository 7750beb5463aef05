package validator

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// assertionKeyword compiles the keywords that need no subschema.
func (c *compiler) assertionKeyword(n *node, v *jsontree.Value, at string) {
	switch v.Key {
	case "const":
		n.assertOneOf([]jsontree.Value{*v})
	case "enum":
		if c.expect(v, at, arrays) && len(v.Items) == 0 {
			c.fail(at, "must not be empty")
		} else if hasDuplicates(v) {
			c.fail(at, "lists a value twice")
		}
		n.assertOneOf(v.Items)
	case "minimum":
		c.bound(n, v, at, "at least", 0, 1)
	case "maximum":
		c.bound(n, v, at, "at most", -1, 0)
	case "exclusiveMinimum":
		c.bound(n, v, at, "greater than", 1, 1)
	case "exclusiveMaximum":
		c.bound(n, v, at, "less than", -1, -1)
	case "multipleOf":
		c.multiple(n, v, at)
	case "minLength", "maxLength":
		c.size(n, v, at, texts, "character")
	case "minItems", "maxItems":
		c.size(n, v, at, arrays, "item")
	case "minProperties", "maxProperties":
		c.size(n, v, at, objects, "field")
	case "uniqueItems":
		if c.expect(v, at, booleans) && v.Literal == "true" {
			n.assert(arrays, "must not repeat an item", func(v *jsontree.Value) bool { return !hasDuplicates(v) })
		}
	case "pattern":
		source := c.text(v, at)
		pattern := c.pattern(source, at)
		n.assert(texts, "must match the pattern "+source, func(v *jsontree.Value) bool { return pattern.MatchString(v.Text()) })
	case "format":
		if valid, want := format(c.text(v, at)); valid != nil {
			n.assert(texts, "must be "+want, func(v *jsontree.Value) bool { return valid(v.Text()) })
		}
	}
}

func (n *node) assert(kinds typeSet, message string, holds func(*jsontree.Value) bool) {
	n.assertions = append(n.assertions, assertion{kinds, holds, message})
}

func (n *node) assertOneOf(values []jsontree.Value) {
	allowed := make(map[string]bool, len(values))
	spelled := make([]string, len(values))
	for i, v := range values {
		allowed[v.Identity()] = true
		spelled[i] = string(v.JSON())
	}
	message := "must be "
	if len(values) > 1 {
		message += "one of "
	}
	n.assert(anyType, message+strings.Join(spelled, ", "), func(v *jsontree.Value) bool { return allowed[v.Identity()] })
}

// bound asserts that comparing a number with the limit gives from low to high.
func (c *compiler) bound(n *node, limit *jsontree.Value, at, words string, low, high int) {
	if !c.expect(limit, at, numbers) {
		return
	}
	exact := limit.Decimal()
	n.assert(numbers, "must be "+words+" "+limit.Literal, func(v *jsontree.Value) bool {
		order := v.Decimal().Compare(exact)
		return low <= order && order <= high
	})
}

func (c *compiler) multiple(n *node, step *jsontree.Value, at string) {
	exact := step.Decimal()
	if c.expect(step, at, numbers) && exact.Compare(jsontree.Decimal{}) <= 0 {
		c.fail(at, "must be greater than 0")
	}
	n.assert(numbers, "must be a multiple of "+step.Literal, func(v *jsontree.Value) bool { return v.Decimal().IsMultipleOf(exact) })
}

// size asserts a least or greatest length, by the prefix of the limit's keyword.
func (c *compiler) size(n *node, limit *jsontree.Value, at string, kinds typeSet, unit string) {
	count := c.count(limit, at)
	if strings.HasPrefix(limit.Key, "min") {
		n.assert(kinds, "must have at least "+counted(count, unit), func(v *jsontree.Value) bool { return length(v) >= count })
	} else {
		n.assert(kinds, "must have at most "+counted(count, unit), func(v *jsontree.Value) bool { return length(v) <= count })
	}
}

func counted(count int64, unit string) string {
	if count != 1 {
		unit += "s"
	}
	return fmt.Sprint(count, " ", unit)
}

func length(v *jsontree.Value) int64 {
	if v.Kind == jsontree.String {
		return int64(utf8.RuneCountInString(v.Text()))
	}
	return int64(len(v.Items))
}

func hasDuplicates(array *jsontree.Value) bool {
	identities := make([]string, len(array.Items))
	for i := range array.Items {
		identities[i] = array.Items[i].Identity()
	}
	slices.Sort(identities)
	return len(slices.Compact(identities)) < len(array.Items)
}
