package schemadiff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schemadiff"
)

// repeat joins n copies of a text, with # for the number of each.
func repeat(n int, each string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(each, "#", fmt.Sprint(i))
	}
	return strings.Join(parts, ",")
}

// edit returns the two versions of a schema in which «a|b» is a before and b after.
func edit(source string) (before, after *schema.Doc) {
	var sides [2]strings.Builder
	for {
		same, rest, found := strings.Cut(source, "«")
		choice, rest, _ := strings.Cut(rest, "»")
		was, now, _ := strings.Cut(choice, "|")
		sides[0].WriteString(same + was)
		sides[1].WriteString(same + now)
		if source = rest; !found {
			return schema.New(text("%s", &sides[0])), schema.New(text("%s", &sides[1]))
		}
	}
}

// breaks returns the paths of the certain breaks, and of what was not finished.
func breaks(source string) (certain, unfinished []string) {
	before, after := edit(source)
	for _, d := range schemadiff.Diff(before, after, schemadiff.Sent) {
		switch _, verdict := d.Prove(); {
		case d.Kind == schemadiff.Unfinished, verdict == schemadiff.CutShort:
			unfinished = append(unfinished, d.Path)
		case verdict == schemadiff.Certain:
			certain = append(certain, d.Path)
		}
	}
	return certain, unfinished
}

const (
	taggedBranch   = `{"type":"object","required":["kind"],"properties":{"kind":{"const":"k#"},"v#":{"type":"string"«|,"maxLength":3»}}}`
	untaggedBranch = `{"type":"object","required":["v#"],"properties":{"v#":{"type":"string"«|,"maxLength":3»}}}`
	openBranch     = `{"type":"object","properties":{"v#":{"type":"string"«|,"maxLength":3»}}}`
	easyEdits      = `«"a":{},"z":{},|»"b":{"type":"integer"«|,"maximum":1»},"y":{"type":"integer"«|,"maximum":1»}`
)

func TestEachEditedBranchIsABreak(t *testing.T) {
	for _, c := range []struct {
		branch string
		n      int
	}{{taggedBranch, 100}, {untaggedBranch, 100}, {taggedBranch, 1000}} {
		certain, unfinished := breaks(`{"type":"object","properties":{` + easyEdits + `,"m":{"anyOf":[` + repeat(c.n, c.branch) + `]}}}`)
		if len(certain) != c.n+4 || unfinished != nil {
			t.Errorf("%d of %s: %d breaks, and unfinished at %q", c.n, c.branch, len(certain), unfinished)
		}
	}
}

func TestAHardPropertyCostsTheOthersNothing(t *testing.T) {
	hardUnion := `{"anyOf":[` + repeat(400, openBranch) + `]}`
	product := `"allOf":[` + repeat(9, `{"anyOf":[{"maxProperties":1#«|0»},{"minProperties":#}]}`) + `]`
	for name, rest := range map[string]string{
		"to compare":       repeat(2, `"m#":`+hardUnion) + `}`,
		"to read":          `"m":{"oneOf":[` + repeat(1500, openBranch) + `]}},"required":["m"]`,
		"beside a product": `"m":{}},` + product,
	} {
		t.Run(name, func(t *testing.T) {
			certain, unfinished := breaks(`{"type":"object","properties":{"in":{"type":"object","properties":{` + easyEdits + `,` + rest + `}}}`)
			for _, path := range []string{"in.a", "in.b", "in.y", "in.z"} {
				if !slices.Contains(certain, path) {
					t.Errorf("the break at %s is lost", path)
				}
			}
			if unfinished == nil {
				t.Error("nothing says that the comparison was not finished")
			}
		})
	}
}

func TestAnUnfinishedUnionKeepsItsBreaks(t *testing.T) {
	certain, unfinished := breaks(`{"type":"object","properties":{` + easyEdits + `},"anyOf":[` + repeat(400, openBranch) + `]}`)
	if !slices.Contains(certain, "a") || !slices.Contains(unfinished, "") {
		t.Errorf("got the breaks %q, and %d unfinished", certain, len(unfinished))
	}
}

func TestUneditedProductsDoNoHarm(t *testing.T) {
	certain, unfinished := breaks(`{"type":"object","properties":{"a":{}«|,"b":{}»},"allOf":[` + repeat(9, `{"anyOf":[{"maxProperties":1#},{"minProperties":#}]}`) + `]}`)
	if certain != nil || unfinished != nil {
		t.Errorf("got the breaks %q, and unfinished at %q", certain, unfinished)
	}
}

// growing are the edits whose cost once grew with the square of their size.
var growing = []struct {
	name   string
	small  int
	source func(n int) string
}{
	{"oneOf", 100, func(n int) string { return `{"oneOf":[` + repeat(n, taggedBranch) + `]}` }},
	{"anyOf", 100, func(n int) string { return `{"anyOf":[` + repeat(n, taggedBranch) + `]}` }},
	{"depth", 24, func(n int) string {
		return strings.Repeat(`{"type":"object","required":["in"],"properties":{"n":{"type":"integer"},"in":`, n) + `{"type":"string"«|,"maxLength":3»}` + strings.Repeat(`}}`, n)
	}},
}

func BenchmarkGrowth(b *testing.B) {
	for _, each := range growing {
		for _, n := range []int{each.small, 10 * each.small} {
			b.Run(fmt.Sprint(each.name, n), func(b *testing.B) {
				before, after := edit(each.source(n))
				b.ReportAllocs()
				for b.Loop() {
					for _, d := range schemadiff.Diff(schema.New(before.Root), schema.New(after.Root), schemadiff.Sent) {
						d.Prove()
					}
				}
			})
		}
	}
}
