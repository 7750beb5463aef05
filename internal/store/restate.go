package store

import (
	"bytes"
	"maps"
	"path"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

// Restate returns a recorded snapshot of format 1 with what now hides hidden, and
// no more, so that the two can be compared and quoted. Any other is returned as
// it is. The secrets may be nil.
func Restate(recorded, now *contract.Snapshot, secrets *secret.Set) *contract.Snapshot {
	if recorded.Format == format1 && now.Format != format1 {
		return secrets.Restate(recorded, now)
	}
	return recorded
}

// Restated returns the goldens f as [Restate] has them, given the fresh ones, and
// whether they may differ from f. Files that this does not touch stay as they are.
func (f Files) Restated(fresh Files, secrets *secret.Set) (Files, bool) {
	if f.format() != format1 {
		return f, false
	}
	recorded, recordedErr := f.Snapshot()
	now, nowErr := fresh.Snapshot()
	if recordedErr != nil || nowErr != nil {
		return f, false // the comparison says why
	}
	before, beforeErr := Render(check.NewPass(recorded))
	after, afterErr := Render(check.NewPass(Restate(recorded, now, secrets)))
	if beforeErr != nil || afterErr != nil {
		return f, false
	}
	f = maps.Clone(f)
	for name := range before {
		if !after.has(name) {
			delete(f, name)
		}
	}
	for name, data := range after {
		if bytes.Equal(before[name], data) {
			continue
		}
		f[name] = data
		if (name == instructionsFile || path.Dir(name) == toolsDir) && fresh.has(tokensFile) {
			f[tokensFile] = fresh[tokensFile] // the stand-ins were counted too
		}
	}
	return f, true
}
