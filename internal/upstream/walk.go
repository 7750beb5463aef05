package upstream

import (
	"encoding/base64"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// mapScalars returns v with each string, number, boolean and null replaced by what
// change makes of it. The key is that of the nearest object. What does not change
// is shared with v.
func mapScalars(v *jsonv.Value, key string, change func(key string, v *jsonv.Value) *jsonv.Value) *jsonv.Value {
	if v.Kind() != jsonv.Array && v.Kind() != jsonv.Object {
		return change(key, v)
	}
	members, i, changed := v.Members(), 0, false
	mapped := v.Map(func(child *jsonv.Value) *jsonv.Value {
		if members != nil {
			key, i = members[i].Key, i+1
		}
		now := mapScalars(child, key, change)
		changed = changed || now != child
		return now
	})
	if changed {
		return mapped
	}
	return v
}

// mapTexts returns a request or response with change applied to each string, to
// each key, and to the bytes of a binary body.
func mapTexts(message *jsonv.Value, change func(string) string) *jsonv.Value {
	switch message.Kind() {
	case jsonv.String:
		return jsonv.NewString(change(message.Text()))
	case jsonv.Object:
		members := make([]jsonv.Member, len(message.Members()))
		for i, m := range message.Members() {
			members[i] = member(change(m.Key), mapTexts(m.Value, change))
			if m.Key != binaryBody {
				continue
			}
			if data, err := base64.StdEncoding.DecodeString(m.Value.Text()); err == nil && len(data) > 0 {
				members[i].Value = jsonv.NewString(base64.StdEncoding.EncodeToString([]byte(change(string(data)))))
			}
		}
		return jsonv.NewObject(members...)
	}
	return message.Map(func(item *jsonv.Value) *jsonv.Value { return mapTexts(item, change) })
}
