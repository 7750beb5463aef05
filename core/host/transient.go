package host

import (
	"context"
	"errors"
	"io"
	"net"
	"net/url"
	"slices"
	"strings"
	"syscall"
)

// IsTransient reports whether err is a failure that may pass by itself: a
// timeout, a refused or dropped connection, or a [StatusError] of 5xx.
//
// Any other status is not transient, nor is a bad certificate, an unknown host
// name or the caller's own cancellation.
func IsTransient(err error) bool {
	var (
		hidden *redactedError
		status *StatusError
	)
	switch {
	case errors.Is(err, context.Canceled):
		return false
	case errors.As(err, &hidden) && hidden.transient:
		return true
	case errors.As(err, &status):
		return status.StatusCode/100 == 5
	}
	return timedOut(err) || disconnected(err) || droppedByHTTP(err)
}

// timedOut looks at every cause, since a *url.Error denies a timeout that is
// wrapped once more beneath it.
func timedOut(err error) bool {
	if timeout, ok := err.(interface{ Timeout() bool }); ok && timeout.Timeout() {
		return true
	}
	return slices.ContainsFunc(unwrap(err), timedOut)
}

func disconnected(err error) bool {
	// Windows has numbers of its own for a socket's failures.
	const wsaConnAborted, wsaConnReset, wsaConnRefused syscall.Errno = 10053, 10054, 10061
	return slices.ContainsFunc([]error{
		io.EOF, io.ErrUnexpectedEOF, net.ErrClosed, syscall.EPIPE,
		syscall.ECONNABORTED, syscall.ECONNRESET, syscall.ECONNREFUSED,
		wsaConnAborted, wsaConnReset, wsaConnRefused,
	}, func(target error) bool { return errors.Is(err, target) })
}

// droppedByHTTP knows by their words the dropped connections and streams for
// which net/http exports no error.
func droppedByHTTP(err error) bool {
	var request *url.Error
	if !errors.As(err, &request) || request.Err == nil {
		return false
	}
	return slices.ContainsFunc([]string{
		"http: server closed idle connection",
		"http2: client connection lost",
		"http2: server sent GOAWAY",
		"stream error: ",
	}, func(prefix string) bool { return strings.HasPrefix(request.Err.Error(), prefix) })
}
