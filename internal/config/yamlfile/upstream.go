package yamlfile

import (
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

// upstreams returns the base URLs of the APIs that a server wraps, by name.
func (r *reader) upstreams(server *jsonv.Value) map[string]string {
	named := server.Get("upstreams")
	if len(named.Members()) == 0 {
		return nil
	}
	if server.Get("command") == nil && filled(server.Get("setup")) == nil {
		r.fail(named, "upstreams need a command, since a server that is running already cannot be led to their stand-in")
	}
	bases := map[string]string{}
	for _, m := range named.Members() {
		faults := len(r.errs)
		bases[m.Key] = r.expanded(m.Value)
		if err := upstream.Check(m.Key, bases[m.Key]); err != nil && len(r.errs) == faults {
			r.fail(m.Value, "%w", err)
		}
	}
	return bases
}
