package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// Written lists the files that an update touched, each list in order.
type Written struct {
	Added, Changed, Removed []string
}

// Update makes dir hold the goldens in fresh, and leaves alone each file that
// already means the same. It writes [AcceptedFile] only if fresh has it, and
// removes it if it is empty there. It never touches [BreaksFile].
//
// It refuses a folder that holds other things or a newer format, and a call that
// got no answer. Updates of one folder take turns. If one fails or is killed, the
// folder holds the old goldens or the new, or else [Compare] says that it is
// half updated until the next update.
func Update(dir string, fresh Files) (Written, error) {
	written, err := update(dir, fresh)
	if err != nil {
		return Written{}, fmt.Errorf("%s: %w", dir, err)
	}
	return written, nil
}

func update(dir string, fresh Files) (Written, error) {
	if err := checkFresh(fresh); err != nil {
		return Written{}, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Written{}, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Written{}, err
	}
	defer root.Close() //nolint:errcheck // holds no data
	lock := lockFor(dir)
	if err := lock.Lock(); err != nil {
		return Written{}, fmt.Errorf("cannot lock the folder: %w", err)
	}
	defer lock.Close() //nolint:errcheck // closing frees the lock in any case

	found, err := scan(root.FS())
	if err != nil {
		return Written{}, err
	}
	fresh = fresh.keepProtocols(found.files)
	written := plan(found.files, fresh)
	if err := found.permit(written); err != nil {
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

// permit refuses an update that could lose something of the user's.
func (d *folder) permit(w Written) error {
	foreign := d.foreign
	ours := d.files.has(ServerFile) || d.files.has(unfinishedFile)
	for _, name := range slices.Concat(w.Changed, w.Removed) {
		data := d.files[name]
		_, removed := slices.BinarySearch(w.Removed, name)
		if name == AcceptedFile {
			if err := checkMerged(data); err != nil {
				return fmt.Errorf("%s has %w; it holds your decisions, so resolve them by hand", name, err)
			}
		} else if !ours || (removed || name == ServerFile) && !looksGenerated(name, data) {
			foreign = append(foreign, name)
		}
	}
	if len(foreign) == 0 {
		return nil
	}
	const shown = 5
	slices.Sort(foreign)
	names := fmt.Sprintf("%q", foreign[:min(len(foreign), shown)])
	if len(foreign) > shown {
		names += fmt.Sprintf(" and %d more", len(foreign)-shown)
	}
	return fmt.Errorf("the folder holds files that are not goldens: %s; move them away or choose another folder", names)
}

// looksGenerated tells a golden, even a damaged one, from a user's file that
// happens to have the name of one.
func looksGenerated(name string, data []byte) bool {
	if len(data) == 0 || checkMerged(data) != nil {
		return true
	}
	v := jsonv.Of(data)
	switch path.Dir(name) {
	case toolsDir: // Only a tool without a name can lack one, and its file has a hash.
		return v.Get("name") != nil || v != nil && strings.Contains(name, "~")
	case callsDir:
		return v.Get("result") != nil || v.Get("error") != nil
	}
	return name != ServerFile || v == nil || v.Get("format").Kind() == jsonv.Number
}
