package store

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

// The file upstream/X.json holds the exchanges of calls/X.json. No call's file can
// have the name of the one for the server's start.
const (
	upstreamDir = "upstream"
	startupFile = upstreamDir + "/@start.json"
)

func recordingOf(file string) string { return upstreamDir + "/" + path.Base(file) }

// RecordingFiles returns the names of the files for the exchanges of a server's
// start, and then of each call.
func RecordingFiles(calls []contract.Call) []string {
	names := []string{startupFile}
	for _, name := range callFiles(calls) {
		names = append(names, recordingOf(name))
	}
	return names
}

// Recording returns the exchanges in one of those files, or none if it is missing.
func (f Files) Recording(name string) (exchanges []contract.Exchange, err error) {
	if !f.has(name) {
		return nil, nil
	}
	if err = checkMerged(f[name]); err == nil {
		var folded *jsonv.Value
		if folded, err = jsonv.Parse(f[name]); err == nil {
			exchanges, err = readExchanges(folded)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return exchanges, nil
}

func (f Files) putRecordings(s *contract.Snapshot) error {
	var errs []error
	if len(s.Startup) > 0 {
		errs = append(errs, f.put(startupFile, foldExchanges(s.Startup)))
	}
	var names []string
	for i, call := range s.Calls {
		if len(call.Exchanges) == 0 {
			continue
		}
		if names == nil {
			names = callFiles(s.Calls)
		}
		errs = append(errs, f.put(recordingOf(names[i]), foldExchanges(call.Exchanges)))
	}
	return errors.Join(errs...)
}

// foldExchanges puts the keys of a request in order, but not those of a response:
// a server may show them in the order in which they came.
func foldExchanges(exchanges []contract.Exchange) *jsonv.Value {
	list := make([]*jsonv.Value, len(exchanges))
	for i, e := range exchanges {
		request := []jsonv.Member{
			member("upstream", jsonv.NewString(e.Upstream)), member("method", jsonv.NewString(e.Method)), member("path", jsonv.NewString(e.Path)),
		}
		for _, m := range jsonv.Of(e.Request).Members() {
			request = append(request, member(m.Key, orderData(m.Value)))
		}
		list[i] = jsonv.NewObject(member("request", jsonv.NewObject(request...)), member("response", jsonv.Of(e.Response)))
	}
	return textform.Fold(jsonv.NewObject(member("exchanges", jsonv.NewArray(list...))))
}

// readExchanges undoes foldExchanges. What is inside a request or a response is for
// the replay to judge.
func readExchanges(folded *jsonv.Value) ([]contract.Exchange, error) {
	list := folded.Get("exchanges")
	if list.Kind() != jsonv.Array || !hasOnly(folded, "exchanges") {
		return nil, errors.New(`it must have the form {"exchanges": [{"request": {…}, "response": {…}}]}`)
	}
	exchanges := make([]contract.Exchange, len(list.Items()))
	for i, v := range textform.Unfold(list).Items() {
		request := v.Get("request")
		e := contract.Exchange{
			Upstream: request.Get("upstream").Text(), Method: request.Get("method").Text(), Path: request.Get("path").Text(),
			Request: request.With("upstream", nil).With("method", nil).With("path", nil).Raw(), Response: v.Get("response").Raw(),
		}
		if request == nil || !hasOnly(v, "request", "response") {
			return nil, fmt.Errorf(`exchange %d: it must have a "request" and a "response", and nothing else`, i+1)
		}
		for _, key := range [...]string{"upstream", "method", "path"} {
			if request.Get(key).Text() == "" {
				return nil, fmt.Errorf(`exchange %d: the request needs a string for %q, as in {"upstream": "api", "method": "GET", "path": "/items"}`, i+1, key)
			}
		}
		exchanges[i] = e
	}
	return exchanges, nil
}

// recordingsFor is filesFor for a place among the exchanges. A call that has no
// recording yet still has its own file.
func recordingsFor(place contract.Place) (names []string) {
	if place.Tool == "" {
		return []string{startupFile, ServerFile}
	}
	calls := filesFor(contract.Place{Tool: place.Tool, Label: place.Label, In: contract.InResult})
	for _, name := range calls {
		names = append(names, recordingOf(name))
	}
	return append(names, calls...)
}

// RecordingOrigins is [RecordingFiles] for the files that hold those exchanges today.
// A call that has got another label or number, or whose tool is renamed, keeps its
// recording: it is that of a stored call with the same arguments, which no call of
// that name makes any longer.
func (f Files) RecordingOrigins(calls []contract.Call) []string {
	origins, files := RecordingFiles(calls), callFiles(calls)
	left := map[string]contract.Call{}
	for name, data := range f {
		if path.Dir(name) == callsDir && f.has(recordingOf(name)) {
			if call, err := readCall(jsonv.Of(data)); err == nil { // a faulty golden is for the comparison to report
				left[name] = call
			}
		}
	}
	sameArguments := func(a, b contract.Call) bool {
		return a.Method == b.Method && jsonv.Equal(jsonv.Of(a.Arguments), jsonv.Of(b.Arguments))
	}
	var moved []int
	for i, call := range calls {
		stored, recorded := left[files[i]]
		switch {
		case recorded && sameArguments(stored, call):
			delete(left, files[i])
		case recorded || !f.has(origins[i+1]): // but not one that is newly written by hand
			moved = append(moved, i)
		}
	}
	for _, i := range moved {
		for _, name := range slices.Sorted(maps.Keys(left)) {
			stored := left[name]
			stillCalled := slices.ContainsFunc(calls, func(c contract.Call) bool { return c.Name == stored.Name })
			if sameArguments(stored, calls[i]) && (stored.Name == calls[i].Name || !stillCalled && stored.Label == calls[i].Label && !f.has(files[i])) {
				origins[i+1] = recordingOf(name)
				delete(left, name)
				break
			}
		}
	}
	return origins
}
