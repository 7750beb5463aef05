package fakeserver

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

const listChanged = `{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`

func (s *server) listTools(r *request, c *catalog) {
	switch {
	case s.has("endless"):
		_, err := fmt.Fprintf(r.out.w, `%s{"jsonrpc":"2.0","id":%s,"result":{"tools":[{"description":"`, r.out.before, r.ID)
		for filler := strings.Repeat("x", 1<<16); err == nil; {
			_, err = io.WriteString(r.out.w, filler)
		}
	case s.has("endless-notify"):
		burst := strings.Repeat(r.out.before+listChanged+r.out.after, 1000)
		for err := error(nil); err == nil; {
			_, err = io.WriteString(r.out.w, burst)
		}
	case s.has("deep"):
		s.list(r, c, "tools", []raw{rawf(`{"name":"deep","inputSchema":%s{}%s}`, strings.Repeat(`{"not":`, 600), strings.Repeat("}", 600))})
	case s.has("many-tools"):
		s.list(r, c, "tools", slices.Repeat([]raw{raw(`{"name":"t"}`)}, 100_001))
	default:
		s.list(r, c, "tools", c.Tools)
	}
}

func (s *server) listTemplates(r *request, c *catalog) {
	switch {
	case s.has("no-templates"):
		r.fail(rpcError(codeNoMethod, "Method not found"))
	case s.has("template-error"):
		r.fail(rpcError(codeInternal, "the database is down"+r.echo))
	default:
		s.list(r, c, "resourceTemplates", c.Templates)
	}
}

// list answers with one page. A cursor is the offset of its first entry.
func (s *server) list(r *request, c *catalog, key string, entries []raw) {
	size := s.page
	if size <= 0 {
		size = len(entries)
	}
	start := 0
	if cursor := r.Params.Cursor; cursor != nil {
		start, _ = strconv.Atoi(*cursor)
		if *cursor == "" && s.has("end-empty-error") {
			r.fail(rpcError(codeBadParams, "Invalid params"))
			return
		}
		if *cursor == "" && s.has("empty-cursor") {
			start = size
		}
	}
	end := start + size
	last := end >= len(entries)
	if last && key == "tools" && s.has("page-error") {
		r.fail(rpcError(codeInternal, "the database is down"+r.echo))
		return
	}
	if s.has("notify") {
		_ = r.out.send(raw(listChanged))
		_ = r.out.send(raw(`{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"listing"}}`))
	}

	var page bytes.Buffer
	fmt.Fprintf(&page, `{%q:[`, key)
	for i, entry := range entries[min(start, len(entries)):min(end, len(entries))] {
		if i > 0 {
			page.WriteByte(',')
		}
		page.Write(entry)
	}
	page.WriteByte(']')
	if cursor, ok := s.nextCursor(start, end, last); ok {
		fmt.Fprintf(&page, `,"nextCursor":%q`, cursor)
	}
	if r.Params.Meta.Version != "" {
		page.WriteString(`,"ttlMs":60000,"cacheScope":"public"`)
	}
	page.WriteByte('}')
	r.reply(c, page.Bytes())
}

func (s *server) nextCursor(start, end int, last bool) (string, bool) {
	switch {
	case s.has("repeat-cursor"):
		return "again", true
	case s.has("endless-pages"):
		return strconv.Itoa(end + 1), true
	case last:
		return "", s.has("end-empty") || s.has("end-empty-error")
	case start == 0 && s.has("empty-cursor"):
		return "", true
	}
	return strconv.Itoa(end), true
}
