package suite

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A history holds the calls so far, under each name that a reference may use:
// the call's ID, or its label alone.
type history map[string]contract.Call

func (h history) add(c contract.Call) {
	h[c.ID()] = c
	if known, taken := h[c.Label]; c.Label != "" && (!taken || known.ID() != c.Label) {
		h[c.Label] = c
	}
}

// checkReferences makes sure that each reference in args names an earlier call.
func (h history) checkReferences(args *jsonv.Value) error {
	var errs []error
	args.Walk(func(_ []string, v *jsonv.Value) {
		from := v.Get(config.FromKey)
		if from == nil {
			return
		}
		if _, ok := h[from.Text()]; !ok {
			hint := text.Hint(from.Text(), slices.Sorted(maps.Keys(h)))
			errs = append(errs, fmt.Errorf("%s names %s, which is no earlier call%s", config.FromKey, from, hint))
		} else if v.Get(config.PathKey).Text() == "" || len(v.Members()) != 2 {
			errs = append(errs, fmt.Errorf("%s needs a %s beside it, and nothing else", config.FromKey, config.PathKey))
		}
	})
	return errors.Join(errs...)
}

// resolve returns v with each reference replaced by the value that it names.
func (h history) resolve(v *jsonv.Value) (resolved *jsonv.Value, err error) {
	from := v.Get(config.FromKey)
	if from == nil {
		resolved = v.Map(func(inner *jsonv.Value) *jsonv.Value {
			inner, innerErr := h.resolve(inner)
			err = errors.Join(err, innerErr)
			return inner
		})
		return resolved, err
	}
	source := h[from.Text()]
	if source.Result == nil || source.Failed() && !source.WantError {
		return nil, fmt.Errorf("it takes a value from %s, which failed", source.ID())
	}
	picked, err := store.Pick(source.Result, v.Get(config.PathKey).Text())
	if err != nil {
		return nil, fmt.Errorf("it takes a value from %s: %w", source.ID(), err)
	}
	return jsonv.Of(picked), nil
}
