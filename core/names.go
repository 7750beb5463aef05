package core

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"sync"
	"weak"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// nameTable holds the names registered on one server. The SDK has no way to ask
// for them, and silently replaces a tool whose name is used again.
type nameTable struct {
	mu    sync.Mutex
	taken map[string]bool
}

var nameTables sync.Map // weak.Pointer[mcp.Server] → *nameTable

// namesOn returns the server's table, which lasts as long as the server.
func namesOn(server *mcp.Server) *nameTable {
	key := weak.Make(server)
	table, known := nameTables.LoadOrStore(key, &nameTable{taken: map[string]bool{}})
	if !known {
		runtime.AddCleanup(server, func(key weak.Pointer[mcp.Server]) { nameTables.Delete(key) }, key)
	}
	return table.(*nameTable)
}

// take takes every name, or none.
func (t *nameTable) take(names []string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	var errs []error
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			errs = append(errs, fmt.Errorf("core: tool %q: duplicate name", name))
		} else if t.taken[name] {
			errs = append(errs, fmt.Errorf("core: tool %q: duplicate name: to replace the server's tool, call core.Unregister first", name))
		}
		seen[name] = true
	}
	if len(errs) == 0 {
		maps.Copy(t.taken, seen)
	}
	return errors.Join(errs...)
}

func (t *nameTable) free(names []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, name := range names {
		delete(t.taken, name)
	}
}
