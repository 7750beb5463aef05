package suite

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/ledger"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// This file is about the accepted.txt that lies beside several golden folders.
// A suite cannot know what the others need of it, so an update only ever adds to
// it, under a lock. Lines are dropped by [TidyShared], once every suite has run.

// sharedFile is the file as a golden folder's list of written files names it.
const sharedFile = "../" + store.AcceptedFile

// planShared returns the shared file as this run will leave it, and notes how to make it so.
func (o *Outcome) planShared(file *ledger.Accepted, findings []contract.Finding, ran func(rule string) bool) *ledger.Accepted {
	// What names no rule of ours is not ours to drop.
	known := map[string]bool{}
	for _, rule := range Rules() {
		known[rule.ID] = ran(rule.ID)
	}
	o.editShared = func(current *ledger.Accepted) *ledger.Accepted {
		current.FormerNames = file.FormerNames
		current, o.UnusedShared = current.Refresh(findings, func(id string) bool { return known[id] })
		if o.plan.Mode == Accept {
			return current.Add(findings)
		}
		return current
	}
	return o.editShared(file)
}

// writeShared makes the planned edit to the file as it is now, since other suites may have made theirs.
func (o *Outcome) writeShared() {
	if o.editShared != nil {
		o.editSharedFile(o.ctx, o.plan.Job, o.editShared)
	}
}

// editSharedFile edits the file beside the result's folder, and notes what came of it.
func (r *Result) editSharedFile(ctx context.Context, job Job, edit func(*ledger.Accepted) *ledger.Accepted) {
	list := &r.Written.Changed
	changed, err := job.Folder(parentOf(r.Dir)).EditAccepted(ctx, func(data []byte) ([]byte, error) {
		if data == nil {
			list = &r.Written.Added
		}
		file, err := ledger.ParseAccepted(data)
		if err != nil {
			return nil, err
		}
		if next := edit(file).Bytes(); data == nil || !bytes.Equal(next, file.Bytes()) {
			return next, nil
		}
		return data, nil
	})
	if err != nil {
		r.Failure = fmt.Sprintf("could not update the shared file in %s: %v", parentOf(r.Dir), err)
	} else if changed && !slices.Contains(*list, sharedFile) {
		*list = append(*list, sharedFile)
	}
}

// TidyShared follows an update of all the golden folders in some place. It drops
// the shared lines that none of them needs. If the update has started an
// accepted.txt in several that say much the same, it makes one file of those.
func TidyShared(ctx context.Context, job Job, runs []Result) {
	byParent := map[string][]*Result{}
	for i, r := range runs {
		if r.Failure != "" || r.Skipped {
			return // there is no telling which lines this server needs
		} else if r.Written != nil {
			byParent[parentOf(r.Dir)] = append(byParent[parentOf(r.Dir)], &runs[i])
		}
	}
	for parent, group := range byParent {
		var dirs []string
		votes := map[string]int{}
		for _, r := range group {
			dirs = append(dirs, filepath.FromSlash(r.Dir))
			for _, entry := range slices.Compact(slices.Sorted(slices.Values(r.UnusedShared))) {
				votes[entry]++
			}
		}
		if store.FoldersIn(filepath.FromSlash(parent), dirs) != nil {
			continue
		}
		if unused := slices.DeleteFunc(slices.Clone(group[0].UnusedShared), func(entry string) bool { return votes[entry] < len(group) }); len(unused) > 0 {
			group[0].editSharedFile(ctx, job, func(file *ledger.Accepted) *ledger.Accepted { return file.Drop(unused) })
		}
		startShared(ctx, job, group)
	}
}

// startShared replaces the new files of several folders by one, if that saves a third of the lines.
func startShared(ctx context.Context, job Job, group []*Result) {
	var all []contract.Finding
	var started []*Result
	lines := 0
	for _, r := range group {
		if slices.Contains(r.Written.Added, store.AcceptedFile) {
			all, started = append(all, r.NewlyAccepted...), append(started, r)
			lines += new(ledger.Accepted).Add(r.NewlyAccepted).Len()
		}
	}
	if len(started) < 2 || 3*new(ledger.Accepted).Add(all).Len() > 2*lines {
		return
	}
	if group[0].editSharedFile(ctx, job, func(file *ledger.Accepted) *ledger.Accepted { return file.Add(all) }); group[0].Failure != "" {
		return
	}
	for _, r := range started {
		ours := new(ledger.Accepted).Add(r.NewlyAccepted).Bytes()
		removed, err := job.Folder(r.Dir).EditAccepted(ctx, func(data []byte) ([]byte, error) {
			if bytes.Equal(data, ours) {
				return nil, nil
			}
			return data, nil
		})
		if err != nil {
			r.Failure = fmt.Sprintf("could not remove %s/%s: %v", r.Dir, store.AcceptedFile, err)
		} else if removed {
			r.Written.Added = slices.DeleteFunc(r.Written.Added, func(name string) bool { return name == store.AcceptedFile })
		}
	}
}
