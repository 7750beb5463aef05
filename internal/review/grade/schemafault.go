package grade

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schemadiff"
)

// A fault is one reason why clients cannot use a schema.
type fault struct{ path, pointer, text, cause string }

func faults(doc *schema.Doc, role schemadiff.Role) []fault {
	var found []fault
	if role == schemadiff.Sent && !hasObjectRoot(doc) {
		found = append(found, fault{text: `no longer has a root of type "object"`, cause: "root"})
	}
	if doc.Root == nil {
		return found
	}
	for _, p := range doc.Problems() {
		text := "became invalid: " + strings.TrimPrefix(p.Path+": ", ": ") + p.Message
		found = append(found, fault{valuePath(doc, p.Pointer), p.Pointer, text, p.Message})
	}
	doc.Reach(func(n *schema.Node) bool {
		if _, err := doc.Resolve(n.Value); err != nil {
			cause := "$ref " + schema.Ref(n.Value).Brief() + " " + err.Error()
			found = append(found, fault{n.Path(), n.Pointer(), "became invalid: " + cause, cause})
		}
		return true
	})
	return found
}

// valuePath returns the path of the value that a place in a schema speaks of.
func valuePath(doc *schema.Doc, pointer string) string {
	path := ""
	doc.Walk(func(n *schema.Node) bool {
		within := strings.HasPrefix(pointer+"/", n.Pointer()+"/")
		if within {
			path = n.Path()
		}
		return within
	})
	return path
}

// newFaults returns the faults that the old schema did not have, one for each
// path. A fault that only moved is not new, and a second of its kind is.
func newFaults(had, has []fault) (introduced []fault) {
	type key struct{ path, cause string }
	before, reported, surplus := map[key]bool{}, map[string]bool{}, map[string]int{}
	for _, f := range had {
		before[key{f.path, f.cause}] = true
		surplus[f.cause]--
	}
	for _, f := range has {
		surplus[f.cause]++
	}
	for _, f := range has {
		if surplus[f.cause] > 0 && !before[key{f.path, f.cause}] && !reported[f.path] {
			reported[f.path] = true
			introduced = append(introduced, f)
		}
	}
	return introduced
}

// followsFault reports that a change is only how the comparison saw one of the
// faults. A keyword that became invalid reads as if it were gone, for instance.
func followsFault(d schemadiff.Difference, c Change, faults []fault) bool {
	switch {
	case len(faults) == 0, d.Kind == schemadiff.Note, c.Grade == Breaking && c.Rule != schemaTooComplex.ID:
		return false
	case d.Kind == schemadiff.Undecided:
		return true
	}
	return slices.ContainsFunc(faults, func(f fault) bool { return f.path == d.Path })
}
