package compat

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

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
		for _, r := range p.readProse() {
			for _, order := range r.Orders {
				// An accepted sentence excuses no other.
				sum := sha256.Sum256([]byte(order.Sentence))
				p.report(r.place, "%s tells the model to %s: %q", r.place.Where(), order.Tells(), text.Clip(order.Sentence, 200)).Fault = fmt.Sprintf("%x", sum[:6])
			}
		}
	},
}

// A reading is what the text at one place says to a model.
type reading struct {
	wording.Reading
	place contract.Place
}

// readProse reads the instructions and each text of several words in the lists,
// once for all rules, and keeps those that give orders or name tools.
func (p *pass) readProse() []reading {
	if p.readings != nil {
		return p.readings
	}
	var reader wording.Reader
	p.readings = []reading{{reader.Read(p.Instructions, nil), contract.Place{In: contract.InInstructions}}}
	walk := func(owner *jsonv.Value, placeOf func(keys []string) contract.Place) {
		owner.Walk(func(keys []string, v *jsonv.Value) {
			if !strings.Contains(v.Text(), " ") {
				return
			}
			if r := reader.Read(v.Text(), subject{owner}); r.Orders != nil || r.Tools != nil {
				p.readings = append(p.readings, reading{r, placeOf(keys)})
			}
		})
	}
	for _, listed := range p.Tools {
		walk(listed.Value, func(keys []string) contract.Place { return placeIn(listed, keys...) })
	}
	for _, e := range p.entries() {
		walk(e.Value, e.place)
	}
	return p.readings
}

// A subject is the entry of a list that a text belongs to.
type subject struct{ entry *jsonv.Value }

func (s subject) Words() []string {
	words := text.Words(s.entry.Get("name").Text())
	for _, m := range s.entry.Get("inputSchema").Get("properties").Members() {
		words = append(words, text.Words(m.Key)...)
	}
	return words
}

var toolNotListed = &rule{
	Rule: contract.Rule{
		ID: "named-tool-missing", Check: checkName, Severity: warning,
		Reason: "The model is sent to a tool that it does not have, and then calls it in vain or gives up. The name is often left over from a rename.",
		Fix:    "Name the tool that does the job now, or remove the sentence. If the tool is listed only for some clients or settings, say so there: \"if it is available\".",
	},
	server: func(p *pass) {
		known := sync.OnceValue(p.knownNames)
		for _, r := range p.readProse() {
			reported := map[string]bool{}
			for _, m := range r.Tools {
				if p.Tool(m.Name) == nil && !reported[m.Name] && known().lacks(m) {
					reported[m.Name] = true
					p.report(r.place, "%s names the tool %q, which the server does not list", r.place.Where(), m.Name).Fault = m.Name
				}
			}
		}
	},
}

// knownNames are what a name in a text may stand for, other than a tool.
type knownNames struct {
	// short has the names of tools without a prefix such as that of github_get_me.
	short map[string]bool
	// starts has the first word of each tool.
	starts map[string]bool
	// other gives the names of arguments, fields, enum values and prompts.
	other func() map[string]bool
}

func (p *pass) knownNames() knownNames {
	k := knownNames{map[string]bool{}, map[string]bool{}, sync.OnceValue(p.otherNames)}
	for _, t := range p.Tools {
		if words := text.Words(t.Name); len(words) > 0 {
			k.starts[words[0]] = true
		}
		if i := strings.IndexAny(t.Name, "_-."); i >= 0 && !isVerb(t.Name[:i]) {
			k.short[strings.TrimLeft(t.Name[i:], "_-.")] = true
		}
	}
	return k
}

func (p *pass) otherNames() map[string]bool {
	names := map[string]bool{}
	for _, t := range p.Tools {
		t.Walk(func(keys []string, v *jsonv.Value) {
			if len(keys) > 0 {
				names[keys[len(keys)-1]], names[v.Text()] = true, true
			}
		})
	}
	for _, e := range p.entries() {
		names[e.Get("name").Text()] = true
	}
	return names
}

// lacks reports whether a name that is no tool's was meant for one. Unless the
// text calls it a tool, it must start as tools do and name nothing else.
func (k knownNames) lacks(m wording.Mention) bool {
	if k.short[m.Name] || strings.HasPrefix(m.Name, "mcp_") { // as a client spells another server's tool
		return false
	}
	words := text.Words(m.Name)
	isField := slices.Contains([]string{"id", "ids", "only", "based"}, words[len(words)-1]) && !slices.Contains(words, "by")
	return m.Sure || !isField && (k.starts[words[0]] || isVerb(words[0])) && !k.other()[m.Name]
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
			{Client: anyClient, Severity: warning, Effect: "shows the model a tool without arguments", Source: "Fabric-Pro/fizzy-mcp#32", Date: "2026-08-01"},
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
