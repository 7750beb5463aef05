package calls

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// firstTemporaryPort is the lowest that Linux, macOS or Windows hands to a
// listener that asks for any port, as one of httptest does.
const firstTemporaryPort = 32768

var loopbackPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(127\.0\.0\.1|localhost|\[::1\])(:|%3A)(\d{5})\b`)
})

// IsTemporaryAddress reports whether a host and port are those of a listener on
// loopback that is likely to have another port on the next run.
func IsTemporaryAddress(address string) bool {
	found, _ := temporaryAddress([]byte(address), nil)
	return found != ""
}

// temporaryAddress returns the first such address in data, and the mask for its port.
func temporaryAddress(data []byte, fixed func(port string) bool) (string, store.Mask) {
	for _, match := range loopbackPattern().FindAllSubmatch(data, -1) {
		if port, _ := strconv.Atoi(string(match[3])); port >= firstTemporaryPort && (fixed == nil || !fixed(string(match[3]))) {
			return string(match[0]), store.Mask{Pattern: regexp.QuoteMeta(string(match[1])) + string(match[2]) + `(?P<port>\d+)`}
		}
	}
	return "", store.Mask{}
}

// rewritten yields the calls whose goldens an update is about to write anew, with
// the place of each result.
func (m *Masking) rewritten(yield func(contract.Place, contract.Call) bool) {
	for _, c := range m.Calls {
		place := contract.Place{Tool: c.Name, Label: c.Label, In: contract.InResult}
		if m.Updating && !m.matchesGolden(place) && !yield(place, c) {
			return
		}
	}
}

// temporaryPorts finds the calls whose goldens would hold such a port. It stays
// the same within a run, so no repeat shows it; only a golden that has it
// already shows that it is fixed.
func (m *Masking) temporaryPorts() (findings []contract.Finding) {
	for place, c := range m.rewritten {
		const holds = " holds a port that is likely to be another on the next run: "
		if address, _ := temporaryAddress(c.Arguments, m.FixedPort); address != "" {
			place.In = contract.InArguments
			f := resultUnstable.At(place, "an argument"+holds+address)
			f.Fix = "Give the address a name for the golden to show: ${NAME} from the environment, or mcptest.Secret(name, address)."
			findings = append(findings, f)
		} else if address, mask := temporaryAddress(answerText(c.Answer), m.FixedPort); address != "" {
			f := resultUnstable.At(place, "result"+holds+address)
			f.Fix = addToCall + m.Spell([]store.Mask{mask})
			findings = append(findings, f)
		}
	}
	return findings
}

func answerText(a contract.Answer) []byte {
	text := slices.Concat(a.Result, a.Error)
	for _, q := range a.Questions {
		text = append(text, q.Params...)
	}
	return text
}

// temporaryNames are the random names that Go's t.TempDir gives, and those of
// Python's tempfile and of mktemp. In JSON, a backslash comes doubled.
var temporaryNames = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`Test[\w-]*\d{6}[/\\]+\d{3}\b`),
		regexp.MustCompile(`[/\\](?:tmp|T|Temp)[/\\]+tmp(?:[a-z0-9_]{8}|\.\w{10})\b`),
	}
})

// temporaryPaths finds the calls whose goldens would hold such a name. Like a
// port, it stays the same within a run.
func (m *Masking) temporaryPaths() (findings []contract.Finding) {
	for place, c := range m.rewritten {
		answer := answerText(c.Answer)
		if !bytes.Contains(answer, []byte("Test")) && !bytes.Contains(answer, []byte("tmp")) {
			continue // as most results, which spares them the patterns
		}
		for _, pattern := range temporaryNames() {
			if name := pattern.Find(answer); name != nil {
				f := resultUnstable.At(place, "result holds a temporary path that is likely to be another on the next run: "+string(name))
				// The mask takes the start of the path too, which differs between machines.
				f.Fix = addToCall + m.Spell([]store.Mask{{Pattern: `(?P<temp>[\w~:./\\-]*` + pattern.String() + `)`}})
				findings = append(findings, f)
			}
		}
	}
	return findings
}
