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

// A Client is a program, an API or a directory that servers have to satisfy.
type Client struct {
	// Name is what users write, and what contract.Evidence holds.
	Name string
	// Title starts a sentence about the client.
	Title string
	// OptIn marks a profile that counts only when it is asked for.
	OptIn bool
	// Always marks what cannot be dropped.
	Always bool
}

var clients = []Client{
	{Name: spec, Title: "The MCP spec", Always: true},
	{Name: anyClient, Title: "Any client", Always: true},
	{Name: typescript, Title: "The TypeScript SDK"},
	{Name: claude, Title: "Claude"},
	{Name: openai, Title: "OpenAI"},
	{Name: codex, Title: "Codex"},
	{Name: vscode, Title: "VS Code"},
	{Name: gemini, Title: "Gemini"},
	{Name: cursor, Title: "Cursor"},
	{Name: openaiChat, Title: "OpenAI's Chat Completions API", OptIn: true},
	{Name: openaiStrict, Title: "OpenAI's strict mode", OptIn: true},
	{Name: anthropicStrict, Title: "Anthropic's strict mode", OptIn: true},
	{Name: geminiLegacy, Title: "Gemini's older parameters format", OptIn: true},
	{Name: anthropicDirectory, Title: "Anthropic's directory", OptIn: true},
	{Name: openaiDirectory, Title: "OpenAI's directory", OptIn: true},
}

// Clients returns all the clients that rules have evidence for.
func Clients() []Client { return slices.Clone(clients) }

func clientNamed(name string) (Client, bool) {
	i := slices.IndexFunc(clients, func(c Client) bool { return c.Name == name })
	if i < 0 {
		return Client{}, false
	}
	return clients[i], true
}

func title(name string) string {
	c, _ := clientNamed(name)
	return c.Title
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
		if drop && c.Always {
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
		if c.OptIn {
			add = append(add, c.Name)
		} else if !c.Always {
			drop = append(drop, "no-"+c.Name)
		}
	}
	return append(add, drop...)
}

func (s Selection) has(name string) bool {
	if chosen, ok := s.chosen[name]; ok {
		return chosen
	}
	c, _ := clientNamed(name)
	return !c.OptIn
}
