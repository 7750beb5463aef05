package compat

import (
	"fmt"
	"slices"
	"strings"
)

// The names of the clients, as users write them.
const (
	spec               = "spec"
	anyClient          = "any"
	typescript         = "typescript"
	python             = "python"
	claude             = "claude"
	openai             = "openai"
	codex              = "codex"
	vscode             = "vscode"
	gemini             = "gemini"
	cursor             = "cursor"
	openaiChat         = "openai-chat"
	openaiStrict       = "openai-strict"
	anthropicStrict    = "anthropic-strict"
	geminiLegacy       = "gemini-legacy"
	anthropicDirectory = "anthropic-directory"
	openaiDirectory    = "openai-directory"
)

// A client is a program, an API or a directory that servers have to satisfy.
type client struct {
	// name is what users write, and what contract.Evidence holds.
	name string
	// title starts a sentence about the client.
	title string
	// optIn marks a profile that counts only when it is asked for.
	optIn bool
	// always marks what cannot be dropped.
	always bool
}

var clients = []client{
	{name: spec, title: "The MCP spec", always: true},
	{name: anyClient, title: "Any client", always: true},
	{name: typescript, title: "The TypeScript SDK"},
	{name: python, title: "The Python SDK"},
	{name: claude, title: "Claude"},
	{name: openai, title: "OpenAI"},
	{name: codex, title: "Codex"},
	{name: vscode, title: "VS Code"},
	{name: gemini, title: "Gemini"},
	{name: cursor, title: "Cursor"},
	{name: openaiChat, title: "OpenAI's Chat Completions API", optIn: true},
	{name: openaiStrict, title: "OpenAI's strict mode", optIn: true},
	{name: anthropicStrict, title: "Anthropic's strict mode", optIn: true},
	{name: geminiLegacy, title: "Gemini's older parameters format", optIn: true},
	{name: anthropicDirectory, title: "Anthropic's directory", optIn: true},
	{name: openaiDirectory, title: "OpenAI's directory", optIn: true},
}

func clientNamed(name string) (client, bool) {
	i := slices.IndexFunc(clients, func(c client) bool { return c.name == name })
	if i < 0 {
		return client{}, false
	}
	return clients[i], true
}

func title(name string) string {
	c, _ := clientNamed(name)
	return c.title
}

// A Selection is a set of clients. The zero value has all that are not opt-in.
type Selection struct {
	chosen map[string]bool
}

// Select returns the default clients, changed by each of the user's words in
// turn: NAME adds a client, and no-NAME drops it.
func Select(words ...string) (Selection, error) {
	s := Selection{chosen: map[string]bool{}}
	for _, word := range words {
		name, drop := strings.CutPrefix(word, "no-")
		c, known := clientNamed(name)
		if !known {
			return Selection{}, fmt.Errorf("unknown client %q; the choices are %s", word, strings.Join(choices(), ", "))
		}
		if drop && c.always {
			return Selection{}, fmt.Errorf("client %q cannot be dropped; turn off single rules instead", name)
		}
		s.chosen[name] = !drop
	}
	return s, nil
}

// choices returns the words that change the default selection.
func choices() []string {
	var add, drop []string
	for _, c := range clients {
		if c.optIn {
			add = append(add, c.name)
		} else if !c.always {
			drop = append(drop, "no-"+c.name)
		}
	}
	return append(add, drop...)
}

func (s Selection) has(name string) bool {
	if chosen, ok := s.chosen[name]; ok {
		return chosen
	}
	c, _ := clientNamed(name)
	return !c.optIn
}
