package schema

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

func TestWalkAndReach(t *testing.T) {
	d := mustParse(t, `{
		"properties": {"items": {"items": {"$ref": "#/$defs/node"}}, "default": {"default": {"properties": {"x": {}}}}},
		"$defs": {"node": {"prefixItems": [{"$ref": "#/$defs/node"}]}, "unused": true}
	}`)
	visited := func(walk func(func(*Node) bool)) (got []string) {
		walk(func(n *Node) bool {
			got = append(got, n.Path()+" "+n.Pointer())
			return true
		})
		return got
	}
	if diff := cmp.Diff([]string{
		" ", "items /properties/items", "items[] /properties/items/items", "default /properties/default",
		"$defs.node /$defs/node", "$defs.node[0] /$defs/node/prefixItems/0", "$defs.unused /$defs/unused",
	}, visited(d.Walk)); diff != "" {
		t.Errorf("Walk:\n%s", diff)
	}
	if diff := cmp.Diff([]string{
		" ", "items /properties/items", "items[] /properties/items/items",
		"items[] /$defs/node", "items[][0] /$defs/node/prefixItems/0", "default /properties/default",
	}, visited(d.Reach)); diff != "" {
		t.Errorf("Reach:\n%s", diff)
	}
}

func TestResolve(t *testing.T) {
	for ref, c := range map[string]struct {
		pointer string
		err     error
	}{
		"#":                                {"", nil},
		"#/$defs/a~1b%20c":                 {"/$defs/a~1b c", nil},
		"#named":                           {"/$defs/anchored", nil},
		"inner.json":                       {"/$defs/inner", nil},
		"https://example.test/root#/own/0": {"/own/0", nil},
		"#/$defs/missing":                  {"", ErrDangling},
		"#/$id":                            {"", ErrDangling},
		"#unnamed":                         {"", ErrDangling},
		"other.json#/a":                    {"", ErrRemote},
		"%zz":                              {"", ErrRemote},
	} {
		d := mustParse(t, `{"$id": "https://example.test/root", "not": {"$ref": "`+ref+`"}, "own": [{}],
			"$defs": {"a/b c": {}, "anchored": {"$anchor": "named"}, "inner": {"$id": "inner.json"}}}`)
		target, err := d.Resolve(d.Root.Get("not"))
		if !errors.Is(err, c.err) || err == nil && (target == nil || d.PointerOf(target) != c.pointer) {
			t.Errorf("%s: got %v, %v", ref, target, err)
		}
	}
}

func FuzzDoc(f *testing.F) {
	f.Add(`{"properties":{"a":{"$ref":"#","$id":"x#y","pattern":"^a"}},"items":[{"nullable":true,"type":"null"}]}`)
	f.Add(bomb(3))
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse([]byte(text))
		if err != nil {
			return
		}
		d.Problems()
		_, _ = d.Validate(d.Root) // must end, with or without a verdict
		d.Reach(func(n *Node) bool {
			at := d.Root
			for _, key := range jsonv.PointerKeys(n.Pointer()) {
				at = at.Child(key)
			}
			if at != n.Value {
				t.Errorf("pointer %q does not lead to its node", n.Pointer())
			}
			return true
		})
	})
}
