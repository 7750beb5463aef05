package store

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

// The first cells of the rows of tokens.tsv that are not a tool's. A tool's
// name with a parenthesis is quoted, so none can pass for these.
const (
	encodingRow     = "(encoding)"
	keyOrderRow     = "(key order)"
	instructionsRow = "(instructions)"
)

// Tokens returns the counts in tokens.tsv, or nil if they cannot be read.
func (f Files) Tokens() *contract.Tokens {
	t, _ := readTokens(f[tokensFile])
	return t
}

// PutTokens replaces tokens.tsv.
func (f Files) PutTokens(t *contract.Tokens) { f[tokensFile] = writeTokens(t) }

func writeTokens(t *contract.Tokens) (out []byte) {
	if !t.Whole {
		out = fmt.Appendf(out, "%s\t%+d\n", keyOrderRow, t.KeyOrder)
	}
	out = fmt.Appendf(out, "%s\t%s\n%s\t%d\n", encodingRow, writeCell(t.Encoding), instructionsRow, t.Instructions)
	for _, name := range slices.Sorted(maps.Keys(t.Tools)) {
		out = fmt.Appendf(out, "%s\t%d\n", writeCell(name), t.Tools[name])
	}
	return out
}

// writeCell spells any text but an ordinary name as a JSON string.
func writeCell(text string) string {
	if text != "" && !strings.ContainsFunc(text, unsafeRune) {
		return text
	}
	return string(textform.Reveal(jsonv.AppendString(nil, text)))
}

func readCell(cell string) string {
	if quoted := jsonv.Of([]byte(cell)); quoted.Kind() == jsonv.String {
		return quoted.Text()
	}
	return cell
}

func readTokens(data []byte) (*contract.Tokens, error) {
	t := &contract.Tokens{Tools: map[string]int{}, Whole: true}
	named := false
	for i, line := range strings.Split(string(data), "\n") {
		// An editor may have made spaces of the tab.
		line = strings.TrimSpace(line)
		gap := strings.LastIndexAny(line, " \t") + 1
		name := strings.TrimSpace(line[:gap])
		count, err := strconv.Atoi(line[gap:])
		switch encoding, isEncoding := strings.CutPrefix(line, encodingRow); {
		case line == "":
		case isEncoding:
			t.Encoding, named = readCell(strings.TrimSpace(encoding)), true
		case name == keyOrderRow && err == nil:
			t.KeyOrder, t.Whole = count, false
		case name == "" || err != nil || count < 0:
			return nil, fmt.Errorf("line %d is not a name, a tab and a count", i+1)
		case name == instructionsRow:
			t.Instructions += count
		default:
			t.Tools[readCell(name)] += count
		}
	}
	if !named {
		return nil, errors.New("no line names the encoding")
	}
	return t, nil
}
