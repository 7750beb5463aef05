package compat

import (
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

var unusedDefinition = &rule{
	Rule: contract.Rule{
		ID: "unused-definition", Check: checkName, Severity: warning,
		Reason: "A schema carries definitions that nothing in it refers to, and every session pays for them.",
		Fix:    "Keep in each schema only the definitions that it uses.",
	},
	server: func(p *pass) {
		for _, w := range p.wasteBySchema(tokens.UnusedDefinition) {
			p.report(w.place, "%s spends %d tokens on unused definitions: %s", w.place.In, w.tokens, w.list())
		}
	},
}

// worthRemoving is the least cost in tokens at which a definition that several
// tools use is reported. Doing without the copies takes a new design.
const worthRemoving = 250

var repeatedDefinition = &rule{
	Rule: contract.Rule{
		ID: "repeated-definition", Check: checkName, Severity: warning,
		Reason: "One definition is sent several times. Tools cannot share definitions, so every session pays for each copy.",
		Fix:    "Within a schema, keep one copy. Across tools, shorten the definition, or have the other tools take an ID in its place.",
	},
	server: func(p *pass) {
		for _, w := range p.wasted(tokens.DuplicateDefinition) {
			p.report(w.Places[0], "%s is defined under %d names, which wastes %d tokens", w.Places[0].Where(), len(w.Places), w.Tokens)
		}
		for _, w := range p.wasted(tokens.RepeatedDefinition) {
			if w.Tokens >= worthRemoving {
				p.report(w.Places[0], "%s is sent %d times, and the copies cost %d tokens", w.Places[0].Where(), len(w.Places), w.Tokens)
			}
		}
	},
}

var restatedName = &rule{
	Rule: contract.Rule{
		ID: "description-restates-name", Check: checkName, Severity: warning,
		Reason: "The description of an output field says no more than its name, and every session pays for it.",
		Fix:    "Remove the description, or say what the name does not: the unit, the format, or when the field is absent.",
	},
	server: func(p *pass) {
		for _, w := range p.wasteBySchema(tokens.RestatedName) {
			p.report(w.place, "%s spends %d tokens on descriptions that restate a name: %s", w.place.In, w.tokens, w.list())
		}
	},
}

func (p *pass) wasted(kind tokens.WasteKind) []tokens.Wasted {
	if p.waste == nil {
		p.waste = map[tokens.WasteKind][]tokens.Wasted{}
		for _, w := range tokens.Waste(p.Pass, p.counter) {
			p.waste[w.Kind] = append(p.waste[w.Kind], w)
		}
	}
	return p.waste[kind]
}

// schemaWaste is all the waste of one kind in one schema.
type schemaWaste struct {
	place  contract.Place
	names  []string
	tokens int
}

func (p *pass) wasteBySchema(kind tokens.WasteKind) []*schemaWaste {
	var all []*schemaWaste
	byPlace := map[contract.Place]*schemaWaste{}
	for _, w := range p.wasted(kind) {
		for _, at := range w.Places {
			root := contract.Place{Tool: at.Tool, In: at.In}
			sum := byPlace[root]
			if sum == nil {
				sum = &schemaWaste{place: contract.Place{Tool: at.Tool, In: at.In, Pointer: at.Pointer}}
				byPlace[root], all = sum, append(all, sum)
			}
			sum.names, sum.tokens = append(sum.names, at.Path), sum.tokens+w.Each
		}
	}
	return all
}

// list names the costliest few.
func (w *schemaWaste) list() string {
	const most = 4
	if len(w.names) > most {
		return strings.Join(w.names[:most], ", ") + ", …"
	}
	return strings.Join(w.names, ", ")
}
