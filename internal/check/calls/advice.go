package calls

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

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

// hideMost reports whether masks by path would hide the whole of a result's data,
// or more than half of its values. Masks for one or two single values never do,
// however small the result.
func hideMost(call contract.Call, masks []store.Mask) bool {
	const fewValues = 2
	answer := jsonv.NewObject().With("result", jsonv.Of(call.Result)).With("error", jsonv.Of(call.Error))
	masks = slices.DeleteFunc(slices.Clone(masks), func(m store.Mask) bool { return m.Path == "" })
	wide := false // a mask takes a whole list, object or block of text
	for _, m := range masks {
		// Python's SDKs wrap a plain value as {"result": value}.
		if slices.Contains([]string{"$", "result", "result.structuredContent", "result.content", "result.contents", "result.messages"}, m.Path) {
			return true
		}
		v, _ := masking.Pick(answer, m.Path) // nil for a path to several values
		wide = wide || v.Kind() >= jsonv.Array || blockText().MatchString(m.Path)
	}
	call.Again = nil
	masked, _ := store.ApplyMasks([]contract.Call{call}, masks, nil)
	before, after := countValues(data(call), ""), countValues(data(masked[0]), "")
	return (wide || before-after > fewValues) && (after == 0 || 2*after < before)
}

// blockText matches the path of the text of a block.
var blockText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(result\.)?(contents?|messages)\[\d*\]\.(content\.)?text$`)
})

// data returns the structured content of a call's result, or else all of its answer.
func data(call contract.Call) *jsonv.Value {
	result := jsonv.Of(call.Result)
	return cmp.Or(result.Get(textform.StructuredKey), result, jsonv.Of(call.Error))
}

// countValues counts the scalars under a key that are the tool's own, and not masked.
func countValues(v *jsonv.Value, key string) (n int) {
	if slices.Contains([]string{"_meta", "type", "role", "mimeType", "isError", "resultType", "ttlMs", "cacheScope"}, key) {
		return 0
	}
	v = cmp.Or(textform.HeldJSON(v.Text()), v)
	for _, m := range v.Members() {
		n += countValues(m.Value, m.Key)
	}
	for _, item := range v.Items() {
		n += countValues(item, key)
	}
	if _, _, masked := masking.TypeOf(v); v != nil && v.Kind() < jsonv.Array && !masked {
		n++
	}
	return n
}
