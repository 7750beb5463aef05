package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A Folder is a golden folder on disk. Runs take turns at it by a lock, which
// readers share and an update holds alone.
type Folder struct {
	Dir string
	// Timeout bounds the wait for the lock, unless it is zero.
	Timeout time.Duration
	// Notify, if set, is given a sentence for the user when that wait lasts.
	Notify func(string)
}

const (
	lockPoll   = 5 * time.Millisecond
	lockNotice = 250 * time.Millisecond // an ordinary update is over by then
)

var (
	errLocked  = errors.New("another process holds the folder's lock")
	errNoLocks = errors.New("cannot lock the folder")
)

// await calls try, a flock's TryLock or TryRLock, until it has the lock.
func (f Folder) await(ctx context.Context, try func() (bool, error)) error {
	notify := f.Notify
	for start := time.Now(); ; {
		if locked, err := try(); err != nil {
			return fmt.Errorf("%w: %w", errNoLocks, err)
		} else if locked {
			return nil
		}
		switch waited := time.Since(start); {
		case f.Timeout > 0 && waited >= f.Timeout:
			return fmt.Errorf("%w, and did not free it within %s; let the other run end, or raise the timeout", errLocked, f.Timeout)
		case notify != nil && waited >= lockNotice:
			notify(fmt.Sprintf("waiting for %s: %v", filepath.ToSlash(f.Dir), errLocked))
			notify = nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w: %w", errLocked, context.Cause(ctx))
		case <-time.After(lockPoll):
		}
	}
}

// lockFor returns the lock of a golden folder, which dies with its process. It
// is on the folder itself or, since Windows locks only files, on one far from it.
func lockFor(dir string) *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(dir, flock.SetFlag(os.O_RDONLY))
	}
	if abs, err := filepath.Abs(dir); err == nil {
		dir = abs
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	sum := sha256.Sum256([]byte(strings.ToLower(dir)))
	return flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("mcpsnap-%x.lock", sum[:12])))
}
