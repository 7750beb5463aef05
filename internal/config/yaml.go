package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

// maxValues bounds a config once its aliases are expanded.
const maxValues = 200_000

// A document is a YAML file as JSON, with the way back to its lines.
type document struct {
	file  string
	root  *jsonv.Value
	nodes map[*jsonv.Value]*yaml.Node
	lines map[*jsonv.Value]int // of a member's key, or else of the value
}

func parseYAML(file string, data []byte) (*document, error) {
	var top, next yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	switch err := decoder.Decode(&top); {
	case errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s is empty; mcpsnap init writes a first config", file)
	case err != nil:
		return nil, fmt.Errorf("%s: %s%s", file, strings.TrimPrefix(err.Error(), "yaml: "), syntaxHint(data))
	}
	if err := decoder.Decode(&next); !errors.Is(err, io.EOF) && (err != nil || next.Content[0].Tag != "!!null") {
		return nil, fmt.Errorf("%s holds more than one YAML document; put all servers under one servers key", file)
	}
	d := &document{file: file, nodes: map[*jsonv.Value]*yaml.Node{}, lines: map[*jsonv.Value]int{}}
	var err error
	d.root, err = d.convert(top.Content[0], 0)
	return d, err
}

func syntaxHint(data []byte) string {
	for line := range strings.Lines(string(data)) {
		if open := strings.IndexAny(line, "[{"); open >= 0 && strings.Contains(line[open+1:], " ${") {
			return " (inside [...] or {...}, a value with ${VAR} needs quotes)"
		}
	}
	return ""
}

func (d *document) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", d.file, line, fmt.Errorf(format, args...))
}

func (d *document) convert(n *yaml.Node, depth int) (v *jsonv.Value, err error) {
	if depth > jsonv.MaxDepth || len(d.nodes) > maxValues {
		return nil, d.errorAt(n.Line, "the config is past the limit of %d values or %d levels", maxValues, jsonv.MaxDepth)
	}
	switch n.Kind {
	case yaml.AliasNode:
		return d.convert(n.Alias, depth+1)
	case yaml.MappingNode:
		v, err = d.convertMap(n, depth)
	case yaml.SequenceNode:
		items := make([]*jsonv.Value, len(n.Content))
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = d.convert(n.Content[i], depth+1)
		}
		v = jsonv.NewArray(items...)
	default:
		v = scalar(n)
	}
	d.nodes[v], d.lines[v] = n, n.Line
	return v, err
}

func (d *document) convertMap(n *yaml.Node, depth int) (*jsonv.Value, error) {
	var merged, own []jsonv.Member
	seen := map[string]int{}
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if key.Kind != yaml.ScalarNode {
			return nil, d.errorAt(key.Line, "a key must be plain text")
		}
		if first, ok := seen[key.Value]; ok {
			return nil, d.errorAt(key.Line, "the key %q is already on line %d", key.Value, first)
		}
		seen[key.Value] = key.Line
		value, err := d.convert(n.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		d.lines[value] = key.Line
		if key.Tag != "!!merge" {
			own = append(own, jsonv.Member{Key: key.Value, Value: value})
			continue
		}
		// Of several merged maps the earlier wins, and in an object the later.
		for _, base := range append(value.Items(), value) {
			merged = append(base.Members(), merged...)
		}
	}
	return jsonv.NewObject(append(merged, own...)...), nil
}

// scalar keeps every digit of a number. Dates, and digits with a leading zero
// such as a postcode, stay text.
func scalar(n *yaml.Node) *jsonv.Value {
	switch tag := n.ShortTag(); tag {
	case "!!null":
		return jsonv.NewNull()
	case "!!bool":
		return jsonv.NewBool(strings.EqualFold(n.Value, "true"))
	case "!!int", "!!float":
		if v := jsonv.Of([]byte(n.Value)); v.Kind() == jsonv.Number {
			return v
		}
		var number any
		if padded := strings.Trim(n.Value, "0123456789") == ""; !padded && n.Decode(&number) == nil {
			if literal, err := json.Marshal(number); err == nil {
				return jsonv.NewNumber(string(literal))
			}
		}
	}
	return jsonv.NewString(n.Value)
}

// text returns a scalar as the user typed it, whatever type YAML gives it.
func (d *document) text(v *jsonv.Value) string {
	if v == nil {
		return ""
	}
	return d.nodes[v].Value
}
