package fakeserver

import (
	"cmp"
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// call answers for a tool, a prompt or a resource.
func (s *server) call(r *request, c *catalog) {
	name := cmp.Or(r.Params.Name, r.Params.URI)
	result, known := c.Results[name]
	if !known && c.Errors[name] == nil {
		result = s.standIn(r, c)
	}
	switch {
	case s.has("needs-arguments") && r.Method == "tools/call" && r.Params.Arguments == nil:
		r.fail(rpcError(codeBadParams, "The call has no arguments"))
	case s.has("unreadable") && r.Method == "resources/read":
		r.fail(rpcError(codeBadParams, "Unknown name: "+name))
	case result != nil:
		r.reply(c, result)
	case c.Errors[name] != nil:
		r.fail(c.Errors[name])
	case s.has("wrong-code") && r.Method == "tools/call":
		r.fail(rpcError(codeNoMethod, "Method not found"))
	case s.has("accept-unknown") && r.Method == "tools/call":
		r.reply(c, textResult("There is no such tool."))
	default:
		r.fail(rpcError(codeBadParams, "Unknown name: "+name))
	}
}

// standIn returns a result for a listed prompt or resource that was given none.
func (s *server) standIn(r *request, c *catalog) raw {
	find := func(list []raw, key, name string) *jsonv.Value {
		if i := slices.IndexFunc(list, func(entry raw) bool { return jsonv.Of(entry).Get(key).Text() == name }); i >= 0 {
			return jsonv.Of(list[i])
		}
		return nil
	}
	if r.Method == "prompts/get" && find(c.Prompts, "name", r.Params.Name) != nil {
		return raw(`{"messages":[]}`)
	}
	resource := find(c.Resources, "uri", r.Params.URI)
	if r.Method != "resources/read" || resource == nil || r.Params.URI == listedTemplate {
		return nil
	}
	content := jsonv.NewObject().With("uri", resource.Get("uri")).With("mimeType", resource.Get("mimeType")).With("text", jsonv.NewString(""))
	if !s.has("app-csp-listed") {
		content = content.With("_meta", resource.Get("_meta"))
	}
	return rawf(`{"contents":[%s]}`, content)
}

const listedTemplate = "note://{id}"

// withFaults returns a catalog as the faults in what is advertised make it.
func (s *server) withFaults(sound *catalog) *catalog {
	c := *sound
	if s.has("template-as-resource") {
		c.Resources = append(slices.Clip(c.Resources), rawf(`{"uri":%q,"name":"note"}`, listedTemplate))
	}
	if s.has("resources-undeclared") {
		c.Initialize.Capabilities = patched(c.Initialize.Capabilities, raw(`{"resources":"$drop"}`))
	}
	return &c
}
