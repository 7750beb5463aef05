package store

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking"
)

// Goldens of every format can be read, and an update writes the newest. Two
// sides are compared on what both of them record, so that a new release fails no
// check by itself. Format 1 lacks the protocol versions, the types in
// placeholders and the questions of a call.
const (
	format1 = 1
	format  = 2
)

const protocolsKey = "protocols"

// errNewerFormat is wrapped by the errors for goldens that a later release
// wrote. Those are neither read nor overwritten.
var errNewerFormat = errors.New("the goldens are in a newer format")

var formatMember = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"format"\s*:\s*(\d+)`) })

// format returns the number in ServerFile, or 0 if there is none. Of the two
// sides of a merge conflict, it returns the greater.
func (f Files) format() (n float64) {
	if server := jsonv.Of(f[ServerFile]); server != nil {
		n, _ = strconv.ParseFloat(server.Get("format").String(), 64)
	} else if f.has(ServerFile) {
		for _, match := range formatMember().FindAllSubmatch(f[ServerFile], -1) {
			side, _ := strconv.ParseFloat(string(match[1]), 64)
			n = max(n, side)
		}
	}
	return n
}

func (f Files) checkFormat() error {
	if n := f.format(); n > format {
		return fmt.Errorf("%w: %s says format %v, and this mcpsnap knows format %d; upgrade mcpsnap", errNewerFormat, ServerFile, n, format)
	}
	return nil
}

// Align returns two snapshots with their calls in the terms of the older format
// of the two, so that a change of format is no change of the server. The caller
// is left to compare Protocols only if both have them. If one holds only calls,
// neither keeps its lists.
func Align(a, b *contract.Snapshot) (*contract.Snapshot, *contract.Snapshot) {
	if a.CallsOnly || b.CallsOnly {
		a, b = withoutLists(*a), withoutLists(*b)
	}
	if (a.Format == format1) == (b.Format == format1) {
		return a, b
	}
	convert := func(s contract.Snapshot) *contract.Snapshot {
		s.Format, s.Calls = format1, slices.Clone(s.Calls)
		for i, call := range s.Calls {
			s.Calls[i] = format1Call(call)
		}
		return &s
	}
	return convert(*a), convert(*b)
}

// format1Call returns a call without what format 1 does not record.
func format1Call(c contract.Call) contract.Call {
	untyped := func(raw []byte) []byte { return jsonv.Of([]byte(masking.Untyped(string(raw)))).Raw() }
	return contract.Call{
		Method: c.Method, Name: c.Name, Label: c.Label, Arguments: c.Arguments, WantError: c.WantError,
		Answer: contract.Answer{Result: untyped(c.Result), Error: untyped(c.Error), Failure: c.Failure},
	}
}

// comparableTo returns the fresh goldens f without what stored has no record of.
func (f Files) comparableTo(stored Files) Files {
	f = f.keepProtocols(stored)
	if server := jsonv.Of(stored[ServerFile]); server != nil && server.Get(protocolsKey) == nil {
		f.editServer(protocolsKey, nil)
	}
	if stored.format() != format1 || f.format() == format1 {
		return f
	}
	f.editServer("format", jsonv.NewNumber(strconv.Itoa(format1)))
	for name, data := range f {
		if path.Dir(name) != callsDir || Same(name, stored[name], data) {
			continue
		}
		if call, err := readCall(jsonv.Of(data)); err == nil {
			folded, _ := foldCall(format1Call(call)) // its JSON has just been parsed
			_ = f.put(name, folded)                  // and was not too deep
		}
	}
	return f
}

// keepProtocols returns a copy of the fresh goldens f. A run that pins one
// protocol version cannot know the others, so it takes over those of stored.
func (f Files) keepProtocols(stored Files) Files {
	f = maps.Clone(f)
	if known := jsonv.Of(stored[ServerFile]).Get(protocolsKey); known.Kind() == jsonv.Array && jsonv.Of(f[ServerFile]).Get(protocolsKey) == nil {
		f.editServer(protocolsKey, known)
	}
	return f
}

// editServer sets one member of ServerFile, or removes it for nil.
func (f Files) editServer(key string, v *jsonv.Value) {
	if server := jsonv.Of(f[ServerFile]); server.Kind() == jsonv.Object {
		_ = f.put(ServerFile, serverOrder.apply(server.With(key, v), asIs)) // no deeper than the file that v is from
	}
}
