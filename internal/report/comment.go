package report

import (
	"slices"
	"strings"
)

const (
	// commentSize is the most bytes of Markdown before the note on what was cut.
	// With it, and a marker from whatever posts it, a report stays within the
	// 65,536 characters of a GitHub comment.
	commentSize = 64_000
	// An entry over longEntry bytes is shortened, to shortBlock bytes a block,
	// before any other has to make room for it.
	longEntry  = 8_000
	shortBlock = 1_000
)

// A piece is a stretch of a comment that is kept or cut whole.
type piece struct {
	entry
	// heading is that of the section, on its first piece.
	heading   string
	text      string
	verdict   bool
	shortened bool
}

// markdown renders the document as a pull-request comment.
func (d document) markdown() string {
	var pieces []*piece
	var verdicts []block // of the pages that have no more to say
	for _, p := range d.pages {
		if own := p.pieces(); len(own) > 1 || len(d.pages) == 1 {
			pieces = append(pieces, own...)
		} else {
			verdicts = append(verdicts, line(bullet, 0, clipSpans(p.verdict(), shortBlock)...))
		}
	}
	for i, verdict := range verdicts {
		next := &piece{entry: entry{level: levelWarning}, verdict: true, text: renderMarkdown([]block{verdict})}
		if i == 0 && pieces != nil {
			next.heading = renderMarkdown([]block{line(heading, 3, words("With nothing else to show"))})
		}
		if i < len(verdicts)-1 {
			next.text = strings.TrimSuffix(next.text, "\n")
		}
		pieces = append(pieces, next)
	}
	var b strings.Builder
	if d.total != nil {
		b.WriteString(renderMarkdown([]block{line(heading, 2, d.total...)}))
	}
	cut := fit(pieces, commentSize-b.Len())
	for _, p := range pieces {
		b.WriteString(p.heading + p.text)
	}
	if cut != "" {
		b.WriteString(renderMarkdown([]block{line(quote, 0,
			span{strong, "Cut to fit a comment:"}, words(" "+cut+". For the whole report, use "), span{literal, "-format json"}, words("."))}))
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func (p page) pieces() []*piece {
	// A verdict is as important as the most important thing under it.
	verdict := &piece{entry: entry{level: levelWarning}, verdict: true}
	verdict.text = renderMarkdown(append([]block{line(heading, 3, clipSpans(p.titled(p.outcome), shortBlock)...)}, note(0, p.remarks)...))
	pieces := []*piece{verdict}
	section := levels
	for _, e := range p.entries() {
		next := &piece{entry: e, text: renderMarkdown(e.layout(allPlaces))}
		if title := levelWords[e.level].heading; e.level != section && title != "" {
			next.heading = renderMarkdown([]block{line(heading, 4, words(title))})
		}
		section, verdict.level = e.level, min(verdict.level, e.level)
		pieces = append(pieces, next)
	}
	return pieces
}

// fit makes pieces take at most room bytes, and says what that took. It starts
// from the least important, and among equals from the last, so that headings
// and verdicts outlast what stands under them.
func fit(pieces []*piece, room int) string {
	for _, p := range pieces {
		room -= len(p.heading) + len(p.text)
	}
	order := slices.Clone(pieces)
	slices.SortStableFunc(order, func(a, b *piece) int { return int(a.level - b.level) })
	slices.Reverse(order)

	for _, p := range order {
		if room < 0 && len(p.text) > longEntry && !p.verdict {
			short := renderMarkdown(clip(p.layout(fewPlaces), shortBlock, fewPlaces))
			room += len(p.text) - len(short)
			p.text, p.shortened = short, short != p.text
		}
	}
	var dropped [levels]int
	servers, shortened := 0, 0
	for _, p := range order {
		switch {
		case room < 0:
			room += len(p.heading) + len(p.text)
			p.heading, p.text = "", ""
			dropped[p.level] += p.size
			if p.verdict {
				servers++
			}
		case p.shortened:
			shortened++
		}
	}

	cuts := []string{some(servers, count(servers, "whole server"))}
	for l, n := range dropped {
		cuts = append(cuts, some(n, count(n, levelWords[l].noun)))
	}
	return join(", ", append(cuts, some(shortened, "part of "+count(shortened, "long item")))...)
}
