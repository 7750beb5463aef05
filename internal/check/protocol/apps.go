package protocol

import (
	"mime"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/messages"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// MCP Apps is the extension by which a host shows a tool's result in a web page,
// which the server gives as a resource.

const appType = "text/html;profile=mcp-app"

func (p *pass) isApp(uri string) bool {
	return slices.ContainsFunc(p.Tools, func(t *check.Tool) bool { return transcript.AppURI(t.Value) == uri })
}

var appResource = &rule{
	Rule: contract.Rule{
		ID: "app-resource", Check: checkName, Severity: contract.Error,
		Reason: "An MCP Apps host cannot load the page that the tool names, and shows an error or nothing.",
		Fix:    "Serve the tool's _meta.ui.resourceUri, which starts with ui://, as a resource whose content has the mimeType " + appType + ".",
	},
	server: func(p *pass) {
		for _, t := range p.Tools {
			uri, place := transcript.AppURI(t.Value), contract.Place{Tool: t.Name, Path: "_meta.ui.resourceUri"}
			if uri == "" {
				continue
			}
			switch read := p.read(uri); {
			case !strings.HasPrefix(uri, "ui://"):
				p.report(place, "scheme", "the app %s is not at a ui:// URI", quoted(uri))
			case p.denies(read):
				p.report(place, "missing", "the app %s cannot be read: %s", quoted(uri), read.outcome())
			default:
				contents := read.result().Get("contents")
				if kind := contents.Child("0").Get("mimeType").Text(); contents.Kind() == jsonv.Array && !isAppType(kind) {
					p.report(place, "type", "the content of the app %s has the mimeType %s", quoted(uri), jsonv.NewString(kind).Brief())
				}
			}
		}
	},
}

func isAppType(kind string) bool {
	name, params, _ := mime.ParseMediaType(kind)
	return name == "text/html" && params["profile"] == "mcp-app"
}

// The settings of an app's page, which have no effect on its tool.
func pageSettings() []string { return []string{"csp", "permissions", "domain", "prefersBorder"} }

var appSettings = &rule{
	Rule: contract.Rule{
		ID: "app-settings", Check: checkName, Severity: contract.Warning,
		Reason: "A setting of an MCP App is not where, or not what, every host reads. A host that misses the csp blocks all of the page's requests.",
		Fix:    "Put csp, permissions, domain and prefersBorder in _meta.ui of the content that resources/read returns, and resourceUri and visibility in _meta.ui of the tool.",
	},
	server: func(p *pass) {
		judged := map[string]bool{}
		for _, t := range p.Tools {
			onTool, uri := t.Get("_meta").Get("ui"), transcript.AppURI(t.Value)
			result := p.readApp(uri)
			onPage := result.Get("contents").Child("0").Get("_meta").Get("ui")
			p.holdSettings(contract.Place{Tool: t.Name, Path: "_meta.ui"}, onTool)
			for _, key := range pageSettings() {
				if onTool.Get(key) != nil && onPage.Get(key) == nil {
					p.report(contract.Place{Tool: t.Name, Path: "_meta.ui." + key}, "misplaced", "_meta.ui.%s is on the tool, where hosts ignore it", key)
				}
			}
			if result != nil && !judged[uri] {
				judged[uri] = true
				checkPage(p, uri, result)
			}
		}
	},
}

func (p *pass) readApp(uri string) *jsonv.Value {
	if uri == "" {
		return nil
	}
	return p.read(uri).result()
}

func checkPage(p *pass, uri string, result *jsonv.Value) {
	content := result.Get("contents").Child("0")
	place := contract.Place{In: contract.InResources, Path: jsonv.FieldPath("", uri) + "._meta.ui"}
	p.holdSettings(place, content.Get("_meta").Get("ui"))
	var onEntry *jsonv.Value
	if listed := p.listed(contract.InResources, uri); listed != nil {
		onEntry = listed.Get("_meta").Get("ui")
	}
	for _, key := range pageSettings() {
		var where string
		switch {
		case content.Get("_meta").Get("ui").Get(key) != nil:
			continue
		case onEntry.Get(key) != nil:
			where = "on its entry in the list"
		case result.Get("_meta").Get("ui").Get(key) != nil:
			where = "beside its contents"
		case content.Get("_meta").Get(key) != nil:
			where = "outside _meta.ui"
		default:
			continue
		}
		p.report(place, key, "the app %s has %s %s, but not in _meta.ui of what is read", quoted(uri), key, where)
	}
}

func (p *pass) holdSettings(place contract.Place, settings *jsonv.Value) {
	if settings == nil {
		return
	}
	violations, _ := messages.AppSettings().Validate(settings) // what is too large to judge passes
	for _, violation := range violations {
		inner := place
		inner.Path = strings.TrimSuffix(place.Path+"."+violation.Path, ".")
		p.report(inner, violation.Fault, "%s: %s", inner.Where(), violation.Message)
	}
}
