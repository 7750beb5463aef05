package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// These bound a config, also once its aliases are expanded.
const (
	maxValues = 200_000
	maxBytes  = 4 << 20
)

// A document is a YAML file as JSON, with the way back to its lines.
type document struct {
	file  string
	root  *jsonv.Value
	nodes map[*jsonv.Value]*yaml.Node
	lines map[*jsonv.Value]int // of a member's key, or else of the value
	size  int                  // of the keys and scalars so far
}

func parseYAML(file string, data []byte) (*document, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", file, maxBytes>>20)
	}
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

// syntaxHint points at the likely cause of a syntax error. The parser often
// names an earlier line, and never the slip.
func syntaxHint(data []byte) string {
	for i, line := range strings.Split(string(data), "\n") {
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		slip := ""
		switch open := strings.IndexAny(line, "[{"); {
		case strings.HasPrefix(line[len(indent):], "#"):
		case strings.Contains(indent, "\t"):
			slip = "YAML is indented with spaces, not tabs"
		case strings.Contains(line, "\u00a0"):
			slip = "YAML does not take a no-break space for a space"
		case strings.HasPrefix(line, "```"):
			slip = "remove the Markdown fence"
		case strings.HasPrefix(line, "+ "):
			slip = "remove the + that a diff puts before each new line"
		case open >= 0 && (strings.Contains(line[open:], " ${") || strings.HasPrefix(line[open:], "[${")):
			slip = "inside [...] or {...}, a value with ${VAR} needs quotes"
		case open >= 0 && line[open] == '{' && regexp.MustCompile(`[{,] *[\w.]+\[\d*\][\w.\[\]]* *:`).MatchString(line):
			slip = "inside {...}, a path with [ ] needs quotes"
		}
		if slip != "" {
			return fmt.Sprintf(" (line %d: %s)", i+1, slip)
		}
	}
	return ""
}

func (d *document) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", d.file, line, fmt.Errorf(format, args...))
}

func (d *document) convert(n *yaml.Node, depth int) (v *jsonv.Value, err error) {
	if d.size += len(n.Value); depth > jsonv.MaxDepth || len(d.nodes) > maxValues || d.size > maxBytes {
		return nil, d.errorAt(n.Line, "with its aliases expanded, the config is past the limit of %d values, %d levels or %d MiB",
			maxValues, jsonv.MaxDepth, maxBytes>>20)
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
		d.size += len(key.Value)
		value, err := d.convert(n.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		d.lines[value] = key.Line
		if key.Tag != "!!merge" {
			own = append(own, jsonv.Member{Key: key.Value, Value: value})
			continue
		}
		if value.Kind() != jsonv.Object && value.Kind() != jsonv.Array {
			return nil, d.errorAt(key.Line, "<< merges a map, as in <<: *name")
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
