// Package secret is the one detector of credentials, and keeps them out of
// goldens, reports, errors and first configs.
//
// It knows a credential in two ways. A [Set] holds the values that the user
// handed to a server, and finds them however the server escapes them. [Detect]
// finds those that a text shows by itself, by their form or by the name that
// they stand under.
//
// A Set also holds settings that are no credentials, such as a variable with an
// account's name. Those are kept out of results and messages too, but never
// alter what a client must spell exactly: see [scope].
package secret

import (
	"bytes"
	"slices"
	"strings"
)

// A scope is how far the hiding of a value goes. Each includes those before it.
type scope int

const (
	inResults  scope = iota // and in messages
	inProse                 // of lists: descriptions, defaults, URIs and the instructions
	everywhere              // names, keys, enums and numbers too
)

// A Set replaces each of its values with a stand-in that names where it came
// from. No two values have the same one. The nil Set has none.
type Set struct {
	secrets []secret
	// carried hides what results were seen to carry: see [Set.WithCarried].
	carried *strings.Replacer
}

// Text returns a message without the secrets, and without any credential that
// it shows by itself. A second pass changes nothing.
func (s *Set) Text(text string) string {
	text = s.Known(text)
	if s != nil && s.carried != nil {
		text = s.carried.Replace(text)
	}
	return Hide(text)
}

// Hide returns a message without the credentials that it shows by itself.
func Hide(text string) string {
	return replace(text, Detect(text), func(m Match) string { return "<" + m.Kind + ">" })
}

// Known returns text without the values that the set was made from.
func (s *Set) Known(text string) string { return s.hide(text, inResults) }

// hide replaces the values whose scope reaches as far as the given one.
func (s *Set) hide(text string, where scope) string {
	if s == nil {
		return text
	}
	var matches []Match
	for _, secret := range s.secrets {
		if secret.scope >= where {
			matches = append(matches, secret.find(text)...)
		}
	}
	if matches == nil {
		return text
	}
	for _, secret := range s.secrets {
		matches = append(matches, secret.occurrences(text, secret.standIn)...)
	}
	return replace(text, matches, func(m Match) string { return m.Kind })
}

// CredentialsIn returns the stand-ins of the set's credentials that text shows.
func (s *Set) CredentialsIn(text string) (standIns []string) {
	if s == nil {
		return nil
	}
	for _, secret := range s.secrets {
		if secret.credential && !slices.Contains(standIns, secret.standIn) && secret.find(text) != nil {
			standIns = append(standIns, secret.standIn)
		}
	}
	return standIns
}

// MayBeIn tells at little cost whether some JSON could hold one of the values.
func (s *Set) MayBeIn(raw []byte) bool {
	if s == nil || s.secrets == nil {
		return false
	}
	cut := bytes.Contains(raw, []byte(ellipsis)) || bytes.Contains(raw, []byte(`\u2026`))
	return hasEscapedWord(raw) || slices.ContainsFunc(s.secrets, func(known secret) bool {
		return bytes.Contains(raw, []byte(known.anchor)) || cut && bytes.Contains(raw, []byte(known.text[:shortest]))
	})
}

// hasEscapedWord reports whether JSON spells a letter or a digit as an escape.
func hasEscapedWord(raw []byte) bool {
	for {
		_, after, found := bytes.Cut(raw, []byte(`\u00`))
		if !found || len(after) < 2 {
			return false
		}
		if raw = after; '4' <= raw[0] && raw[0] <= '7' || raw[0] == '3' && raw[1] <= '9' {
			return true
		}
	}
}
