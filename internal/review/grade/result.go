package grade

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking/shape"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

const structuredKey = textform.StructuredKey

// shownValues is how many changed values of one result are spelt out.
const shownValues = 5

// A resultDiff gathers the changes from one result of a request to another.
type resultDiff struct {
	place contract.Place
	// untyped says that placeholders do not tell what they stand for.
	untyped bool
	// shapes says that each result is a shape, and so speaks for all that the call may give.
	shapes bool
	// binding says that the server was given the same, and so owes the same fields.
	binding bool

	was     *jsonv.Value
	changes []Change
	// said holds the paths that a change speaks of. One path stands for every item of a list.
	said   map[string]bool
	values int // how many paths have another value
}

// compare returns the changes. Most tools have no output schema, so the JSON in
// a result is their contract, and a field that it lost or retyped is a break. All
// other differences are for review.
func (d *resultDiff) compare(was, now *jsonv.Value) []Change {
	if unpacked := unpackText(was); unpacked != was {
		was, now = unpacked, unpackText(now)
	}
	d.was, d.said = was, map[string]bool{}
	oldData, newData := was.Get(structuredKey), now.Get(structuredKey)
	// Text often repeats the structured content, and what is said of one is not said again.
	repeats := oldData != nil && newData != nil
	if d.binding {
		if repeats {
			d.compareTypes(structuredKey, []*jsonv.Value{oldData}, []*jsonv.Value{newData}, true)
		} else if orAbsent(oldData) != nil {
			d.broke(resultFieldRemoved, structuredKey, "is gone")
		}
		for _, key := range textLists {
			if !repeats || len(d.changes) == 0 {
				d.compareTypes(key+"[].text", texts(was.Get(key)), texts(now.Get(key)), true)
			}
		}
	}
	if repeats && !jsonv.Equal(oldData, newData) {
		was, now = was.With("content", nil), now.With("content", nil)
	}
	d.compareValues(nil, was, now)
	if more := d.values - shownValues; more > 0 {
		d.changes = append(d.changes, resultChanged.at(d.place, fmt.Sprintf("sample result differs in %d more of its fields", more)))
	}
	return d.changes
}

// textLists are the members of a result whose blocks may have JSON for a text.
var textLists = []string{"content", "contents"}

// unpackText returns a result with the JSON that its texts hold in their place,
// or the result itself if they hold none.
func unpackText(result *jsonv.Value) *jsonv.Value {
	for _, key := range textLists {
		blocks := slices.Clone(result.Get(key).Items())
		for i, block := range blocks {
			if held := textform.HeldJSON(block.Get("text").Text()); held != nil {
				blocks[i] = block.With("text", held)
			}
		}
		if !slices.Equal(blocks, result.Get(key).Items()) {
			result = result.With(key, jsonv.NewArray(blocks...))
		}
	}
	return result
}

// texts returns those texts of a list of unpacked blocks that are JSON, or else all of them.
func texts(blocks *jsonv.Value) []*jsonv.Value {
	fields := fieldsOf(blocks.Items(), false).values
	if data := slices.DeleteFunc(slices.Clone(fields["text"]), func(v *jsonv.Value) bool { return v.Kind() == jsonv.String }); len(data) > 0 {
		return data
	}
	return fields["text"]
}

// compareValues descends into two values, and reports the first difference at
// each path that no break explains.
func (d *resultDiff) compareValues(keys []string, a, b *jsonv.Value) {
	switch {
	case a.Kind() == jsonv.Object && b.Kind() == jsonv.Object:
		for _, key := range keysOf(a, b) {
			d.compareValues(append(keys, key), a.Get(key), b.Get(key))
		}
	case a.Kind() == jsonv.Array && b.Kind() == jsonv.Array && len(a.Items()) == len(b.Items()):
		for i, item := range a.Items() {
			d.compareValues(append(keys, strconv.Itoa(i)), item, b.Items()[i])
		}
	case !jsonv.Equal(a, b):
		d.valueChanged(keys, a, b)
	}
}

func (d *resultDiff) valueChanged(keys []string, a, b *jsonv.Value) {
	place := d.place
	place.Path, place.Pointer = d.pathOf(keys), jsonv.Pointer(place.Pointer, keys...)
	if d.said[place.Path] {
		return
	}
	d.said[place.Path] = true
	if d.values++; d.values > shownValues {
		return
	}
	subject := "sample result"
	if len(keys) > 0 {
		subject += " " + d.was.PathTo(keys)
	}
	switch {
	case a.Kind() == jsonv.String && b.Kind() == jsonv.String:
		d.changes = append(d.changes, resultChanged.prose(place, subject, a.Text(), b.Text())...)
	case a.Kind() == jsonv.Array && b.Kind() == jsonv.Array:
		d.changes = append(d.changes, resultChanged.at(place, fmt.Sprintf("%s changed in length from %d to %d", subject, len(a.Items()), len(b.Items()))))
	default:
		d.changes = append(d.changes, resultChanged.at(place, subject+" "+step(a, b)))
	}
}

// pathOf returns the path that some keys lead along, as compareTypes spells it.
func (d *resultDiff) pathOf(keys []string) string {
	path, v := "", d.was
	for _, key := range keys {
		switch name, _ := shape.Member(key); {
		case v.Kind() == jsonv.Array:
			path = jsonv.AnyItemPath(path)
		case d.shapes:
			path = jsonv.FieldPath(path, name)
		default:
			path = jsonv.FieldPath(path, key)
		}
		v = v.Child(key)
	}
	return path
}
