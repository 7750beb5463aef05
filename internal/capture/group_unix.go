//go:build unix

package capture

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// watchdogScript kills its own process group once its stdin ends.
const watchdogScript = "trap '' TERM; read line; kill -s KILL 0"

// A group is a server and all that it starts: a process group.
type group struct {
	id int
	// The watchdog is a member of the group that kills it if this process dies
	// without a chance to, as a test does on Ctrl-C. While it lives, no other
	// group can be given the id.
	watchdog *exec.Cmd
	strays   []*os.Process
}

// startGroup starts cmd as the first of a group.
func startGroup(cmd *exec.Cmd) (*group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g := &group{id: cmd.Process.Pid}
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript)
	watchdog.Env = []string{}
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	// Without a shell, or with the server gone already, there is no watchdog.
	if _, err := watchdog.StdinPipe(); err == nil && watchdog.Start() == nil {
		g.watchdog = watchdog
	}
	return g, nil
}

// noteStrays finds the descendants that have left the group, while their
// parents still lead to them.
func (g *group) noteStrays() {
	for _, pid := range descendants(g.id) {
		if id, err := syscall.Getpgid(pid); err != nil || id == g.id {
			continue
		}
		if stray, err := os.FindProcess(pid); err == nil {
			g.strays = append(g.strays, stray)
		}
	}
}

func (g *group) terminate() { g.signal(syscall.SIGTERM) }

// kill ends the group and releases it.
func (g *group) kill() {
	g.signal(syscall.SIGKILL)
	for _, stray := range g.strays {
		_ = stray.Release()
	}
	if g.watchdog != nil {
		go func() { _ = g.watchdog.Wait() }() // This also closes its stdin.
	}
}

// signal fails only for what has exited already, or is not ours to end.
func (g *group) signal(sig syscall.Signal) {
	_ = syscall.Kill(-g.id, sig)
	for _, stray := range g.strays {
		_ = stray.Signal(sig)
	}
}

// hasUnreadInput reports whether something that was sent is still in the pipe.
func (p *process) hasUnreadInput() bool {
	fds := []unix.PollFd{{Fd: int32(p.input.Fd()), Events: unix.POLLIN}}
	_, err := unix.Poll(fds, 0)
	return errors.Is(err, unix.EINTR) || fds[0].Revents&unix.POLLIN != 0
}
