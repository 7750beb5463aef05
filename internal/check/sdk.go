package check

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// LanguageOf returns the language that a command runs, going by the first of
// its words that names an interpreter, a runner or a source file.
func LanguageOf(command []string) contract.SDK {
	for _, arg := range command {
		for word := range strings.FieldsSeq(arg) { // as after sh -c
			name := path.Base(strings.ReplaceAll(strings.ToLower(word), `\`, "/"))
			switch path.Ext(name) {
			case ".py":
				return contract.Python
			case ".js", ".mjs", ".cjs", ".ts", ".mts":
				return contract.TypeScript
			}
			switch strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd"), "0123456789.") {
			case "python", "py", "uv", "uvx", "pipx", "poetry", "pdm", "fastmcp":
				return contract.Python
			case "node", "npx", "npm", "pnpm", "yarn", "tsx", "bun", "bunx", "deno":
				return contract.TypeScript
			case "go":
				return contract.Go
			}
		}
	}
	return ""
}

// SDK returns what the server seems to be written with. The protocol does not
// say, but each SDK leaves marks on the tools that it generates. A mark that only
// one SDK makes outweighs the command, which may be a proxy or a launcher. A
// mark that others could make counts unless the command says otherwise.
func (p *Pass) SDK() contract.SDK {
	p.findSDK.Do(func() {
		if p.sdk = p.sureSDK(); p.sdk != "" {
			return
		}
		p.sdk = p.likelySDK()
		if p.sdk == "" || p.Language != "" && p.Language != p.sdk.Language() {
			p.sdk = p.Language
		}
	})
	return p.sdk
}

func (p *Pass) some(has func(*Tool) bool) bool { return slices.ContainsFunc(p.Tools, has) }

func (p *Pass) every(has func(*Tool) bool) bool {
	return len(p.Tools) > 0 && !p.some(func(t *Tool) bool { return !has(t) })
}

func (p *Pass) sureSDK() contract.SDK {
	switch {
	case p.some(func(t *Tool) bool {
		return t.Get("_meta").Get("fastmcp") != nil || t.Get("_meta").Get("_fastmcp") != nil || t.Output.Root.Get("x-fastmcp-wrap-result") != nil
	}):
		return contract.FastMCP
	case p.some(func(t *Tool) bool {
		return strings.HasSuffix(t.Input.Root.Get("title").Text(), "Arguments") && hasPydanticTitles(t)
	}):
		return contract.PythonMCP
	}
	return ""
}

func (p *Pass) likelySDK() contract.SDK {
	// encoding/json sorts the keys of a map, and go-sdk's Tool has its fields in that order too.
	sortsKeys := p.Origin != contract.Goldens && p.every(func(t *Tool) bool { return precedes(t.Value, "inputSchema", "name") })
	switch {
	case sortsKeys && p.every(func(t *Tool) bool { return precedes(t.Input.Root, "required", "type") && statesHints(t) }):
		return contract.MCPGo
	case sortsKeys && p.every(func(t *Tool) bool { return firstKey(t.Input.Root) == "type" }):
		if p.every(func(t *Tool) bool { return statesHints(t) && hasBothTitles(t) }) && !p.some(hasNullFirst) {
			return contract.Core
		}
		return contract.GoSDK
	case p.some(func(t *Tool) bool { return zodDialect(t, "draft-07") }):
		return contract.TypeScript1
	case p.some(func(t *Tool) bool { return zodDialect(t, "2020-12") && firstKey(t.Input.Root) == "type" }):
		return contract.TypeScript2
	case p.some(func(t *Tool) bool { return zodDialect(t, "2020-12") }):
		return contract.TypeScript
	case p.some(hasNullFirst):
		return contract.Go
	case p.some(func(t *Tool) bool { return t.Input.Root.Get("properties").Members() != nil && hasPydanticTitles(t) }), p.some(hasOptionalNone):
		return contract.Python
	case slices.ContainsFunc(p.Calls, refusedByGoSDK):
		return contract.GoSDK
	}
	return ""
}

// refusedByGoSDK reports whether a call failed with go-sdk's words for a bad output.
func refusedByGoSDK(c *Call) bool {
	return bytes.Contains(c.Call.Error, []byte("validating tool output"))
}

func firstKey(v *jsonv.Value) string {
	for _, m := range v.Members() {
		return m.Key
	}
	return ""
}

// precedes reports whether an object has both keys, in this order.
func precedes(v *jsonv.Value, a, b string) bool {
	index := func(key string) int {
		return slices.IndexFunc(v.Members(), func(m jsonv.Member) bool { return m.Key == key })
	}
	return index(a) >= 0 && index(a) < index(b)
}

// statesHints reports whether a tool has the hints that mcp-go and core always send.
func statesHints(t *Tool) bool {
	hints := t.Get("annotations")
	return hints.Get(contract.DestructiveHint.Key) != nil && hints.Get(contract.OpenWorldHint.Key) != nil
}

func hasBothTitles(t *Tool) bool {
	return t.Get("title") != nil && t.Get("title").Text() == t.Get("annotations").Get("title").Text()
}

// zodDialect reports whether the input declares a dialect as zod does. The
// generators of Rust and Go that declare one add a title or an $id.
func zodDialect(t *Tool, dialect string) bool {
	root := t.Input.Root
	return strings.Contains(root.Get("$schema").Text(), dialect) && root.Get("title") == nil && root.Get("$id") == nil
}

// hasNullFirst reports whether a type is spelt as jsonschema-go spells that of a
// slice or a pointer.
func hasNullFirst(t *Tool) (found bool) {
	for _, part := range SchemaParts() {
		t.Schema(part).Walk(func(n *schema.Node) bool {
			types := n.Get("type").Items()
			found = found || len(types) == 2 && types[0].Text() == "null"
			return !found
		})
	}
	return found
}

// hasPydanticTitles reports whether each argument has its own name for a title,
// or refers to a model.
func hasPydanticTitles(t *Tool) bool {
	return t.Input.Root.Get("title") != nil && !slices.ContainsFunc(t.Input.Root.Get("properties").Members(), func(m jsonv.Member) bool {
		return schema.Ref(m.Value) == nil && !slices.Equal(text.Words(m.Value.Get("title").Text()), text.Words(m.Key))
	})
}

// hasOptionalNone reports whether an argument is spelt as pydantic spells X | None = None.
func hasOptionalNone(t *Tool) bool {
	return t.Input.Root.Get("$schema") == nil && slices.ContainsFunc(t.Input.Root.Get("properties").Members(), func(m jsonv.Member) bool {
		branches := m.Value.Get("anyOf").Items()
		return m.Value.Get("default").Kind() == jsonv.Null && len(branches) > 1 && branches[len(branches)-1].Get("type").Text() == "null"
	})
}
