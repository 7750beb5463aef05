package capture

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// How much is fetched beside the sample calls. docs/checks.md states it.
const (
	maxFetches    = 20 // each of apps, links, resources and prompts
	maxFetchBytes = 16 << 20
)

// fetchOffered reads the resources that tools, results and the list point to, and
// gets the prompts that need no arguments. It leaves out what a sample call has had.
func (a *asker) fetchOffered(snap *contract.Snapshot, q Questions) {
	resources, prompts := snap.Resources, snap.Prompts
	if q.Changed && a.ready() {
		resources, prompts = a.listAgain(resourceList), a.listAgain(promptList)
	}
	type wanted struct {
		method contract.Method
		name   string
	}
	had := map[wanted]bool{}
	for _, c := range snap.Calls {
		had[wanted{c.Method, c.Name}] = true
	}
	deadline, size := time.Now().Add(a.patience()), 0
	fetch := func(method contract.Method, args json.RawMessage, names []string) {
		for _, name := range spread(names) {
			if name == "" || had[wanted{method, name}] || size > maxFetchBytes || time.Now().After(deadline) {
				continue
			}
			had[wanted{method, name}] = true
			m, params := a.about(transcript.Fetch, method, name, args)
			a.askSlowly(m, params)
			size += len(m.result.raw)
		}
	}
	fetch(contract.ReadResource, nil, appURIs(snap.Tools))
	if a.declares("resources") {
		fetch(contract.ReadResource, nil, linkURIs(q.Unchanged))
	}
	fetch(contract.ReadResource, nil, listedURIs(resources))
	fetch(contract.GetPrompt, json.RawMessage("{}"), plainPrompts(prompts))
}

// listAgain returns a list as it is now, or nothing.
func (a *asker) listAgain(kind listKind) []json.RawMessage {
	ctx, cancel := a.bound(a.ctx)
	defer cancel()
	entries, err := a.listRaw(ctx, kind)
	a.spent = a.spent || err != nil
	return entries
}

// spread picks from the whole length of a list, since its entries come in kinds.
func spread(names []string) []string {
	if len(names) <= maxFetches {
		return names
	}
	picked := make([]string, maxFetches)
	for i := range picked {
		picked[i] = names[i*(len(names)-1)/(maxFetches-1)]
	}
	return picked
}

func appURIs(tools []contract.Tool) (uris []string) {
	for _, tool := range tools {
		if bytes.Contains(tool.Raw, []byte(`"ui:`)) {
			if uri := transcript.AppURI(jsonv.Of(tool.Raw)); strings.HasPrefix(uri, "ui://") {
				uris = append(uris, uri)
			}
		}
	}
	slices.Sort(uris)
	return slices.Compact(uris)
}

func linkURIs(calls []contract.Call) (uris []string) {
	for _, c := range calls {
		if bytes.Contains(c.Result, []byte(`"resource_link"`)) {
			uris = append(uris, transcript.Links(jsonv.Of(c.Result))...)
		}
	}
	return slices.DeleteFunc(uris, onTheWeb)
}

func listedURIs(resources []json.RawMessage) (uris []string) {
	for _, raw := range resources {
		resource := jsonv.Of(raw)
		size, _ := strconv.ParseFloat(resource.Get("size").String(), 64)
		if uri := resource.Get("uri").Text(); size <= largeResult && !onTheWeb(uri) {
			uris = append(uris, uri)
		}
	}
	return uris
}

// onTheWeb reports whether the spec lets a server leave a URI for clients to fetch.
func onTheWeb(uri string) bool {
	return strings.HasPrefix(uri, "https://") || strings.HasPrefix(uri, "http://")
}

func plainPrompts(prompts []json.RawMessage) (names []string) {
	for _, raw := range prompts {
		prompt := jsonv.Of(raw)
		if !slices.ContainsFunc(prompt.Get("arguments").Items(), func(a *jsonv.Value) bool { return a.Get("required").IsTrue() }) {
			names = append(names, prompt.Get("name").Text())
		}
	}
	return names
}
