package suite

import (
	"bytes"
	"fmt"
	"path"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/ledger"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// accepted returns the entries that will excuse findings after this run: those
// of the folder's accepted.txt, and of the one beside the folder if there is one.
// It adds the folder's file to the fresh goldens if that changes.
func (o *Outcome) accepted(findings []contract.Finding) (*ledger.Accepted, error) {
	own, err := o.parseAccepted(o.Dir, o.Stored[store.AcceptedFile])
	if err != nil || o.plan.Mode == Lint && o.Stored == nil { // of a server or a saved list
		return own, err
	}
	data, err := o.plan.Folder(parentOf(o.Dir)).ReadAccepted()
	if err != nil {
		return nil, err
	}
	shared, err := o.parseAccepted(parentOf(o.Dir), data)
	if err != nil {
		return nil, err
	}
	before := own.Plus(shared)
	if !o.plan.Mode.Writes() {
		return before, nil
	}

	skipped := o.skippedRules()
	ran := func(id string) bool { return !skipped[id] }
	next, unused := own.Refresh(findings, ran)
	next = next.Drop(unused)
	if data != nil {
		shared = o.planShared(shared, findings, ran)
		next = next.Without(shared)
	} else if o.plan.Mode == Accept {
		next = next.Add(findings)
	}
	if !bytes.Equal(next.Bytes(), own.Bytes()) {
		o.Fresh[store.AcceptedFile] = next.Bytes()
	}
	after := next.Plus(shared)
	o.NewlyAccepted = slices.DeleteFunc(slices.Clone(findings), func(f contract.Finding) bool { return before.Excuses(f) || !after.Excuses(f) })
	return after, nil
}

func (o *Outcome) parseAccepted(dir string, data []byte) (*ledger.Accepted, error) {
	file, err := ledger.ParseAccepted(data)
	if err != nil {
		return nil, fmt.Errorf("%s/%w", dir, err)
	}
	if len(data) > 0 && (len(o.mismatches) > 0 || o.restated) {
		if recorded, err := o.Stored.Snapshot(); err == nil {
			file.FormerNames = grade.FormerNames(recorded.Tools, o.Snapshot.Tools)
			for i, tool := range store.Restate(recorded, o.Snapshot, o.plan.secrets).Tools {
				if former := recorded.Tools[i].Name; former != tool.Name {
					file.FormerNames[tool.Name] = former // which had a stand-in
				}
			}
		}
	}
	return file, nil
}

// skippedRules returns the IDs of the rules that this job leaves out, and so can say nothing of.
func (o *Outcome) skippedRules() map[string]bool {
	skipped := map[string]bool{}
	for _, c := range o.checks {
		for _, rule := range c.Rules {
			skipped[rule.ID] = !o.plan.wants(rule) || slices.Contains(c.Skipped, rule)
		}
	}
	return skipped
}

func parentOf(dir string) string { return path.Join(dir, "..") }
