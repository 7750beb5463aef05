package calls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking"
	"github.com/mcpsnap/mcpsnap/internal/store"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

const addToCall = "Add to the call, or for all calls: "

// advise returns what to add to a call so that its golden holds: the masks,
// unless they would leave a golden that tests next to nothing.
func (m *Masking) advise(call contract.Call, masks []store.Mask) (advice string, areMasks bool) {
	if call.Shape || !hideMost(call, masks) {
		return m.Spell(masks), true
	}
	return cmp.Or(m.SpellShape, "golden: shape") + ", which keeps keys and types alone; " +
		"but if the cause is data left from an earlier run, have the server keep its data in ${mcpsnap.tmp}", false
}

// hideMost reports whether masks by path would hide more than half of the values
// in a result. A mask or two for single values never do, however small the result.
func hideMost(call contract.Call, masks []store.Mask) bool {
	const fewValues = 2
	answer := jsonv.NewObject().With("result", jsonv.Of(call.Result)).With("error", jsonv.Of(call.Error))
	masks = slices.DeleteFunc(slices.Clone(masks), func(m store.Mask) bool { return m.Path == "" })
	wide := slices.ContainsFunc(masks, func(m store.Mask) bool {
		v, err := masking.Pick(answer, m.Path)
		isText := strings.HasSuffix(m.Path, "].text") && (strings.Contains(m.Path, "content") || strings.Contains(m.Path, "messages"))
		return err == nil && (v.Kind() >= jsonv.Array || isText || m.Path == "$")
	})
	if !wide && len(masks) <= fewValues {
		return false
	}
	call.Again = nil
	masked, _ := store.ApplyMasks([]contract.Call{call}, masks, nil)
	before, after := countValues(jsonv.Of(call.Result), ""), countValues(jsonv.Of(masked[0].Result), "")
	return after == 0 || 2*after < before
}

// countValues counts the scalars of a result that are the tool's own, and not masked.
func countValues(v *jsonv.Value, key string) (n int) {
	if held := textform.HeldJSON(v.Text()); held != nil {
		v = held
	}
	for _, m := range v.Members() {
		n += countValues(m.Value, m.Key)
	}
	for _, item := range v.Items() {
		n += countValues(item, key)
	}
	ofProtocol := []string{"type", "role", "mimeType", "isError", "resultType", "ttlMs", "cacheScope"}
	if _, _, masked := masking.TypeOf(v); v != nil && v.Kind() < jsonv.Array && !masked && !slices.Contains(ofProtocol, key) {
		n++
	}
	if key == "_meta" {
		return 0
	}
	return n
}
