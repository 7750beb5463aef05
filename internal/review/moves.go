package review

import (
	"path"
	"reflect"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// followMoves gives each added folder the old version of the one whose place it
// has taken, if any, and drops that one.
func followMoves(folders []*folder) []*folder {
	// Of several folders for one server, each is followed by its own name.
	folders = pairUp(folders, func(from, to *folder) bool {
		return isGone(from) && sameServer(from, to) && path.Base(from.dir) == path.Base(to.dir)
	})
	folders = pairUp(folders, func(from, to *folder) bool { return isGone(from) && sameServer(from, to) })
	folders = pairUp(folders, func(from, to *folder) bool { return isGone(from) && sharesTools(from, to) })
	// With neither a config nor a test, a folder is named after the server's own
	// name. When that changes, a new folder appears and the old one is left behind.
	return pairUp(folders, func(from, to *folder) bool {
		return !from.owned && isNamedForServer(from) && (to.owned || isNamedForServer(to)) &&
			path.Dir(from.dir) == path.Dir(to.dir) && reflect.DeepEqual(from.before.Files, from.after.Files) && sharesTools(from, to)
	})
}

// pairUp takes an old folder and an added one for a move, if each fits no other.
func pairUp(folders []*folder, fits func(from, to *folder) bool) []*folder {
	sources, targets := map[*folder][]*folder{}, map[*folder]int{}
	for _, to := range folders {
		for _, from := range folders {
			if to.before.Snapshot == nil && from.before.Snapshot != nil && from.from == "" && fits(from, to) {
				sources[to] = append(sources[to], from)
				targets[from]++
			}
		}
	}
	moved := map[*folder]bool{}
	for to, from := range sources {
		if len(from) == 1 && targets[from[0]] == 1 {
			to.before, to.from, to.wanted, moved[from[0]] = from[0].before, from[0].dir, to.wanted || from[0].wanted, true
		}
	}
	return slices.DeleteFunc(folders, func(f *folder) bool { return moved[f] })
}

func isGone(f *folder) bool { return f.after.Snapshot == nil }

func sameServer(from, to *folder) bool { return from.before.Snapshot.Name == to.after.Snapshot.Name }

func isNamedForServer(f *folder) bool {
	return !isGone(f) && path.Base(f.dir) == store.SafeName(f.after.Snapshot.Name)
}

// sharesTools reports whether half the tools of the smaller of two servers are in the other.
func sharesTools(from, to *folder) bool {
	old, shared := map[string]bool{}, 0
	for _, t := range from.before.Snapshot.Tools {
		old[t.Name] = true
	}
	for _, t := range to.after.Snapshot.Tools {
		if old[t.Name] {
			shared++
		}
	}
	return shared > 0 && 2*shared >= min(len(old), len(to.after.Snapshot.Tools))
}

// orNothing lets a folder that was added or deleted be compared with the same
// server when it offers nothing.
func orNothing(s, other *contract.Snapshot) *contract.Snapshot {
	if s != nil {
		return s
	}
	return &contract.Snapshot{Origin: contract.Goldens, Name: other.Name, Info: other.Info, Capabilities: other.Capabilities}
}

// followLists sees to it that no tool drops out of the review when a folder comes
// to hold only calls. Its old lists are compared with those in the folder of the
// same server that has the most tools, or else with none.
func (f *folder) followLists(folders []*folder) {
	was, now := f.before.Snapshot, f.after.Snapshot
	if was == nil || now == nil || was.CallsOnly == now.CallsOnly {
		return
	}
	if was.CallsOnly {
		was.CallsOnly = false // so the lists are all new
		return
	}
	lists := new(contract.Snapshot)
	for _, other := range folders {
		if s := other.after.Snapshot; s != nil && !s.CallsOnly && s.Name == now.Name && len(s.Tools) >= len(lists.Tools) {
			lists = s
		}
	}
	now.CallsOnly, now.Instructions, now.Tokens = false, lists.Instructions, lists.Tokens
	now.Tools, now.Prompts, now.Resources, now.Templates = lists.Tools, lists.Prompts, lists.Resources, lists.Templates
}
