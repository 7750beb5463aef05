package check

import (
	"bytes"
	"runtime"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// A Pass is a snapshot whose JSON has been parsed, once for all checks. Each of
// its own fields stands for the snapshot's field of the same name. Nothing in
// it is ever changed.
type Pass struct {
	*contract.Snapshot
	Capabilities *jsonv.Value
	Tools        []*Tool
	Calls        []*Call
	Previous     *Pass

	// Language is what the way in which the server was started shows, or empty.
	Language contract.SDK

	// These are zero unless the server was live. Relisted is the transcript's, parsed,
	// and Fetched has its reads and prompts that were no sample calls.
	Transcript transcript.Transcript
	Relisted   []*Tool
	Fetched    []*Call

	byName  map[string]*Tool
	findSDK sync.Once
	sdk     contract.SDK
}

// NewPass parses a snapshot.
func NewPass(s *contract.Snapshot) *Pass { return new(Pass).Derive(s) }

// NewLivePass is [NewPass] with what else the capture saw.
func NewLivePass(s *contract.Snapshot, seen transcript.Transcript) *Pass {
	p := NewPass(s)
	p.Transcript, p.Relisted, p.Fetched = seen, p.parseTools(seen.Relisted), fetched(seen)
	return p
}

// Derive is [NewPass] for a snapshot that is much like that of p. It parses only
// the tools and results that differ.
func (p *Pass) Derive(s *contract.Snapshot) *Pass {
	d := &Pass{Snapshot: s, Capabilities: jsonv.Of(s.Capabilities), Tools: p.parseTools(s.Tools)}
	d.byName = ByName(d.Tools)
	if s.Previous != nil {
		d.Previous = d.Derive(s.Previous)
	}
	for i, c := range s.Calls {
		call := &Call{Call: c, Arguments: jsonv.Of(c.Arguments)}
		if c.Sent != nil {
			call.Arguments = jsonv.Of(c.Sent)
		}
		if i < len(p.Calls) && bytes.Equal(p.Calls[i].Call.Result, c.Result) {
			call.Result = p.Calls[i].Result
		} else {
			call.Result = jsonv.Of(c.Result)
		}
		if c.Method == contract.CallTool {
			call.Tool = d.Tool(c.Name)
		}
		d.Calls = append(d.Calls, call)
	}
	return d
}

// parseTools parses a list on all processors, but for the tools that p has already.
func (p *Pass) parseTools(listed []contract.Tool) []*Tool {
	if listed == nil {
		return nil
	}
	const leastShare = 16 // tools that are worth a goroutine
	tools, share := make([]*Tool, len(listed)), max(leastShare, 1+len(listed)/runtime.GOMAXPROCS(0))
	var parsing sync.WaitGroup
	for start := 0; start < len(listed); start += share {
		parsing.Go(func() {
			for i := start; i < min(start+share, len(listed)); i++ {
				if tools[i] = p.Tool(listed[i].Name); tools[i] == nil || !bytes.Equal(tools[i].Raw, listed[i].Raw) {
					tools[i] = NewTool(listed[i])
				}
			}
		})
	}
	parsing.Wait()
	return tools
}

// Tool returns the listed tool with the given name, or nil. P may be nil.
func (p *Pass) Tool(name string) *Tool {
	if p == nil {
		return nil
	}
	return p.byName[name]
}

// ByName returns tools by their names. Of several with one name, the last stands.
func ByName(tools []*Tool) map[string]*Tool {
	named := make(map[string]*Tool, len(tools))
	for _, t := range tools {
		named[t.Name] = t
	}
	return named
}
