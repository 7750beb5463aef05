package store

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

// A serverPart says where a part of the server as a whole is recorded.
type serverPart struct {
	in   contract.Part
	file string
}

var serverParts = []serverPart{
	{contract.InServer, ServerFile},
	{contract.InCapabilities, ServerFile},
	{contract.InInstructions, instructionsFile},
	{contract.InPrompts, promptsFile},
	{contract.InResources, resourcesFile},
	{contract.InTemplates, resourcesFile},
}

// Locator returns a function that gives a place its file and line among the
// goldens in dir: the file of its tool, call or part, and the line of its Pointer
// or of the nearest ancestor that the file has. A place that no file records
// gets none. The function parses each file at most once.
func Locator(dir string, files Files) func(*contract.Place) {
	outlines := map[string]*outline{}
	return func(place *contract.Place) {
		if place.File == "" {
			name, ok := files.fileOf(*place)
			if !ok {
				return
			}
			if outlines[name] == nil {
				outlines[name] = newOutline(files[name])
			}
			place.File, place.Line = name, outlines[name].line(keysFor(*place))
		}
		place.File = path.Join(dir, place.File)
	}
}

// fileOf returns the name of the file that records a place, if f has one.
func (f Files) fileOf(place contract.Place) (name string, ok bool) {
	candidates := filesFor(place)
	if i := slices.IndexFunc(candidates, f.has); i >= 0 {
		return candidates[i], true
	}
	return "", false
}

// filesFor returns the files that may record a place, the likeliest first.
func filesFor(place contract.Place) (names []string) {
	if place.In == contract.InUpstream {
		return recordingsFor(place)
	}
	if place.In == contract.InArguments || place.In == contract.InResult {
		for _, method := range methods {
			names = append(names, callFile(method, place.Tool, place.Label).paths()...)
		}
		return names
	}
	if i := slices.IndexFunc(serverParts, func(p serverPart) bool { return p.in == place.In }); i >= 0 {
		return []string{serverParts[i].file}
	}
	if place.Tool == "" && place.In == "" {
		return []string{ServerFile}
	}
	return toolFile(place.Tool).paths()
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
