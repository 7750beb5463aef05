package probe

import (
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

// example returns a value for an argument that the sample leaves out, or nil.
func example(written shape) *jsonv.Value {
	s := written.around(nil)
	for _, v := range append(s.get("examples").Items(), s.get("default")) {
		if v != nil && v.Kind() != jsonv.Null && s.accepts(v) {
			return v
		}
	}
	return nil
}
