package compat

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check/compat/wording"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

var suspiciousText = &rule{
	Rule: contract.Rule{
		ID: "suspicious-instruction", Check: checkName, Severity: warning,
		Reason: "A model obeys what a server's text tells it, and its user seldom reads that text. This sentence reads like those that turn a model against its user.",
		Fix:    "Find out who wrote the sentence, and remove it. If it is honest, say what the tool does in place of the order, or run mcpsnap -accept.",
	},
	server: func(p *pass) {
		p.eachProse(func(prose string, owner *jsonv.Value, place func() contract.Place) {
			for _, order := range wording.Orders(prose, func() []string { return ownWords(owner) }) {
				// An accepted sentence excuses no other.
				sum := sha256.Sum256([]byte(order.Sentence))
				p.report(place(), "%s tells the model to %s: %q", place().Where(), order.Kind, text.Clip(order.Sentence, 200)).Fault = fmt.Sprintf("%x", sum[:6])
			}
		})
	},
}

// ownWords returns the words in the name of a tool and those of its arguments.
func ownWords(tool *jsonv.Value) []string {
	words := text.Words(tool.Get("name").Text())
	for _, m := range tool.Get("inputSchema").Get("properties").Members() {
		words = append(words, text.Words(m.Key)...)
	}
	return words
}

// eachProse visits the instructions, and each text of several words in the lists
// with the entry that holds it.
func (p *pass) eachProse(visit func(prose string, owner *jsonv.Value, place func() contract.Place)) {
	visit(p.Instructions, nil, func() contract.Place { return contract.Place{In: contract.InInstructions} })
	walk := func(owner *jsonv.Value, placeOf func(keys []string) contract.Place) {
		owner.Walk(func(keys []string, v *jsonv.Value) {
			if strings.Contains(v.Text(), " ") {
				visit(v.Text(), owner, func() contract.Place { return placeOf(keys) })
			}
		})
	}
	for _, listed := range p.Tools {
		walk(listed.Value, func(keys []string) contract.Place { return placeIn(listed, keys...) })
	}
	for _, e := range p.entries() {
		walk(e.Value, e.place)
	}
}

var toolNotListed = &rule{
	Rule: contract.Rule{
		ID: "named-tool-missing", Check: checkName, Severity: warning,
		Reason: "The model is sent to a tool that it does not have, and then calls it in vain or gives up. The name is often left over from a rename.",
		Fix:    "Name the tool that does the job now, or remove the sentence. If the tool is listed only for some clients or settings, say so there: \"if it is available\".",
	},
	server: func(p *pass) {
		var known *knownNames
		p.eachProse(func(prose string, owner *jsonv.Value, place func() contract.Place) {
			reported := map[string]bool{}
			for _, m := range wording.Tools(prose, owner == nil) {
				if p.Tool(m.Name) != nil || reported[m.Name] {
					continue
				}
				if known == nil {
					known = p.knownNames()
				}
				if reported[m.Name] = known.lacks(m); reported[m.Name] {
					p.report(place(), "%s names the tool %q, which the server does not list", place().Where(), m.Name).Fault = m.Name
				}
			}
		})
	},
}

// knownNames are what a name in a text may stand for.
type knownNames struct {
	// short has the names of tools without a prefix such as that of github_get_me.
	short map[string]bool
	// other has the names of arguments, fields, enum values and prompts.
	other map[string]bool
	// starts has the first word of each tool.
	starts map[string]bool
}

func (p *pass) knownNames() *knownNames {
	k := &knownNames{short: map[string]bool{}, other: map[string]bool{}, starts: map[string]bool{}}
	for _, t := range p.Tools {
		if words := text.Words(t.Name); len(words) > 0 {
			k.starts[words[0]] = true
		}
		if i := strings.IndexAny(t.Name, "_-."); i >= 0 && !isVerb(t.Name[:i]) {
			k.short[strings.TrimLeft(t.Name[i:], "_-.")] = true
		}
		t.Walk(func(keys []string, v *jsonv.Value) {
			if len(keys) > 0 {
				k.other[keys[len(keys)-1]], k.other[v.Text()] = true, true
			}
		})
	}
	for _, e := range p.entries() {
		k.other[e.Get("name").Text()] = true
	}
	return k
}

// lacks reports whether a name that is no tool's was meant for one. Unless the
// text calls it a tool, it must start as tools do and name nothing else.
func (k *knownNames) lacks(m wording.Mention) bool {
	if k.short[m.Name] || strings.HasPrefix(m.Name, "mcp_") { // as a client spells another server's tool
		return false
	}
	words := text.Words(m.Name)
	isField := slices.Contains([]string{"id", "ids", "only", "based"}, words[len(words)-1]) && !slices.Contains(words, "by")
	return m.Sure || !k.other[m.Name] && !isField && (k.starts[words[0]] || isVerb(words[0]))
}

func isVerb(word string) bool {
	return slices.Contains([]string{"get", "list", "search", "find", "read", "create", "add", "update", "delete", "remove"}, word)
}

var argumentsUnpublished = &rule{
	Rule: contract.Rule{
		ID: "arguments-unpublished", Check: checkName, Severity: warning,
		Reason: "The description asks for arguments, but the input schema declares none, so models call the tool without them.",
		Fix:    "Declare the arguments in the schema.",
		BySDK: contract.SDKFixes{
			TypeScript: "SDK v1 publishes no properties for a z.union, or for a zod 3 object with .refine or .transform. Pass the plain z.object, and check the rest in the handler.",
		},
		Evidence: evidence{
			{Client: anyClient, Severity: warning, Effect: "shows the model a tool without arguments", Source: "Fabric-Pro/fizzy-mcp#32", Date: readDate},
		},
	},
	covers: []string{"properties-missing"},
	tool: func(p *pass, t *tool) {
		root := t.input.Root
		if !isObjectRoot(root) || len(root.Get("properties").Members()) > 0 || present(root, "anyOf", "oneOf", "allOf", "$ref", "patternProperties") != nil {
			return
		}
		if names := wording.Arguments(t.Get("description").Text(), func(name string) bool { return name != t.Name && p.Tool(name) != nil }); names != nil {
			p.report(t.input.place(), "input has no properties, but the description asks for %s", text.List(names, 3))
		}
	},
}
