package suite

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/protocol"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// askQuestions makes the requests of the protocol check, after the sample calls.
func (r *recorder) askQuestions(ctx context.Context) {
	if !slices.ContainsFunc(protocol.New(protocol.Options{}).Rules, r.wants) {
		return
	}
	q, asked := capture.Questions{Fetch: slices.ContainsFunc(protocol.FetchRules(), r.wants)}, *r.snapshot
	asked.Calls = slices.Clone(asked.Calls)
	for i, planned := range r.Calls {
		c := &asked.Calls[i]
		c.Name = r.seen.values.Fill(c.Name)
		if c.Method == contract.CallTool && !check.NewTool(r.tools[c.Name]).ReadOnly() {
			q.Unchanged, q.Changed = nil, true
		} else if (planned.Repeat == nil || *planned.Repeat) && !planned.OwnToken && planned.Answers == nil && !r.Record {
			q.Repeatable = append(q.Repeatable, *c)
		}
		if !planned.OwnToken { // what another caller is shown, this one may not be
			q.Unchanged = append(q.Unchanged, *c)
		}
	}
	r.upstreams.duringQuestions(func() { r.session.Ask(ctx, &asked, q) })
}

// tryOlder finds the older protocol versions that the server serves, unless one
// version is pinned. It ends the session.
func (r *recorder) tryOlder(ctx context.Context, thorough bool) error {
	if r.Protocol != "" {
		return nil
	}
	known := capture.Known{Thorough: thorough}
	if r.Mode != Lint {
		known.Protocols = r.Folder(r.goldenDir(r.hide(r.snapshot.Name))).Protocols()
	}
	return r.session.TryOlder(ctx, r.snapshot, known)
}

// goldenDir returns the golden folder of a server with the given name.
func (p *plan) goldenDir(name string) string {
	return cmp.Or(filepath.ToSlash(p.Goldens), config.GoldenRoot+"/"+store.SafeName(cmp.Or(name, "server")))
}
