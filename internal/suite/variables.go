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

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close() //nolint:errcheck // it has accepted nothing
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	if _, given := portsGiven.LoadOrStore(port, true); given {
		return freePort() // while this one is held, so that the system offers another
	}
	return port, nil
}
