//go:build unix

package gotest

import (
	"os/exec"
	"syscall"
)

// interruptAll has the end of cmd's context reach the test binaries too. The go
// command passes no signal on to them, so they would go on writing goldens.
func interruptAll(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
}
