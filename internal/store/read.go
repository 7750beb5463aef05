package store

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

// Snapshot reads the goldens back, with the origin [contract.Goldens]. Tools
// and calls come in the order of their names. It fails if there are no goldens,
// or if they are damaged, half updated or in a newer format.
func (f Files) Snapshot() (*contract.Snapshot, error) {
	if err := f.checkFormat(); err != nil {
		return nil, err
	}
	if f.has(unfinishedFile) {
		return nil, errUnfinished
	}
	if !f.has(ServerFile) {
		return nil, errors.New("not a golden folder: there is no " + ServerFile)
	}
	// Shorter names first, so that repeats of a call keep their order.
	names := f.goldens()
	slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) })
	s := &contract.Snapshot{Origin: contract.Goldens}
	for _, name := range names {
		if path.Dir(name) == upstreamDir && name != startupFile {
			continue // it is read with its call
		}
		err := readFile(s, name, f[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if path.Dir(name) == callsDir {
			if s.Calls[len(s.Calls)-1].Exchanges, err = f.Recording(recordingOf(name)); err != nil {
				return nil, err
			}
		}
	}
	sortTools(s.Tools)
	slices.SortStableFunc(s.Calls, func(a, b contract.Call) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Label, b.Label))
	})
	return s, nil
}

// readFile adds to s what one golden says.
func readFile(s *contract.Snapshot, name string, data []byte) (err error) {
	if err := checkMerged(data); err != nil {
		return err
	}
	switch name {
	case instructionsFile:
		s.Instructions = textform.ReadMarkdown(data)
		return nil
	case tokensFile:
		s.Tokens, err = readTokens(data)
		return err
	}
	folded, err := jsonv.Parse(data)
	if err != nil {
		return err
	}
	switch path.Dir(name) {
	case callsDir:
		call, err := readCall(folded)
		s.Calls = append(s.Calls, call)
		return err
	case upstreamDir: // by itself, a recording belongs to no call
		s.Startup, err = readExchanges(folded)
		return err
	case toolsDir:
		tool := textform.Unfold(folded)
		s.Tools = append(s.Tools, contract.Tool{Name: tool.Get("name").Text(), Raw: orderTool(tool).Raw()})
		return nil
	}
	return readServerPart(s, name, textform.Unfold(folded))
}

func readServerPart(s *contract.Snapshot, name string, v *jsonv.Value) error {
	if name == ServerFile {
		number := v.Get("format").Rat()
		if number == nil || !number.IsInt() || number.Sign() <= 0 {
			return errors.New("it has no format number, so mcpsnap did not write it")
		}
		s.Format = int(number.Num().Int64())
		for _, version := range v.Get(protocolsKey).Items() {
			s.Protocols = append(s.Protocols, version.Text())
		}
		s.CallsOnly = v.Get(callsOnlyKey).IsTrue()
		s.Name, s.Capabilities = v.Get("name").Text(), v.Get("capabilities").Raw()
		return nil
	}
	notList := func(m jsonv.Member) bool { return m.Value.Kind() != jsonv.Array }
	if v.Kind() != jsonv.Object || slices.ContainsFunc(v.Members(), notList) {
		return errors.New("it is not an object of lists")
	}
	if name == promptsFile {
		s.Prompts = v.Get("prompts").RawItems()
	} else {
		s.Resources, s.Templates = v.Get("resources").RawItems(), v.Get("resourceTemplates").RawItems()
	}
	return nil
}
