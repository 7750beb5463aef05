package report

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/store"
)

// This file makes a report for people say each thing once. Several
// configurations of one server have mostly the same changes and findings, so
// what two pages or more would say goes on a page of its own, before the others.

// forPeople returns the document with that page.
func (d document) forPeople() document {
	if len(d.pages) < 2 {
		return d
	}
	pages := slices.Clone(d.pages)
	var common page
	involved := map[*page]bool{}
	items := share(pages, involved, func(p *page) *[]*item { return &p.items }, (*item).identity)
	for _, s := range share(pages, involved, func(p *page) *[]string { return &p.accepted }, func(line string) string { return line }) {
		common.accepted = append(common.accepted, s.thing)
	}
	if len(involved) == 0 {
		return d
	}
	for _, s := range share(pages, involved, func(p *page) *[]costShift { return &p.shifts }, func(s costShift) costShift { return s }) {
		common.shifts = append(common.shifts, s.thing)
	}
	var all []*page
	for i := range pages {
		if involved[&pages[i]] {
			all = append(all, &pages[i])
		}
	}
	short := shortNames(all)
	namesOf := func(pages []*page) (names []string) {
		for _, p := range pages {
			names = append(names, short[p])
		}
		return names
	}
	for _, s := range items {
		it := *s.thing
		if len(s.pages) < len(all) {
			it.servers = namesOf(s.pages)
		}
		it.breaksFiles = breaksFilesOf(s.pages)
		common.items = append(common.items, &it)
	}
	common.items, common.servers = byLevel(common.items), namesOf(all)
	common.failed = failing(common.items)
	common.outcome = join("; ", tallyChanges(common.items), tallyFindings(common.items), numbered(len(common.accepted), "newly accepted"))
	d.pages = append([]page{common}, pages...)
	return d
}

// A shared thing is one that several pages have.
type shared[T any] struct {
	thing T
	pages []*page
}

// share takes out of one list of each page the things that another page has too,
// and returns each of them once. It adds those pages to involved.
func share[T any, K comparable](pages []page, involved map[*page]bool, listOf func(*page) *[]T, key func(T) K) (found []shared[T]) {
	holders := map[K][]*page{}
	for i := range pages {
		for _, thing := range *listOf(&pages[i]) {
			if k := key(thing); !slices.Contains(holders[k], &pages[i]) {
				holders[k] = append(holders[k], &pages[i])
			}
		}
	}
	for i := range pages {
		p := &pages[i]
		var own []T
		for _, thing := range *listOf(p) {
			switch all := holders[key(thing)]; {
			case len(all) == 1:
				own = append(own, thing)
			case all[0] == p:
				found = append(found, shared[T]{thing, all})
				fallthrough
			default:
				involved[p] = true
			}
		}
		*listOf(p) = own
	}
	return found
}

// An identity is equal for items that differ only in their server.
type identity struct {
	level                         level
	fails                         bool
	rule, subject, where, witness string
	row                           row
}

func (it *item) identity() identity {
	row := it.row()
	row.edit = spansText(it.edit, false)
	return identity{it.level, it.fails, it.rule.ID, it.Subject(), it.Where(), it.witness, row}
}

// shortNames names pages without the folder that they all lie in.
func shortNames(pages []*page) map[*page]string {
	parent, _ := path.Split(pages[0].name)
	if slices.ContainsFunc(pages, func(p *page) bool { return !strings.HasPrefix(p.name, parent) }) {
		parent = ""
	}
	names := map[*page]string{}
	for _, p := range pages {
		names[p] = strings.TrimPrefix(p.name, parent)
	}
	return names
}

// breaksFilesOf returns where a break of several pages is acknowledged. One file
// serves the folders that lie side by side.
func breaksFilesOf(pages []*page) (files []string) {
	for _, neighbours := range groupBy(pages, func(p *page) string { return path.Join(p.breaksFile, "../..") }) {
		if file := neighbours[0].breaksFile; len(neighbours) == 1 {
			files = append(files, file)
		} else {
			files = append(files, path.Join(file, "../..", store.BreaksFile))
		}
	}
	return files
}
