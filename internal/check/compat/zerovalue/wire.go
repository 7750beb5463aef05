package zerovalue

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// sdkWire returns the structuredContent that go-sdk's generic AddTool sends
// for a value, given the tool's output schema.
func sdkWire(root *jsonv.Value) func(any) (json.RawMessage, error) {
	return func(value any) (json.RawMessage, error) {
		data, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		sent := jsonv.Of(data)
		if sent.Kind() == jsonv.Null && root.Get("type").Text() == "object" {
			sent = jsonv.NewObject()
		}
		return withDefaults(sent, root).Raw(), nil
	}
}

// withDefaults adds defaults as go-sdk does: to optional properties only, and
// through no reference or list.
func withDefaults(v, s *jsonv.Value) *jsonv.Value {
	if v.Kind() != jsonv.Object {
		return v
	}
	for _, property := range s.Get("properties").Members() {
		isKey := func(key *jsonv.Value) bool { return key.Text() == property.Key }
		if slices.ContainsFunc(s.Get("required").Items(), isKey) {
			continue
		}
		had := v.Get(property.Key)
		has := had
		if has == nil {
			has = property.Value.Get("default")
		}
		if has != nil {
			has = withDefaults(has, property.Value)
		} else if made := withDefaults(jsonv.NewObject(), property.Value); len(made.Members()) > 0 {
			has = made
		}
		if has != had {
			v = v.With(property.Key, has)
		}
	}
	return v
}

// catchPanic runs a user's code, and returns its panic as an error.
func catchPanic(run func() (json.RawMessage, error)) (_ json.RawMessage, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v", r)
		}
	}()
	return run()
}
