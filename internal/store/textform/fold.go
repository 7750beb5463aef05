// Package textform spells JSON and plain text for the person who reviews a
// golden, and reads that spelling back without loss.
package textform

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// The wrappers: objects of one member that stand for a string. A real key that
// looks like one of them is written with one more "$".
const (
	Lines = "$lines" // the lines of the string
	JSON  = "$json"  // the JSON that the string holds
	Same  = "$same"  // the name of the member whose JSON the string holds
)

// Wrap returns a wrapper around v.
func Wrap(wrapper string, v *jsonv.Value) *jsonv.Value {
	return jsonv.NewObject(jsonv.Member{Key: wrapper, Value: v})
}

// FoldKey returns the spelling of an object's key in a golden.
func FoldKey(key string) string {
	if likeWrapper(key) {
		return "$" + key
	}
	return key
}

func unfoldKey(key string) string {
	if strings.HasPrefix(key, "$$") && likeWrapper(key) {
		return key[1:]
	}
	return key
}

func isWrapper(key string) bool { return key == Lines || key == JSON || key == Same }

func likeWrapper(key string) bool {
	dollars := len(key) - len(strings.TrimLeft(key, "$"))
	return dollars > 0 && isWrapper(key[dollars-1:])
}

// MaxLines is the most lines that are worth a line each in a golden. Nobody reads
// more, and each takes some hundred bytes to compare.
const MaxLines = 100_000

// Fold returns v with each string of several lines as a [Lines] wrapper.
func Fold(v *jsonv.Value) *jsonv.Value {
	if breaks := strings.Count(v.Text(), "\n"); breaks == 0 || breaks >= MaxLines {
		return rewrite(v, FoldKey, Fold)
	}
	var lines []*jsonv.Value
	for line := range strings.SplitSeq(v.Text(), "\n") {
		lines = append(lines, jsonv.NewString(line))
	}
	return Wrap(Lines, jsonv.NewArray(lines...))
}

// Unfold undoes Fold, and turns each [JSON] wrapper into compact text.
func Unfold(v *jsonv.Value) *jsonv.Value {
	if len(v.Members()) == 1 {
		if held := v.Get(JSON); held != nil {
			return jsonv.NewString(Unfold(held).String())
		}
		if list := v.Get(Lines); list.Kind() == jsonv.Array {
			lines := make([]string, len(list.Items()))
			for i, line := range list.Items() {
				lines[i] = line.Text()
			}
			return jsonv.NewString(strings.Join(lines, "\n"))
		}
	}
	return rewrite(v, unfoldKey, Unfold)
}

// rewrite maps the keys and children of v, and copies it only if one changes.
func rewrite(v *jsonv.Value, key func(string) string, child func(*jsonv.Value) *jsonv.Value) *jsonv.Value {
	var items []*jsonv.Value
	for i, old := range v.Items() {
		if item := child(old); item != old {
			if items == nil {
				items = slices.Clone(v.Items())
			}
			items[i] = item
		}
	}
	var members []jsonv.Member
	for i, old := range v.Members() {
		if m := (jsonv.Member{Key: key(old.Key), Value: child(old.Value)}); m != old {
			if members == nil {
				members = slices.Clone(v.Members())
			}
			members[i] = m
		}
	}
	switch {
	case items != nil:
		return jsonv.NewArray(items...)
	case members != nil:
		return jsonv.NewObject(members...)
	}
	return v
}
