package capture

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// AdoptOrphans makes this process the parent of each descendant that loses its
// own, such as a daemon that a server starts. It returns a function that kills
// all descendants, so it is for a program whose only children are servers. One
// that has children already adopts and kills nothing.
func AdoptOrphans() (killAll func()) {
	if descendants(os.Getpid()) != nil || unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return func() {}
	}
	return func() {
		for deadline := time.Now().Add(grace); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			for _, pid := range descendants(os.Getpid()) {
				_ = unix.Kill(pid, unix.SIGKILL) // It may have ended by itself.
			}
			if reapChildren() {
				return
			}
		}
	}
}

// reapChildren collects the children that have ended, and reports whether that
// was all of them.
func reapChildren() bool {
	for {
		if pid, err := unix.Wait4(-1, nil, unix.WNOHANG, nil); pid <= 0 {
			return err != nil
		}
	}
}
