package capture

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// An rpcError is a JSON-RPC error that the server answered with.
type rpcError struct {
	raw   json.RawMessage
	value *jsonv.Value
	code  int64
	text  string
}

func (e *rpcError) Error() string { return e.text }

// A goneError says that the server ended the connection.
type goneError struct{ error }

// as returns the first error of type E in the chain of err.
func as[E error](err error) (E, bool) {
	var target E
	ok := errors.As(err, &target)
	return target, ok
}

// hasCode reports whether err is a JSON-RPC error with one of the codes.
func hasCode(err error, codes ...int64) bool {
	refusal, ok := as[*rpcError](err)
	return ok && slices.Contains(codes, refusal.code)
}

// mentions reports whether err is a JSON-RPC error that uses a lower-case word.
func mentions(err error, word string) bool {
	refusal, ok := as[*rpcError](err)
	return ok && strings.Contains(strings.ToLower(refusal.value.Get("message").Text()), word)
}

// withDetail adds further lines, if there are any, to err.
func withDetail(err error, detail string) error {
	if detail == "" {
		return err
	}
	return fmt.Errorf("%w\n%s", err, detail)
}

// Text is redacted in a window much larger than what is then shown of it, so
// that the cut at the window's edge cannot bare a part of a secret.
const (
	redactWindow = 256 << 10
	quoteBytes   = 300
	tailBytes    = 2000
	tailLines    = 20
)

// A redactor makes a server's text fit for an error.
type redactor func(string) string

// line returns the start of a text, on one line.
func (r redactor) line(s string) string {
	s = strings.Join(strings.Fields(r(text.ClipBytes(s, redactWindow))), " ")
	return printable(text.ClipBytes(s, quoteBytes))
}

// excerpt is line for bytes, of which there may be very many.
func (r redactor) excerpt(data []byte) string {
	return r.line(string(data[:min(len(data), redactWindow+1)]))
}

// tail returns the last lines of a text, indented.
func (r redactor) tail(s string) string {
	s = strings.TrimSpace(strings.ReplaceAll(r(s), "\r\n", "\n"))
	if len(s) > tailBytes {
		s = "…" + s[text.RuneStart(s, len(s)-tailBytes):]
	}
	if s == "" {
		return ""
	}
	lines := strings.Split(printable(s), "\n")
	return "    " + strings.Join(lines[max(len(lines)-tailLines, 0):], "\n    ")
}

// rpcError puts a JSON-RPC error object into words.
func (r redactor) rpcError(raw json.RawMessage) *rpcError {
	value := jsonv.Of(raw)
	code, err := strconv.ParseInt(value.Get("code").String(), 10, 64)
	if err != nil {
		return &rpcError{raw: raw, value: value, text: "the server answered with the error " + r.excerpt(raw)}
	}
	words := fmt.Sprintf("the server answered with error %d: %s", code, r.line(value.Get("message").Text()))
	if data := value.Get("data").Raw(); present(data) {
		words += " (" + r.excerpt(data) + ")"
	}
	return &rpcError{raw: raw, value: value, code: code, text: words}
}

// printable spells out the characters that could steer a terminal.
func printable(s string) string {
	var out strings.Builder
	for _, c := range s {
		if text.Classify(c) == text.Visible {
			out.WriteRune(c)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		}
	}
	return out.String()
}
