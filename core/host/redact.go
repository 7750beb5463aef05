package host

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"unicode"
)

const (
	redacted = "[redacted]"

	// tinyToken is the length up to which a token turns up by chance inside
	// ordinary words, and so counts only where it stands apart.
	tinyToken = 3
)

// callRedacted runs code that has seen token. It turns a panic into an error, and
// takes the token out of any error.
func callRedacted[T any](token string, call func() (T, error)) (result T, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = redactError(fmt.Errorf("host: panic: %v\n\n%s", value, debug.Stack()), token)
		}
	}()
	value, err := call()
	if err != nil {
		return result, redactError(err, token)
	}
	return value, nil
}

// A redactedError stands in for an error that held a token. It wraps that
// error's causes, redacted in turn, and keeps the error itself out of reach.
type redactedError struct {
	text      string
	causes    []error
	transient bool
	is        func(error) bool
}

func (e *redactedError) Error() string        { return e.text }
func (e *redactedError) Unwrap() []error      { return e.causes }
func (e *redactedError) Is(target error) bool { return e.is(target) }

// redactError returns err itself, unless it or one of its causes shows token.
func redactError(err error, token string) error {
	if !reveals(err, token) {
		return err
	}
	clean := &redactedError{
		text:      redactText(err.Error(), token),
		transient: IsTransient(err),
		is:        func(target error) bool { return errors.Is(err, target) },
	}
	for _, cause := range unwrap(err) {
		clean.causes = append(clean.causes, redactError(cause, token))
	}
	return clean
}

// reveals reports whether err or one of its causes shows token.
func reveals(err error, token string) bool {
	if err == nil {
		return false
	}
	text := err.Error()
	return redactText(text, token) != text ||
		slices.ContainsFunc(unwrap(err), func(cause error) bool { return reveals(cause, token) })
}

// unwrap returns the errors that err wraps directly.
func unwrap(err error) []error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	if cause := errors.Unwrap(err); cause != nil {
		return []error{cause}
	}
	return nil
}

// redactText replaces each word of text that spells token.
//
// URLs, JSON, HTML and Go's quoting each escape punctuation in their own way,
// and often on top of one another, but all leave letters and digits alone. So
// a word spells the token if it holds the token's runs of those, in order.
func redactText(text, token string) string {
	if token == "" {
		return text
	}
	runs, contains := alphanumericRuns(token), containsInOrder
	if len(token) <= tinyToken {
		contains = containsApart
	}
	var out strings.Builder
	for word := range strings.FieldsSeq(text) {
		var space string
		space, text, _ = strings.Cut(text, word)
		if contains(word, runs) {
			word = redacted
		}
		out.WriteString(space)
		out.WriteString(word)
	}
	return out.String() + text
}

func containsInOrder(word string, runs []string) bool {
	for _, run := range runs {
		var found bool
		if _, word, found = strings.Cut(word, run); !found {
			return false
		}
	}
	return true
}

func containsApart(word string, runs []string) bool {
	own := alphanumericRuns(word)
	return !slices.ContainsFunc(runs, func(run string) bool { return !slices.Contains(own, run) })
}

func alphanumericRuns(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
