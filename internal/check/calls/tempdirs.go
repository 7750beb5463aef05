package calls

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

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
	for _, c := range m.Calls {
		place := contract.Place{Tool: c.Name, Label: c.Label, In: contract.InResult}
		if !m.Updating || m.matchesGolden(place) {
			continue
		}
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
