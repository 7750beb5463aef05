package store

import (
	"slices"
	"strconv"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// SavedLocator is [Locator] for a saved list or capture, which is one file.
func SavedLocator(file string, data []byte) func(*contract.Place) {
	read := sync.OnceValues(func() (*outline, map[string][]string) {
		o := newOutline(data)
		var list []string // the way to the tools
		tools := o.root
		for _, key := range []string{"result", "tools"} {
			if inner := tools.Get(key); inner != nil {
				list, tools = append(list, key), inner
			}
		}
		ways := map[string][]string{}
		for i, tool := range tools.Items() {
			ways[tool.Get("name").Text()] = slices.Concat(list, []string{strconv.Itoa(i)})
		}
		return o, ways
	})
	return func(place *contract.Place) {
		o, tools := read()
		keys := keysFor(*place)
		switch {
		case place.Tool != "" && tools[place.Tool] == nil:
			keys = nil
		case place.Tool != "":
			keys = slices.Concat(tools[place.Tool], keys)
		case o.root.Get(keys[0]).Kind() == jsonv.Absent:
			keys = slices.Concat([]string{"initialize"}, keys)
		}
		place.File, place.Line = file, o.line(keys)
	}
}
