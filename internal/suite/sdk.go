package suite

import (
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
)

// language returns what the job itself shows of the server's language.
func (p *plan) language() contract.SDK {
	if inProcess := p.Target != nil && p.URL == "" && p.Command == nil; inProcess {
		return contract.Go
	}
	return check.LanguageOf(p.Command)
}
