package applied_test

import (
	"slices"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/applied"
)

func TestTheThreeWaysDifferInBranches(t *testing.T) {
	doc := schema.New(jsonv.Of([]byte(`{
		"$ref":"#/$defs/note", "allOf":[{"properties":{"all":{}}}], "not":{"properties":{"never":{}}},
		"anyOf":[{"required":["id"],"properties":{"id":{}}}, {"required":["title"],"properties":{"title":{}}}],
		"if":{"properties":{"tested":{}}},
		"$defs":{"note":{"properties":{"body":{}}}}}`)))
	always := applied.Always(func(*schema.Node) bool { return true }, doc.Node())
	for _, c := range []struct {
		way       string
		got, want []string
	}{
		{"Always", always.Names(), []string{"body", "all"}},
		{"Possibly", applied.Possibly(doc.Node()).Names, []string{"body", "all", "id", "title", "tested"}},
		{"For a title", applied.Root(doc).For(jsonv.Of([]byte(`{"title":1}`))).Names(), []string{"body", "all", "title"}},
		{"For what fits no branch", applied.Root(doc).For(jsonv.NewObject()).Names(), []string{"body", "all"}},
		{"Around a branch", applied.Index{}.Around(always.Branches[0]).Names, []string{"body", "all", "id", "title", "tested"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %q, want %q", c.way, c.got, c.want)
		}
	}
}
