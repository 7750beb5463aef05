package core

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"sync"
	"weak"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A claim is a tool's hold on a name.
type claim struct {
	name string
	// tool is the tool's address, which is stable while the server holds the tool. A
	// pointer would keep alive a server that the tool refers to.
	tool uintptr
}

func newClaim(name string, tool any) claim { return claim{name, reflect.ValueOf(tool).Pointer()} }

// nameTable holds the names registered on one server. The SDK has no way to ask
// for them, and silently replaces a tool whose name is used again.
type nameTable struct {
	mu    sync.Mutex
	tools map[string]uintptr
}

var nameTables sync.Map // weak.Pointer[mcp.Server] → *nameTable

// namesOn returns the server's table, which lasts as long as the server.
func namesOn(server *mcp.Server) *nameTable {
	key := weak.Make(server)
	table, known := nameTables.LoadOrStore(key, new(nameTable))
	if !known {
		runtime.AddCleanup(server, func(key weak.Pointer[mcp.Server]) { nameTables.Delete(key) }, key)
	}
	return table.(*nameTable)
}

// take grants every claim, or none.
func (t *nameTable) take(claims []claim) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	var errs []error
	granted := make(map[string]uintptr, len(claims))
	for _, c := range claims {
		if _, repeated := granted[c.name]; repeated {
			errs = append(errs, fmt.Errorf("core: tool %q: duplicate name", c.name))
		} else if holder, held := t.tools[c.name]; held && holder != c.tool {
			errs = append(errs, fmt.Errorf("core: tool %q: duplicate name: to replace the server's tool, call core.Unregister first", c.name))
		}
		granted[c.name] = c.tool
	}
	switch {
	case len(errs) > 0:
		return errors.Join(errs...)
	case t.tools == nil:
		t.tools = granted
	default:
		maps.Copy(t.tools, granted)
	}
	return nil
}

func (t *nameTable) free(names []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, name := range names {
		delete(t.tools, name)
	}
}
