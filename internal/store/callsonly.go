package store

import (
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// callsOnlyKey marks, in ServerFile, a folder that holds sample calls and no lists.
const callsOnlyKey = "callsOnly"

// withoutLists returns what such a folder records of a server.
func withoutLists(s contract.Snapshot) *contract.Snapshot {
	s.CallsOnly, s.Instructions, s.Tokens = true, "", nil
	s.Tools, s.Prompts, s.Resources, s.Templates = nil, nil, nil, nil
	return &s
}

func optionalTrue(b bool) *jsonv.Value {
	if !b {
		return nil
	}
	return jsonv.NewBool(true)
}
