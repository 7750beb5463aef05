package core

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/mcpsnap/mcpsnap/core/internal/jsontree"
)

// An ArgumentError says that a call's arguments break the input schema, or do not
// fit the tool's input type. Its message names each failing field.
type ArgumentError struct {
	report jsontree.Report
}

func (e *ArgumentError) Error() string { return "invalid arguments:\n" + e.report.String() }

// An OutputError says that a tool ran, but its result cannot be sent: it breaks the
// output schema, or cannot be encoded.
type OutputError struct {
	report jsontree.Report
	cause  error
}

func (e *OutputError) Error() string {
	if e.cause != nil {
		return "the tool ran, but its result cannot be encoded: " + e.cause.Error()
	}
	return "the tool ran, but its result breaks its output schema:\n" + e.report.String()
}

// Unwrap returns the encoding error, if there was one.
func (e *OutputError) Unwrap() error { return e.cause }

// A PanicError is a recovered panic, or a runtime.Goexit.
// Its message says nothing of Value, so that no
// wrapping or formatting shows that to the model.
type PanicError struct {
	// Value is what was passed to panic.
	Value any
	// Stack has a line for each frame, innermost first. Unlike debug.Stack, it shows
	// no function's arguments.
	Stack []string
}

func (e *PanicError) Error() string { return "internal error" }

// GoString keeps Value from the %#v verb.
func (e *PanicError) GoString() string { return e.Error() }

// catch, when deferred, turns a panic into a *PanicError.
func catch(err *error) {
	if value := recover(); value != nil {
		*err = &PanicError{Value: value, Stack: stack()}
	}
}

func stack() (lines []string) {
	const skip, maxFrames = 3, 64 // skip runtime.Callers, stack and the deferred function
	callers := make([]uintptr, maxFrames)
	frames := runtime.CallersFrames(callers[:runtime.Callers(skip, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		lines = append(lines, fmt.Sprintf("%s %s:%d", frame.Function, frame.File, frame.Line))
	}
	return lines
}

var errExited = errors.New("runtime.Goexit was called")

// isolate calls f on a goroutine of its own, and turns a panic or a runtime.Goexit,
// such as t.Fatal's, into a *PanicError. Nothing can stop a Goexit, and on the SDK's
// goroutine one would leave the call unanswered and its session open for ever.
func isolate[T any](f func() (T, error)) (T, error) {
	var outcome struct {
		done  sync.WaitGroup
		value T
		err   error
	}
	outcome.done.Add(1)
	go func() {
		returned := false
		defer func() {
			if value := recover(); !returned {
				outcome.err = &PanicError{Value: cmp.Or[any](value, errExited), Stack: stack()}
			}
			outcome.done.Done()
		}()
		outcome.value, outcome.err = f()
		returned = true
	}()
	outcome.done.Wait()
	return outcome.value, outcome.err
}

func isPanic(err error) (found bool) {
	if err != nil {
		_ = safely(func() { found = errors.As(err, new(*PanicError)) })
	}
	return found
}

// is is errors.Is for an error whose methods may panic, as a nil pointer's do.
func is(err, target error) (found bool) {
	if err != nil {
		_ = safely(func() { found = errors.Is(err, target) })
	}
	return found
}

// safely calls f, and returns a *PanicError if it panics.
func safely(f func()) (err error) {
	defer catch(&err)
	f()
	return nil
}
