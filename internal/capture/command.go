package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// Command is a server that speaks on its stdin and stdout. Each Open starts it
// in dir, or the current directory, with env added to the inherited
// environment. Close stops it and the processes that it started.
func Command(argv []string, env []string, dir string) Target {
	if len(argv) == 0 || argv[0] == "" {
		return unreachable("the command is empty")
	}
	return Target{name: filepath.Base(argv[0]), dial: func(_ context.Context, c *conn) (link, error) {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), env...)
		p, err := startProcess(c, cmd)
		if err != nil {
			return nil, fmt.Errorf("cannot start %s: %s", c.redact.line(argv[0]), c.redact.line(whyNotStarted(cmd, err)))
		}
		return p, nil
	}}
}

func whyNotStarted(cmd *exec.Cmd, err error) string {
	if info, statErr := os.Stat(cmd.Dir); cmd.Dir != "" && (statErr != nil || !info.IsDir()) {
		return "there is no directory " + cmd.Dir
	}
	if errors.Is(err, exec.ErrNotFound) {
		return "command not found in PATH"
	}
	if pathErr, ok := as[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}

// A process is a link to a running command.
type process struct {
	queue
	conn  *conn
	cmd   *exec.Cmd
	group *group

	stdin, stdout, stderr *os.File
	input                 *os.File // the server's end of stdin, which shows whether it reads
	output, log           tailBuffer

	exited, stdoutDone, stderrDone <-chan struct{}
}

func startProcess(c *conn, cmd *exec.Cmd) (*process, error) {
	p := &process{queue: newQueue(c), conn: c, cmd: cmd}
	// With pipes of our own, Wait neither closes them nor waits for a
	// grandchild that holds them.
	var stdout, stderr *os.File
	var err1, err2, err3 error
	p.input, p.stdin, err1 = os.Pipe()
	p.stdout, stdout, err2 = os.Pipe()
	p.stderr, stderr, err3 = os.Pipe()
	defer closeFiles(stdout, stderr)

	err := errors.Join(err1, err2, err3)
	if err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = p.input, stdout, stderr
		p.group, err = startGroup(cmd)
	}
	if err != nil {
		closeFiles(p.input, p.stdin, p.stdout, p.stderr)
		return nil, err
	}
	p.exited = background(func() { _ = cmd.Wait() })
	p.stdoutDone = background(func() { readLines(c, io.TeeReader(p.stdout, &p.output)) })
	p.stderrDone = background(func() { _, _ = io.Copy(&p.log, p.stderr) })
	go p.writeLines(p.stdin)
	go p.watch()
	return p, nil
}

// background starts run, and returns the event of its end.
func background(run func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		run()
	}()
	return done
}

func closeFiles(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // Nothing is buffered, and a nil file only returns an error.
	}
}

// watch ends the connection when the server exits or closes its stdout.
func (p *process) watch() {
	select {
	case <-p.exited:
	case <-p.stdoutDone:
	}
	within(2*grace, p.exited, p.stdoutDone, p.stderrDone)
	if p.alive.Err() != nil {
		return
	}
	err := errors.New("the server closed its stdout")
	if happened(p.exited) {
		if state := p.cmd.ProcessState; state.Exited() {
			err = fmt.Errorf("the server exited with code %d", state.ExitCode())
		} else {
			err = fmt.Errorf("the server was ended by %s", state)
		}
	}
	p.conn.fail(goneError{withDetail(err, p.lastWords())})
}

func (p *process) explain(int64) string {
	var lines []string
	if p.hasUnreadInput() {
		lines = append(lines, "The server is not reading its stdin.")
	}
	output := p.output.String()
	if open := p.conn.redact.tail(output[strings.LastIndexByte(output, '\n')+1:]); open != "" {
		lines = append(lines, "Its stdout ends without the line break that completes a message:", open)
	}
	return strings.TrimSpace(strings.Join(append(lines, p.lastWords()), "\n"))
}

func (p *process) lastWords() string {
	if tail := p.conn.redact.tail(p.log.String()); tail != "" {
		return "The end of its stderr:\n" + tail
	}
	return ""
}

// close follows the spec's order: close stdin, ask to terminate, kill. The last
// step is taken even after a clean exit, for whatever the server left behind.
func (p *process) close() error {
	p.group.noteStrays()
	closeFiles(p.input, p.stdin)
	if !within(exitGrace, p.exited) {
		p.conn.record.edit(func(t *transcript.Transcript) { t.Lingered = true })
		p.group.terminate()
		within(exitGrace, p.exited, p.stderrDone)
	}
	p.group.kill()
	defer closeFiles(p.stdout, p.stderr)
	// Grandchildren cannot be waited for, but stderr ends with the last of them.
	within(grace, p.exited, p.stderrDone)
	if !happened(p.exited) {
		return fmt.Errorf("the server, process %d, is still running after it was killed", p.cmd.Process.Pid)
	}
	return nil
}

// A tailBuffer keeps at least the last redactWindow bytes written to it.
type tailBuffer struct {
	mu   sync.Mutex
	data []byte
}

func (b *tailBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.data)+len(p) > max(cap(b.data), 4<<10) {
		b.data = slices.Grow(b.data, 2*redactWindow+len(p)) // at once: pages cost nothing until they are written
	}
	if b.data = append(b.data, p...); len(b.data) > 2*redactWindow {
		b.data = append(b.data[:0], b.data[len(b.data)-redactWindow:]...)
	}
	return len(p), nil
}

func (b *tailBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return string(b.data)
}
