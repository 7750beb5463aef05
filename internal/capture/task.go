package capture

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

// maxStacks bounds the dump of all goroutines in which a task is looked for.
const maxStacks = 16 << 20

// A task is a user's code on a goroutine of its own, where neither a panic nor
// t.Fatal can end ours.
type task struct {
	done chan struct{}
	// crash says, once done is closed, why the code did not return.
	crash error

	started chan struct{}
	label   string // as a dump of stacks introduces the goroutine
}

// spawn starts run. The name is what a crash calls it.
func spawn(name string, redact redactor, run func()) *task {
	t := &task{done: make(chan struct{}), started: make(chan struct{})}
	go t.guard(name, redact, run)
	return t
}

func (t *task) guard(name string, redact redactor, run func()) {
	head := make([]byte, 40)
	t.label, _, _ = strings.Cut(string(head[:runtime.Stack(head, false)]), "[")
	close(t.started)

	returned := false
	defer func() {
		defer close(t.done)
		if value := recover(); value != nil {
			t.crash = crashed(name + " panicked: " + redact.line(fmt.Sprint(value)))
		} else if !returned {
			t.crash = crashed(name + " called t.Fatal or runtime.Goexit")
		}
	}()
	run()
	returned = true
}

// A crashError says that a task did not return, and from where.
type crashError string

func (e crashError) Error() string { return string(e) }

func crashed(summary string) error {
	return crashError(summary + "\n" + userFrames(string(debug.Stack())))
}

// whereabouts returns the stack of a task that is still running, or "".
func (t *task) whereabouts() string {
	<-t.started
	dump := make([]byte, maxStacks)
	stacks := strings.Split(string(dump[:runtime.Stack(dump, true)]), "\n\n")
	// core runs a tool on a goroutine of its own, for which the task only waits.
	toolOfCore := "/core.isolate[...] in " + strings.TrimSpace(t.label) + "\n"
	i := slices.IndexFunc(stacks, func(stack string) bool { return strings.Contains(stack, toolOfCore) })
	if i < 0 {
		i = slices.IndexFunc(stacks, func(stack string) bool { return strings.HasPrefix(stack, t.label) })
	}
	if i < 0 {
		return ""
	}
	return "It is still at:\n" + userFrames(stacks[i])
}

// userFrames cuts a task's stack to the frames between guard and its deferred
// function.
func userFrames(stack string) string {
	const guard = "capture.(*task).guard"
	lines := strings.Split(strings.TrimSpace(stack), "\n")[1:]
	first, end := 0, len(lines)
	for i, line := range lines {
		if strings.Contains(line, guard+".func") {
			first = i + 2
		} else if strings.Contains(line, guard+"(") {
			end = i
		}
	}
	return strings.Join(lines[min(first, end):end], "\n")
}
