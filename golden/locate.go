package golden

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/golden/internal/textform"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

// A serverPart says where a part of the server as a whole is recorded.
type serverPart struct {
	in   contract.Part
	file string
}

var serverParts = []serverPart{
	{contract.InServer, serverFile},
	{contract.InCapabilities, serverFile},
	{contract.InInstructions, instructionsFile},
	{contract.InPrompts, promptsFile},
	{contract.InResources, resourcesFile},
	{contract.InTemplates, resourcesFile},
}

// Locator returns a function that finds a place in the goldens: the file of its
// tool, call or part, and the line of its Pointer or of the nearest ancestor
// that the file has. A place that no file records gives "" and 0. The function
// parses each file at most once, and is safe for concurrent use.
func (f Files) Locator() func(contract.Place) (file string, line int) {
	var mu sync.Mutex
	outlines := map[string]*outline{}
	return func(place contract.Place) (string, int) {
		candidates := filesFor(place)
		i := slices.IndexFunc(candidates, f.has)
		if i < 0 {
			return "", 0
		}
		name := candidates[i]
		mu.Lock()
		defer mu.Unlock()
		if outlines[name] == nil {
			outlines[name] = newOutline(f[name])
		}
		return name, outlines[name].line(keysFor(place))
	}
}

// filesFor returns the files that may record a place, the likeliest first.
func filesFor(place contract.Place) (names []string) {
	if place.In == contract.InArguments || place.In == contract.InResult {
		for _, method := range methods {
			names = append(names, callClaim(method, place.Tool, place.Label).paths()...)
		}
		return names
	}
	if i := slices.IndexFunc(serverParts, func(p serverPart) bool { return p.in == place.In }); i >= 0 {
		return []string{serverParts[i].file}
	}
	if place.Tool == "" && place.In == "" {
		return []string{serverFile}
	}
	return toolClaim(place.Tool).paths()
}

// keysFor returns the way to a place inside its file.
func keysFor(place contract.Place) []string {
	keys := []string{string(place.In)}
	if strings.HasPrefix(place.Pointer, "/") {
		keys = jsonv.PointerKeys(place.Pointer)
	}
	switch keys[0] {
	case string(contract.InInput), string(contract.InOutput):
		keys[0] += "Schema"
	case string(contract.InTemplates):
		keys[0] = "resourceTemplates"
	}
	return keys
}

// An outline knows on which line each value of a JSON file starts.
type outline struct {
	root     *jsonv.Value
	offsets  map[*jsonv.Value]int
	newlines []int
}

func newOutline(data []byte) *outline {
	var o outline
	o.root, o.offsets, _ = jsonv.ParseOffsets(data) // in any other file, all is on line 1
	for i, c := range data {
		if c == '\n' {
			o.newlines = append(o.newlines, i)
		}
	}
	return &o
}

func (o *outline) line(keys []string) int {
	v := o.root
	for _, key := range keys {
		parent := v
		if held := v.Get(textform.JSON); held != nil {
			parent = held
		}
		child := parent.Child(textform.FoldKey(key))
		if child == nil {
			break
		}
		v = child
	}
	before, _ := slices.BinarySearch(o.newlines, o.offsets[v])
	return before + 1
}
