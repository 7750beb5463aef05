package capture

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// A listKind is one of the four lists that a server can have.
type listKind struct {
	capability string // that declares it
	method     string
	key        string // of the array in a result
	identity   string // the key that tells entries apart
}

var (
	toolList     = listKind{"tools", "tools/list", "tools", "name"}
	promptList   = listKind{"prompts", "prompts/list", "prompts", "name"}
	resourceList = listKind{"resources", "resources/list", "resources", "uri"}
	templateList = listKind{"resources", "resources/templates/list", "resourceTemplates", "uriTemplate"}
)

// isList reports whether a key of a result is that of a list.
func isList(key string) bool {
	return key == toolList.key || key == promptList.key || key == resourceList.key || key == templateList.key
}

// emptyCursor is a real cursor to the spec, and the end to many servers.
const emptyCursor = `""`

// List records what the server says of itself, and every page of every list
// that it declares. Protocols, Previous and Calls are left for the caller.
func (s *Session) List(ctx context.Context) (*contract.Snapshot, error) {
	ctx, cancel := s.bound(ctx)
	defer cancel()
	snap := s.identity()
	var err error
	if snap.Tools, err = s.listTools(ctx); err != nil {
		return nil, err
	}
	if snap.Prompts, err = s.listRaw(ctx, promptList); err != nil {
		return nil, err
	}
	if snap.Resources, err = s.listRaw(ctx, resourceList); err != nil {
		return nil, err
	}
	if snap.Templates, err = s.listRaw(ctx, templateList); err != nil {
		return nil, err
	}
	return snap, nil
}

// Relist lists the tools again, for the transcript.
func (s *Session) Relist(ctx context.Context) error {
	tools, err := s.listTools(ctx)
	s.record.edit(func(t *transcript.Transcript) { t.Relisted = tools })
	return err
}

// identity returns a snapshot of what the handshake told.
func (s *Session) identity() *contract.Snapshot {
	return &contract.Snapshot{
		Protocol:     s.protocol,
		Name:         jsonv.Of(s.info).Get("name").Text(),
		Info:         s.info,
		Capabilities: s.capabilities,
		Instructions: s.instructions,
	}
}

func (s *Session) listTools(ctx context.Context) ([]contract.Tool, error) {
	ctx, cancel := s.bound(ctx)
	defer cancel()
	l, err := s.list(ctx, toolList)
	if err != nil {
		return nil, err
	}
	s.tools = nil
	for _, e := range l.entries {
		s.tools = append(s.tools, contract.Tool{Name: e.get("name").text(), Raw: e.raw})
	}
	return s.tools, nil
}

func (s *Session) listRaw(ctx context.Context, kind listKind) (raws []json.RawMessage, err error) {
	l, err := s.list(ctx, kind)
	if err != nil {
		return nil, err
	}
	for _, e := range l.entries {
		raws = append(raws, e.raw)
	}
	return raws, nil
}

func (s *Session) declares(capability string) bool {
	declared := jsonv.Of(s.capabilities).Get(capability)
	return declared.Kind() > jsonv.Null && !declared.IsFalse()
}

// list fetches every page of one list, if the server declares it.
func (s *Session) list(ctx context.Context, kind listKind) (*listing, error) {
	l := &listing{kind: kind, redact: s.conn.redact, cursors: map[string]bool{}, known: map[string]bool{}}
	if !s.declares(kind.capability) {
		return l, nil
	}
	s.opts.Progress("the answer to " + kind.method)
	for more := true; more; {
		step := kind.method
		var params []string
		if l.cursor != "" {
			step = fmt.Sprintf("%s, page %d", step, l.pages+1)
			params = []string{param("cursor", []byte(l.cursor))}
		}
		page, err := s.request(ctx, &outgoing{method: kind.method, purpose: cmp.Or(s.listingFor, transcript.Listing)}, params...)
		if err == nil {
			more, err = l.add(page)
		} else if l.endsWith(err) {
			l.endedEmpty = l.cursor == emptyCursor
			break
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", step, err)
		}
	}
	if l.endedEmpty {
		s.record.slip(transcript.EmptyCursor)
	}
	return l, nil
}

// A listing gathers the pages of one list.
type listing struct {
	kind                listKind
	redact              redactor
	entries             []part
	pages, size, values int

	cursor     string // for the next page, as JSON
	cursors    map[string]bool
	known      map[string]bool // the identities of entries[:indexed]
	indexed    int
	endedEmpty bool // the server meant an empty cursor as the end
}

// endsWith reports whether an error is a server's way to say that there is
// nothing more.
func (l *listing) endsWith(err error) bool {
	if l.cursor == emptyCursor {
		return hasCode(err, jsonrpc.CodeInvalidParams) || mentions(err, "cursor")
	}
	return l.kind == templateList && l.cursor == "" && hasCode(err, jsonrpc.CodeMethodNotFound)
}

// add takes one page, and reports whether another follows.
func (l *listing) add(page result) (more bool, err error) {
	array := page.get(l.kind.key)
	// A nil slice in Go is null, which go-sdk's client takes for empty.
	if !array.startsWith('[') && string(array.raw) != "null" {
		return false, fmt.Errorf("the result has no %q array: %s", l.kind.key, l.redact.excerpt(page.raw))
	}
	next := page.get("nextCursor").raw
	if l.cursor == emptyCursor && l.startsOver(array.parts, string(next)) {
		l.endedEmpty = true
		return false, nil
	}
	l.entries = append(l.entries, array.parts...)
	l.pages++
	l.size += len(page.raw)
	l.values += page.values

	switch {
	case len(l.entries) > MaxEntries:
		return false, errEntries
	case l.size > maxBytes:
		return false, errListSize
	case l.values > MaxValues:
		return false, errValues
	case !present(next):
		return false, nil
	case l.pages == maxPages:
		return false, errPages
	case l.cursors[string(next)] && string(next) != emptyCursor:
		return false, fmt.Errorf("the server repeats the cursor %s, so the list would never end", l.redact.excerpt(next))
	}
	l.cursors[string(next)] = true
	// A cursor should be a string, but any value goes back as it came.
	cursor, err := compactObject(next)
	l.cursor = string(cursor)
	return true, err
}

// startsOver reports whether the page for an empty cursor holds nothing new,
// which shows that the server meant the cursor as the end.
func (l *listing) startsOver(page []part, next string) bool {
	if len(page) == 0 {
		return l.cursors[next]
	}
	for ; l.indexed < len(l.entries); l.indexed++ {
		l.known[l.identify(l.entries[l.indexed])] = true
	}
	for _, e := range page {
		if !l.known[l.identify(e)] {
			return false
		}
	}
	return true
}

func (l *listing) identify(e part) string {
	if identity := e.get(l.kind.identity).raw; identity != nil {
		return string(identity)
	}
	return string(e.raw)
}
