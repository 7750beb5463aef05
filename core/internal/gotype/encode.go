package gotype

import (
	"encoding"
	"reflect"
	"slices"
	"strconv"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
	"github.com/mcpsnap/mcpsnap/internal/jsonfields"
)

// Encode returns what encoding/json makes of a pointer to value, but with nil
// slices and maps empty and not null, except beneath a verbatim key. A nil
// pointer stands for its zero value.
func Encode(value any, verbatim []string) (*jsontree.Pooled, error) {
	if value == nil {
		return jsontree.MarshalPooled(nil)
	}
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Pointer {
		v = reflect.New(v.Type())
		v.Elem().Set(reflect.ValueOf(value))
	} else if v.IsNil() {
		v = reflect.New(v.Type().Elem())
	}
	tree, err := jsontree.MarshalPooled(v.Interface())
	if err == nil && tree.Sparse {
		fillNils(&tree.Value, v, verbatim)
	}
	return tree, err
}

// fillNils replaces each null in tree that came from a nil slice or map in v.
func fillNils(tree *jsontree.Value, v reflect.Value, verbatim []string) {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() || codecsOf(v.Type()).encode != byKind {
		return
	}
	if tree.Kind == jsontree.Null {
		fillNil(tree, v.Type())
		return
	}
	var entries map[string]reflect.Value
	if v.Kind() == reflect.Map {
		entries = entriesOf(v)
	}
	for i := range tree.Items {
		item := &tree.Items[i]
		isVerbatim := tree.Kind == jsontree.Object && slices.Contains(verbatim, item.Key)
		if !item.Sparse || isVerbatim && item.Kind != jsontree.Null {
			continue
		}
		switch v.Kind() {
		case reflect.Struct:
			if f := jsonfields.Of(v.Type()).ByKey[item.Key]; f != nil {
				fillNils(item, v.FieldByIndex(f.Index), verbatim)
			}
		case reflect.Map:
			fillNils(item, entries[item.Key], verbatim)
		default:
			fillNils(item, v.Index(i), verbatim)
		}
	}
}

func fillNil(null *jsontree.Value, t reflect.Type) {
	switch {
	case isBytes(t):
		null.Kind, null.Literal = jsontree.String, `""`
	case t.Kind() == reflect.Slice:
		null.Kind = jsontree.Array
	case t.Kind() == reflect.Map:
		null.Kind = jsontree.Object
	}
}

// entriesOf returns a map's values by their keys in JSON.
func entriesOf(m reflect.Value) map[string]reflect.Value {
	entries := make(map[string]reflect.Value, m.Len())
	for key, value := range m.Seq2() {
		entries[keyText(key)] = value
	}
	return entries
}

func keyText(key reflect.Value) string {
	switch {
	case key.Kind() == reflect.String:
		return string([]rune(key.String())) // replaces invalid UTF-8 as encoding/json does
	case key.Kind() == reflect.Pointer && key.IsNil():
		return ""
	case implements[encoding.TextMarshaler](key.Type()):
		text, _ := key.Interface().(encoding.TextMarshaler).MarshalText() // it has just succeeded
		return string(text)
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10)
	default:
		return strconv.FormatUint(key.Uint(), 10)
	}
}
