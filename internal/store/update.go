package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// Written lists the files that an update touched, each list in order.
type Written struct {
	Added, Changed, Removed []string
}

// Update makes the folder hold the goldens that decide returns, and leaves alone
// each file that already means the same. Decide is given what the folder holds
// once it is locked, since another run may have changed it since it was loaded.
// [AcceptedFile] is written only if the new goldens have it, and removed if it is
// empty there. [BreaksFile] is never touched.
//
// It refuses a folder that holds other things or a newer format, and a call that
// got no answer. If it fails or is killed, the folder holds the old goldens or
// the new, or else [Compare] says that it is half updated until the next update.
func (f Folder) Update(ctx context.Context, decide func(stored Files) (Files, error)) (Written, error) {
	written, err := f.update(ctx, decide)
	if err != nil {
		return Written{}, fmt.Errorf("%s: %w", f.Dir, err)
	}
	return written, nil
}

func (f Folder) update(ctx context.Context, decide func(Files) (Files, error)) (Written, error) {
	if err := os.MkdirAll(f.Dir, 0o777); err != nil {
		return Written{}, err
	}
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return Written{}, err
	}
	defer root.Close() //nolint:errcheck // holds no data
	lock := lockFor(f.Dir)
	defer lock.Close() //nolint:errcheck // closing frees the lock in any case
	if err := f.await(ctx, lock.TryLock); err != nil {
		return Written{}, err
	}

	found, err := scan(root.FS())
	if err != nil {
		return Written{}, err
	}
	fresh, err := decide(found.files)
	if err = cmp.Or(err, checkFresh(fresh)); err != nil {
		return Written{}, err
	}
	fresh = fresh.keepProtocols(found.files)
	written := plan(found.files, fresh)
	if err := found.checkSafe(written); err != nil {
		return Written{}, err
	}
	writes := slices.Concat(written.Added, written.Changed)
	if len(writes) == 0 && len(written.Removed) == 0 && !found.staged {
		return written, nil
	}
	return written, commit(root, fresh, writes, written.Removed)
}

// checkFresh refuses a set of files that should not become a golden folder.
func checkFresh(fresh Files) error {
	if !fresh.has(ServerFile) {
		return errors.New("the new goldens have no " + ServerFile)
	}
	for name, data := range fresh {
		_, err := filepath.Localize(name)
		switch {
		case name == AcceptedFile, name == BreaksFile:
		case err != nil || !generated(name):
			return fmt.Errorf("%q is not the name of a golden", name)
		case len(data) > maxFileSize:
			return fmt.Errorf("%s would be larger than the limit of %d MiB", name, maxFileSize>>20)
		case path.Dir(name) == callsDir && bytes.Contains(data, []byte(`"failure"`)):
			if failure := jsonv.Of(data).Get("failure"); failure != nil {
				return fmt.Errorf("the call of %s got no answer: %s", name, failure.Text())
			}
		}
	}
	return nil
}

func plan(stored, fresh Files) (w Written) {
	wanted, present := fresh.goldens(), stored.goldens()
	if len(fresh[AcceptedFile]) > 0 {
		wanted = slices.Insert(wanted, 0, AcceptedFile)
	} else if fresh.has(AcceptedFile) && stored.has(AcceptedFile) {
		w.Removed = append(w.Removed, AcceptedFile)
	}
	for _, name := range wanted {
		if !stored.has(name) {
			w.Added = append(w.Added, name)
		} else if !Same(name, stored[name], fresh[name]) {
			w.Changed = append(w.Changed, name)
		}
	}
	for _, name := range present {
		if !fresh.has(name) {
			w.Removed = append(w.Removed, name)
		}
	}
	return w
}
