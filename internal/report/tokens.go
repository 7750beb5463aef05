package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/text"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

const barWidth = 20

// A Footprint is where the tokens of one server go.
type Footprint struct {
	Name string
	// Encoding names the vocabulary that counted.
	Encoding string
	Cost     tokens.Measurement
	Unread   tokens.Unread
	Waste    []tokens.Wasted
}

// WriteTokens writes where each server's tokens go and which of them are
// wasted, and then the total of several servers.
func WriteTokens(w io.Writer, servers []Footprint, opts Options) error {
	if len(servers) == 1 {
		return writeListing(w, servers[0].blocks(), servers[0].json(), opts)
	}
	var blocks []block
	var all []jsonTokens
	total := 0
	for _, s := range servers {
		blocks = slices.Concat(blocks, []block{line(heading, 2, span{name, s.Name})}, s.blocks(), []block{line(gap, 0)})
		all, total = append(all, s.json()), total+s.Cost.Total
		all[len(all)-1].Name = s.Name
	}
	rows := [][]span{{{number, "tokens"}, {number, "share"}, {number, "tools"}, words("server")}}
	for _, s := range servers {
		rows = append(rows, []span{{number, thousands(s.Cost.Total)}, percent(s.Cost.Total, total), {number, thousands(len(s.Cost.PerTool))}, {name, s.Name}})
	}
	blocks = append(blocks, line(paragraph, 0, span{strong, count(total, "token")}, words(" in "+count(len(servers), "server"))), line(gap, 0), block{kind: table, rows: rows})
	return writeListing(w, blocks, object{"total": total, "servers": all}, opts)
}

func (f Footprint) blocks() []block {
	return slices.Concat(costBlocks(f.Cost, f.Encoding), unreadBlocks(f.Unread), wasteBlocks(f.Waste))
}

func percent(part, whole int) span {
	return span{number, fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(whole, 1)))}
}

func unreadBlocks(u tokens.Unread) []block {
	var parts, names []string
	if u.Icons > 0 {
		parts = append(parts, count(u.Icons, "token")+" in icons")
	}
	total := 0
	for _, tool := range u.AppOnly {
		total, names = total+tool.Total, append(names, tool.Name)
	}
	if names != nil {
		parts = append(parts, count(total, "token")+" in "+count(len(names), "app-only tool")+" ("+text.List(names, headlineNames)+")")
	}
	if parts == nil {
		return nil
	}
	return []block{line(gap, 0), line(paragraph, 0, words("Not counted, since no model reads them: "+strings.Join(parts, "; ")))}
}

// Costs returns the cost of each tool as text, costliest first, with no final newline.
func Costs(m tokens.Measurement) string {
	return strings.TrimSuffix(renderText(costBlocks(m, ""), false), "\n")
}

func costBlocks(m tokens.Measurement, encoding string) []block {
	summary := ": " + thousands(m.Tools) + " in " + count(len(m.PerTool), "tool")
	if m.Instructions > 0 {
		summary += ", " + thousands(m.Instructions) + " in the instructions"
	}
	spans := []span{{strong, count(m.Total, "token")}, words(summary)}
	if encoding != "" {
		spans = append(spans, words(" ("), span{literal, encoding}, words(")"))
	}
	blocks := []block{line(paragraph, 0, spans...)}
	ranked := m.Ranked()
	if len(ranked) == 0 {
		return blocks
	}
	rows := [][]span{{{number, "tokens"}, {number, "share"}, {}, {number, "description"}, {number, "input"}, {number, "output"}, words("tool")}}
	for _, tool := range ranked {
		rows = append(rows, []span{
			{number, thousands(tool.Total)},
			percent(tool.Total, m.Total),
			{bar, barOf(tool.Total, ranked[0].Total)},
			{number, thousands(tool.Description)}, {number, thousands(tool.Input)}, {number, thousands(tool.Output)},
			{name, tool.Name},
		})
	}
	return append(blocks, line(gap, 0), block{kind: table, rows: rows})
}

// barOf draws n against the longest bar, in eighths of a character.
func barOf(n, longest int) string {
	if n <= 0 {
		return ""
	}
	eighths := max(n*barWidth*8/longest, 1)
	return strings.Repeat("█", eighths/8) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

func wasteBlocks(waste []tokens.Wasted) []block {
	if len(waste) == 0 {
		return nil
	}
	total := 0
	rows := [][]span{{{number, "tokens"}, {number, "copies"}, words("kind"), words("what and where")}}
	for _, w := range waste {
		total += w.Tokens
		rows = append(rows, []span{
			{number, thousands(w.Tokens)}, {number, thousands(len(w.Places))},
			words(strings.ReplaceAll(string(w.Kind), "-", " ")), words(w.Name + " in " + whereabouts(w.Places)),
		})
	}
	blocks := []block{
		line(gap, 0),
		line(paragraph, 0, span{strong, count(total, "token")}, words(" on what is repeated or unused")),
		line(gap, 0),
		{kind: table, rows: rows},
	}
	if slices.ContainsFunc(waste, func(w tokens.Wasted) bool { return w.Kind == tokens.GeneratedPattern }) {
		blocks = append(blocks, line(gap, 0), line(paragraph, 0, words("A generated pattern repeats the format beside it. In zod 4, "),
			span{literal, ".meta({pattern: undefined})"}, words(" leaves it out of the schema, and the value is still checked.")))
	}
	return blocks
}

// whereabouts names the first few tools of places, and counts the others.
func whereabouts(places []contract.Place) string {
	var tools []string
	for _, same := range groupBy(places, contract.Place.Subject) {
		tools = append(tools, same[0].Subject())
	}
	return spansText(nameList(tools, headlineNames), false)
}

type jsonWaste struct {
	Kind   tokens.WasteKind `json:"kind"`
	Name   string           `json:"name"`
	Each   int              `json:"each"`
	Tokens int              `json:"tokens"`
	Places []jsonPlace      `json:"places"`
}

type jsonTokens struct {
	Name string `json:"name,omitempty"`
	tokens.Measurement
	Unread   tokens.Unread `json:"unread"`
	Encoding string        `json:"encoding"`
	Waste    []jsonWaste   `json:"waste"`
}

func (f Footprint) json() jsonTokens {
	out := jsonTokens{Measurement: f.Cost, Unread: f.Unread, Encoding: f.Encoding, Waste: []jsonWaste{}}
	out.PerTool, out.Unread.AppOnly = list(f.Cost.Ranked()), list(f.Unread.AppOnly)
	for _, w := range f.Waste {
		places := []jsonPlace{}
		for _, p := range w.Places {
			places = append(places, placeJSON("", p))
		}
		out.Waste = append(out.Waste, jsonWaste{w.Kind, w.Name, w.Each, w.Tokens, places})
	}
	return out
}
