package schemadiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// A note is a keyword that judges no value, such as a description or a default.
type note struct {
	keyword string
	value   *jsonv.Value
	holder  part
}

// notesOf returns the notes written in p, whose meaning is f. A keyword that the
// dialect ignores is a note too, since some clients will heed it.
func (r *reader) notesOf(p part, f *form) []note {
	var notes []note
	for _, m := range p.Members() {
		switch m.Key {
		case "$schema", "$id", "id", "$comment", "$defs", "definitions", "$ref", "$dynamicRef", "$recursiveRef",
			"$anchor", "$dynamicAnchor", "$recursiveAnchor", "type", "discriminator":
			continue // spelling
		case "if", "then", "else", "not", "contains", "propertyNames", "dependentSchemas", "dependencies":
			notes = append(notes, r.descriptionsIn(p.with(m.Value), map[*jsonv.Value]bool{})...)
		}
		if isNote(p, m, f) {
			notes = append(notes, note{m.Key, m.Value, p})
		}
	}
	return notes
}

// descriptionsIn returns the descriptions at any depth of a condition. Nothing
// pairs them with those of the other side, so they count as its holder's.
func (r *reader) descriptionsIn(p part, followed map[*jsonv.Value]bool) []note {
	var notes []note
	p.Walk(func(_ []string, inner *jsonv.Value) {
		r.spend(1)
		if text := inner.Get("description"); text.Text() != "" {
			notes = append(notes, note{"description", text, p.with(inner)})
		}
		if target, _ := p.doc.Resolve(inner); target != nil && !followed[target] {
			followed[target] = true
			notes = append(notes, r.descriptionsIn(p.with(target), followed)...)
		}
	})
	return notes
}

func isNote(p part, m jsonv.Member, f *form) bool {
	switch m.Key {
	case "description", "title":
		return m.Value.Text() != ""
	case "deprecated", "readOnly", "writeOnly":
		return !m.Value.IsFalse()
	case "nullable":
		return m.Value.IsTrue() && len(ofKind(f.branches, jsonv.Null)) == 0
	case "format":
		if formatExamples(m.Value.Text()) == nil {
			return true
		}
	}
	return p.keyword(m.Key) == nil
}

// noteOf returns the value of the first note of t that has a keyword, or nil.
func (r *reader) noteOf(t *term, keyword string) *jsonv.Value {
	for _, n := range r.formOf(t).notes {
		if n.keyword == keyword {
			return n.value
		}
	}
	return nil
}

// notes reports each keyword whose notes differ. It is all one whether a note
// is written beside a reference, in its definition, or in a branch of a union.
func (m termComparer) notes(a, b *term, found []finding) []finding {
	x, y := m.allNotes(a), m.allNotes(b)
	if len(x)+len(y) == 0 || m.isVoid(a) || m.isVoid(b) {
		return nil
	}
	lost, gained := m.notesAlone(a, y), m.notesAlone(b, x)
	typeChanged := slices.ContainsFunc(found, func(f finding) bool { return f.Kind == Type && f.route == nil && f.Narrows && f.Widens })
	patternChanged := slices.ContainsFunc(found, func(f finding) bool { return f.patternChanged && f.route == nil })
	var changes []finding
	for _, keyword := range distinct(keywordsOf(lost), keywordsOf(gained)) {
		prose := keyword == "description" || keyword == "title"
		if typeChanged && !prose || patternChanged && keyword == "format" {
			continue // a default follows the type, and a format the pattern too
		}
		was, now := withKeyword(lost, keyword), withKeyword(gained, keyword)
		if len(now) == 0 && survives(was[0], a, b) || len(was) == 0 && survives(now[0], b, a) {
			continue
		}
		f := finding{Difference: Difference{Kind: Note, Name: keyword, Old: noteText(was, prose), New: noteText(now, prose)}}
		switch {
		case len(was) == 0:
			f.Text, f.cause[1], f.at = "now has "+noteWords(now[0], prose), now[0], now[0].holder
		case len(now) == 0:
			f.Text, f.cause[0] = "no longer has "+noteWords(was[0], prose), was[0]
		default:
			f.Text, f.cause, f.at = "has a new "+keyword, cause{was[0], now[0]}, now[0].holder
			if !prose && was[0].isShown() && now[0].isShown() {
				f.Text = changed(noteWords(was[0], prose), noteWords(now[0], prose))
			} else if !prose {
				f.Text = "changed its " + jsonv.FieldPath("", keyword)
			}
		}
		changes = append(changes, f)
	}
	return changes
}

// survives reports that a note which only t has is no edit, because both terms
// start with the same keyword and value. Either the other's dialect lets that
// keyword judge values, so it is no note there. Or a definition was written in
// place, and lost only a description that the one beside its $ref overrode.
func survives(n note, t, other *term) bool {
	own, there := t.first(), other.first()
	if written := own.Get(n.keyword); written == nil || !jsonv.Equal(written, there.Get(n.keyword)) {
		return false
	}
	isInline := schema.Ref(there.Value) == nil && cmp.Or(there.Get("allOf"), there.Get("anyOf"), there.Get("oneOf")) == nil
	return n.holder == own || len(t.parts) == 1 && isInline && (schema.Ref(own.Value) != nil || own.Get("allOf") != nil)
}

func (r *reader) allNotes(t *term) []note {
	notes := slices.Clip(r.formOf(t).notes)
	for _, b := range r.formOf(t).branches {
		notes = append(notes, b.notes...)
	}
	r.spend(len(notes))
	return notes
}

// notesAlone returns the notes of t that are not among the others, less those
// of shapes that moved.
func (m termComparer) notesAlone(t *term, others []note) []note {
	key := func(n note) [2]string {
		if text := n.value.Text(); text != "" {
			return [2]string{n.keyword + " text", text}
		}
		return [2]string{n.keyword, n.value.Key()}
	}
	seen := make(map[[2]string]bool, len(others))
	for _, n := range others {
		seen[key(n)] = true
	}
	notes := slices.Clone(m.formOf(t).notes)
	for _, b := range m.liveOf(t) {
		if !m.moved[b.shape] {
			notes = append(notes, b.notes...)
		}
	}
	return slices.DeleteFunc(notes, func(n note) bool {
		again := seen[key(n)]
		seen[key(n)] = true
		return again
	})
}

func keywordsOf(notes []note) []string {
	return mapped(notes, func(n note) string { return n.keyword })
}

func withKeyword(notes []note, keyword string) []note {
	return slices.DeleteFunc(slices.Clone(notes), func(n note) bool { return n.keyword != keyword })
}

func noteText(notes []note, prose bool) string {
	texts := make([]string, len(notes))
	for i, n := range notes {
		texts[i] = n.value.Text()
		if !prose {
			texts[i] = n.value.String()
		}
	}
	return strings.Join(texts, "\n")
}

func noteWords(n note, prose bool) string {
	if prose {
		return "a " + n.keyword
	}
	if !n.isShown() {
		return "the keyword " + jsonv.FieldPath("", n.keyword)
	}
	return jsonv.FieldPath("", n.keyword) + " " + n.value.String()
}

// isShown reports that the value of a note is short, and no subschema.
func (n note) isShown() bool {
	return !isClipped(n.value) && schema.Holds(n.keyword) == schema.HoldsNone
}
