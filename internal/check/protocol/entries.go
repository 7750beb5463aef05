package protocol

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yosida95/uritemplate/v3"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// An entry is a tool, prompt, resource or template, or the server's description of itself.
type entry struct {
	*jsonv.Value
	// id is the name, URI or template that tells it from the others of its list.
	id    string
	place contract.Place
}

func listEntries(p *check.Pass) (all []entry) {
	all = append(all, entry{jsonv.Of(p.Info), "", at("serverInfo")})
	for _, t := range p.Tools {
		all = append(all, entry{t.Value, t.Name, contract.Place{Tool: t.Name}})
	}
	add := func(in contract.Part, key string, list []json.RawMessage) {
		for _, raw := range list {
			v := jsonv.Of(raw)
			all = append(all, entry{v, v.Get(key).Text(), contract.Place{In: in, Path: jsonv.FieldPath("", v.Get(key).Text())}})
		}
	}
	add(contract.InPrompts, "name", p.Prompts)
	add(contract.InResources, "uri", p.Resources)
	add(contract.InTemplates, "uriTemplate", p.Templates)
	return all
}

// listed returns the entry with an id in one list, or nil.
func (p *pass) listed(in contract.Part, id string) *entry {
	if i := slices.IndexFunc(p.entries, func(e entry) bool { return e.place.In == in && e.id == id }); i >= 0 {
		return &p.entries[i]
	}
	return nil
}

// member returns the place of one of the entry's members.
func (e entry) member(key string) contract.Place {
	e.place.Path = jsonv.FieldPath(e.place.Path, key)
	return e.place
}

var uriInvalid = &rule{
	Rule: contract.Rule{
		ID: "listed-uri-invalid", Check: checkName, Severity: contract.Error,
		Reason: "A resource needs an absolute URI, and a template one of RFC 6570. The Python client refuses a whole list for a URI without a scheme, and no client can fill in a template that is listed as a resource.",
		Fix:    "Give the URI a scheme, and percent-encode what RFC 3986 does not allow. List a URI with variables in resources/templates/list.",
	},
	server: func(p *pass) {
		for _, e := range p.entries {
			switch {
			case p.Origin == contract.Goldens: // which may have placeholders
			case e.place.In == contract.InResources && e.Get("uri").Kind() == jsonv.String:
				checkURI(p, e)
			case e.place.In == contract.InTemplates:
				// SDKs put any text around the variables, so only those are judged.
				if _, err := uritemplate.New(strings.Join(variables().FindAllString(e.id, -1), "")); err != nil {
					p.warn(e.place, "syntax", "the template %s is not one of RFC 6570", quoted(e.id))
				}
			}
		}
	},
}

var (
	variables = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^}]*\}?|\}`) })
	scheme    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`) })
	metaKey   = sync.OnceValue(func() *regexp.Regexp {
		const label = `[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?`
		return regexp.MustCompile(`^(` + label + `(\.` + label + `)*/)?([A-Za-z0-9]([\w.-]*[A-Za-z0-9])?)?$`)
	})
)

func checkURI(p *pass, e entry) {
	switch {
	case !scheme().MatchString(e.id):
		p.report(e.place, "scheme", "the URI %s has no scheme", quoted(e.id))
	case strings.Contains(e.id, "{") && p.read(e.id).result() == nil:
		p.report(e.place, "template", "the resource %s is a template", quoted(e.id))
	case strings.ContainsFunc(e.id, func(c rune) bool { return c <= ' ' || strings.ContainsRune("\"<>\\^`{|}", c) }):
		p.warn(e.place, "character", "the URI %s has a character that must be percent-encoded", quoted(e.id))
	}
}

var iconInvalid = &rule{
	Rule: contract.Rule{
		ID: "icon-invalid", Check: checkName, Severity: contract.Warning,
		Reason: "The spec has clients refuse an icon that is not at a web or data: URI, and they cannot choose by a size that they cannot read.",
		Fix:    `Use an https: or a data: URI, and sizes such as "48x48" or "any".`,
	},
	server: func(p *pass) {
		for _, e := range p.entries {
			for _, icon := range e.Get("icons").Items() {
				if src := icon.Get("src"); src.Kind() == jsonv.String && !isIconURI(src.Text()) && p.Origin != contract.Goldens {
					p.report(e.member("icons"), "src", "%s: clients cannot load %s", e.member("icons").Where(), src.Brief())
				}
				for _, size := range icon.Get("sizes").Items() {
					if size.Kind() == jsonv.String && !isIconSize(size.Text()) {
						p.report(e.member("icons"), "sizes", "%s: %s is no size", e.member("icons").Where(), size.Brief())
					}
				}
			}
		}
	},
}

func isIconURI(src string) bool {
	if strings.HasPrefix(src, "data:") {
		return strings.Contains(src, ",")
	}
	u, err := url.Parse(src)
	return err == nil && u.Host != "" && (u.Scheme == "https" || u.Scheme == "http")
}

func isIconSize(size string) bool {
	width, height, _ := strings.Cut(strings.ToLower(size), "x")
	return size == "any" || width != "" && height != "" && strings.Trim(width+height, "0123456789") == ""
}

var metaKeyInvalid = &rule{
	Rule: contract.Rule{
		ID: "meta-key-invalid", Check: checkName, Severity: contract.Warning,
		Reason: "A key of _meta does not have the form that the spec gives, so a client or a gateway may drop it.",
		Fix:    `Use a name of letters, digits, "-", "_" and "." that starts and ends with a letter or digit, after a prefix such as "com.example/".`,
	},
	server: func(p *pass) {
		// A key is reported once, as one piece of code puts it on every entry.
		judge := func(v *jsonv.Value) {
			for _, m := range v.Get("_meta").Members() {
				// Authors have no say in these: fastmcp 2 adds one, and ChatGPT prescribes the others.
				given := m.Key == "_fastmcp" || strings.HasPrefix(m.Key, "openai/")
				if !given && !metaKey().MatchString(m.Key) {
					p.report(at(jsonv.FieldPath("_meta", m.Key)), "", "%s is not a valid key of _meta", quoted(m.Key))
				}
			}
		}
		for _, e := range p.entries {
			judge(e.Value)
		}
		for _, call := range slices.Concat(p.Calls, p.Fetched) {
			judge(call.Result)
		}
	},
}

var entryDuplicate = &rule{
	Rule: contract.Rule{
		ID: "entry-duplicate", Check: checkName, Severity: contract.Warning,
		Reason: "Two prompts, resources, templates or arguments of a prompt go by one name, so a client can reach only one of them.",
		Fix:    "Give each its own name or URI.",
	},
	server: func(p *pass) {
		seen := map[contract.Place]bool{}
		note := func(place contract.Place, id string) {
			if seen[place] && id != "" {
				p.report(place, "", "%s is listed more than once", place.Where())
			}
			seen[place] = true
		}
		for _, e := range p.entries {
			if e.place.In == "" { // name-duplicate has the tools
				continue
			}
			repeated := seen[e.place]
			note(e.place, e.id)
			for _, argument := range e.Get("arguments").Items() {
				if name := argument.Get("name").Text(); !repeated {
					note(e.member(name), name)
				}
			}
		}
	},
}
