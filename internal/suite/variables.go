package suite

import (
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"errors"

	"github.com/mcpsnap/mcpsnap/internal/runvar"
)

// choose returns the values of one start.
func (s *starts) choose() (values runvar.Values, err error) {
	values = maps.Clone(s.given)
	if slices.Contains(s.used, runvar.Port) {
		if values[runvar.Port], err = freePort(); err != nil {
			return nil, fmt.Errorf("cannot find a free port for ${mcpsnap.port}: %w", err)
		}
	}
	if slices.Contains(s.used, runvar.Tmp) {
		if values[runvar.Tmp], err = s.newFolder(); err != nil {
			return nil, fmt.Errorf("cannot make a folder for ${mcpsnap.tmp}: %w", err)
		}
	}
	s.names.Add(values)
	return values, nil
}

// newFolder returns an empty folder. Its last name is always the same, and its
// path has no links, since a server may show that name or the resolved path.
func (s *starts) newFolder() (string, error) {
	parent, err := os.MkdirTemp("", "mcpsnap-")
	if err != nil {
		return "", err
	}
	s.atEnd(func() { _ = os.RemoveAll(parent) }) // what a server has made undeletable is left to the system
	resolved, err := filepath.EvalSymlinks(parent)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(resolved, "tmp")
	return dir, os.Mkdir(dir, 0o700)
}

// portsGiven keeps two servers that start side by side from getting one port.
var portsGiven sync.Map

// freePort returns a loopback port on which nothing listens.
func freePort() (string, error) {
	const tries = 1000
	for range tries {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return "", err
		}
		address := listener.Addr().(*net.TCPAddr)
		_ = listener.Close() // it has accepted nothing
		// A process that is being started beside this one holds a copy of the
		// listener for a moment, which would pass for another server.
		if c, err := net.Dial("tcp", address.String()); err == nil {
			_ = c.Close()
		} else if _, given := portsGiven.LoadOrStore(address.Port, true); !given {
			return strconv.Itoa(address.Port), nil
		}
	}
	return "", errors.New("found no free port")
}
