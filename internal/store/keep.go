package store

import (
	"path"
	"strconv"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// KeepCalls adds to the fresh goldens f those of the calls in stored, for a run
// that made no calls. A folder with calls in format 1 stays in that format, since
// only a run that makes them can convert them.
func (f Files) KeepCalls(stored Files) {
	kept := false
	for name, data := range stored {
		if dir := path.Dir(name); dir == callsDir || dir == upstreamDir && name != startupFile {
			f[name], kept = data, true
		}
	}
	if kept && stored.format() == format1 {
		f.editServer("format", jsonv.NewNumber(strconv.Itoa(format1)))
		f.editServer(protocolsKey, nil)
	}
}
