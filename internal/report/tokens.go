package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
)

const barWidth = 20

// WriteTokens writes where a server's tokens go, and which of them are wasted.
// encoding names the vocabulary that counted.
func WriteTokens(w io.Writer, m tokens.Measurement, waste []tokens.Wasted, encoding string, opts Options) error {
	blocks := append(costBlocks(m, encoding), wasteBlocks(waste)...)
	return writeListing(w, blocks, tokensJSON(m, waste, encoding), opts)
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
			{number, fmt.Sprintf("%.0f%%", 100*float64(tool.Total)/float64(max(m.Total, 1)))},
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
	return []block{
		line(gap, 0),
		line(paragraph, 0, span{strong, count(total, "token")}, words(" on what is repeated or unused")),
		line(gap, 0),
		{kind: table, rows: rows},
	}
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
	tokens.Measurement
	Encoding string      `json:"encoding"`
	Waste    []jsonWaste `json:"waste"`
}

func tokensJSON(m tokens.Measurement, waste []tokens.Wasted, encoding string) jsonTokens {
	m.PerTool = list(m.Ranked())
	out := jsonTokens{m, encoding, []jsonWaste{}}
	for _, w := range waste {
		places := []jsonPlace{}
		for _, p := range w.Places {
			places = append(places, placeJSON("", p))
		}
		out.Waste = append(out.Waste, jsonWaste{w.Kind, w.Name, w.Each, w.Tokens, places})
	}
	return out
}
