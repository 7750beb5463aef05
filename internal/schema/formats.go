package schema

import (
	"encoding/json"
	"errors"
	"math"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpsnap/mcpsnap/internal/formats"
)

var errFormat = errors.New("clients check formats")

func registerFormats(c *jsonschema.Compiler) {
	for _, format := range clientFormats() {
		c.RegisterFormat(format)
	}
}

// clientFormats give the verdicts of JavaScript clients. On the formats that are
// left out, the validation library agrees with them.
var clientFormats = sync.OnceValue(func() []*jsonschema.Format {
	unchecked := func(string) bool { return true }
	list := []*jsonschema.Format{
		format("int32", func(n json.Number) bool { return isWholeIn(n, math.MinInt32, math.MaxInt32) }),
		format("int64", func(n json.Number) bool { return isWholeIn(n, -math.MaxFloat64, math.MaxFloat64) }),
		format("iri", unchecked), format("iri-reference", unchecked), format("period", unchecked), format("semver", unchecked),
	}
	for name, accepts := range formats.ByName() {
		list = append(list, format(name, accepts))
	}
	return list
})

// format returns a format that judges the values of one JSON type.
func format[T string | json.Number](name string, accepts func(T) bool) *jsonschema.Format {
	return &jsonschema.Format{Name: name, Validate: func(v any) error {
		if value, ok := v.(T); ok && !accepts(value) {
			return errFormat
		}
		return nil
	}}
}

func isWholeIn(n json.Number, least, most float64) bool {
	f, _ := n.Float64()
	return f == math.Trunc(f) && least <= f && f <= most
}
