package compat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/tokens"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

type snapshot = *fixture

type fixture struct {
	contract.Snapshot
	seen transcript.Transcript
}

func (s snapshot) parsed() *check.Pass { return check.NewLivePass(&s.Snapshot, s.seen) }

const noInput = `{"type":"object","properties":{}}`

// listing returns a server that lists the given entries.
func listing(entries ...string) snapshot {
	s := &fixture{Snapshot: contract.Snapshot{Name: "kiln", Protocol: "2025-11-25"}}
	for _, raw := range entries {
		s.Tools = append(s.Tools, contract.Tool{Name: jsonv.Of([]byte(raw)).Get("name").Text(), Raw: json.RawMessage(raw)})
	}
	return s
}

// toolWith returns a sound tool, with the given members added or replaced.
func toolWith(members string) string {
	return jsonv.Of([]byte(`{"name":"fire","description":"Fires.","inputSchema":` + noInput + `,` + members + `}`)).String()
}

func with(members string) snapshot { return listing(toolWith(members)) }

func named(names ...string) snapshot {
	var entries []string
	for _, name := range names {
		entries = append(entries, toolWith(`"name":`+jsonv.NewString(name).String()))
	}
	return listing(entries...)
}

func numbered(n int) snapshot {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint("t", i)
	}
	return named(names...)
}

// in and out give a tool a schema with the given keywords beside its type.
func in(keywords string) snapshot  { return with(`"inputSchema":{"type":"object",` + keywords + `}`) }
func out(keywords string) snapshot { return with(`"outputSchema":{"type":"object",` + keywords + `}`) }

// arg and field give a schema one property, x.
func arg(x string) snapshot   { return in(`"properties":{"x":` + x + `}`) }
func field(x string) snapshot { return out(`"properties":{"x":` + x + `}`) }

// chained returns an input of objects within objects, each behind a reference.
func chained(levels int) snapshot {
	var defs []string
	for i := 1; i < levels; i++ {
		defs = append(defs, fmt.Sprintf(`"d%d":{"properties":{"x":{"$ref":"#/$defs/d%d"}}}`, i, i+1))
	}
	return in(fmt.Sprintf(`"properties":{"x":{"$ref":"#/$defs/d1"}},"$defs":{%s,"d%d":{}}`, strings.Join(defs, ","), levels))
}

func edited(s snapshot, edit func(snapshot)) snapshot {
	edit(s)
	return s
}

func answering(s snapshot, result string) snapshot {
	s.Calls = append(s.Calls, contract.Call{Method: contract.CallTool, Name: "fire", Answer: contract.Answer{Result: json.RawMessage(result)}})
	return s
}

func result(raw string) snapshot { return answering(named("fire"), raw) }

func textBlock(text string) string {
	return `{"type":"text","text":` + jsonv.NewString(text).String() + `}`
}

func saying(text string) snapshot { return result(`{"content":[` + textBlock(text) + `]}`) }

func structured(text, data string) snapshot {
	return result(`{"content":[` + textBlock(text) + `],"structuredContent":` + data + `}`)
}

func modern(s snapshot) snapshot { return edited(s, func(s snapshot) { s.Protocol = "2026-07-28" }) }

func serving(s snapshot, versions ...string) snapshot {
	return edited(s, func(s snapshot) { s.Protocol, s.Protocols = "", versions })
}

func goldens(s snapshot) snapshot { return edited(s, func(s snapshot) { s.Origin = contract.Goldens }) }

func relisted(s, again snapshot) snapshot {
	return edited(s, func(s snapshot) { s.seen.Relisted = again.Tools })
}

func previously(s, older snapshot) snapshot {
	return edited(s, func(s snapshot) { s.Previous = &older.Snapshot })
}

// perByte makes the costs in messages easy to verify.
var perByte = tokens.CounterFunc(func(text string) int { return len(text) })

func selecting(t testing.TB, words string) Selection {
	t.Helper()
	selection, err := Select(strings.Fields(words)...)
	if err != nil {
		t.Fatal(err)
	}
	return selection
}

func everyRule(*contract.Rule) bool { return true }

func everyClient() Selection {
	s := Selection{chosen: map[string]bool{}}
	for _, c := range clients {
		s.chosen[c.name] = true
	}
	return s
}

// lines prints the findings that no other one covers.
func lines(findings []contract.Finding) []string {
	var all []string
	for _, f := range findings {
		covers := func(by contract.Finding) bool {
			return slices.Contains(New(Options{}).Covers[by.Rule], f.Rule.ID) && by.Subject() == f.Subject() && by.Where() == f.Where()
		}
		if !slices.ContainsFunc(findings, covers) {
			all = append(all, fmt.Sprintf("%s %s %s: %s", f.Severity, f.Rule.ID, cmp.Or(f.Tool, "-"), f.Message))
		}
	}
	return all
}

func findingsOf(s snapshot, opts Options) []contract.Finding { return New(opts).Apply(s.parsed()) }
