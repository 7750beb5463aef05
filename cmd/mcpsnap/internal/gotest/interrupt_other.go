//go:build !unix

package gotest

import "os/exec"

// interruptAll leaves it to the console, whose Ctrl-C reaches every process.
func interruptAll(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return nil }
}
