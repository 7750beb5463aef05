package upstream

import (
	"fmt"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

// adviseOn returns what to do about a request that differs from its recording.
func (s step) adviseOn(differences []upstream.Difference) string {
	update := "If the server is right, run " + s.UpdateCommand + ", which needs no credentials."
	var masks []masking.Mask
	for _, d := range differences {
		if d.Was == "" || d.Now == "" {
			continue
		}
		if variable := credentialIn(d.Was); variable != "" && !strings.Contains(d.Now, "${") {
			return fmt.Sprintf("If %s is merely not set, give it a default, as in ${%[1]s:-placeholder}. %s", variable, update)
		}
		// A mask's path starts below the query, the headers or the body.
		_, below, found := strings.Cut(d.Path, ".")
		if found && !strings.Contains(d.Now, "<") && jsonv.Of([]byte(d.Now)).Kind() != jsonv.Bool {
			masks = append(masks, masking.Mask{Path: below})
		}
	}
	const most = 4
	if masks == nil || s.SpellMasks == nil {
		return update
	}
	return update + " If a value changes on every run, add to the call: " + s.SpellMasks(masks[:min(len(masks), most)])
}

// credentialIn returns the name of the first credential that a text has as ${NAME}, or "".
func credentialIn(text string) string {
	for _, rest := range strings.Split(text, "${")[1:] {
		if name, _, _ := strings.Cut(rest, "}"); secret.NamedBy(name) && !strings.HasPrefix(name, upstream.Variable("")) {
			return name
		}
	}
	return ""
}
