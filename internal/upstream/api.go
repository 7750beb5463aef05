package upstream

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// An api is one named upstream.
type api struct {
	name string
	site *site
	// path is that of the base URL, without a final slash.
	path string
}

// A site is a host that serves one or more of the upstreams.
type site struct {
	// origin is the real scheme and host, and local those of the loopback stand-in.
	origin, local string
	// apis has the one with the longest path first.
	apis []*api
}

// Variable returns the name of the variable that holds an upstream's address.
func Variable(name string) string { return "upstream." + name }

func (a *api) reference() string { return "${" + Variable(a.name) + "}" }

// Check returns why an upstream's name or base URL cannot be used, or nil.
func Check(name, base string) error {
	u, err := url.Parse(base)
	switch {
	case name == "" || strings.ContainsFunc(name, text.NotAlnumOr("-_")):
		return fmt.Errorf("the upstream %q needs a name of letters, digits, - and _", name)
	case err == nil && (u.Scheme == "ws" || u.Scheme == "wss"):
		return fmt.Errorf("the upstream %s is a WebSocket, which cannot be recorded", name)
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return fmt.Errorf("the upstream %s needs a base URL, such as https://api.example.com", name)
	case u.User != nil || u.RawQuery != "" || u.Fragment != "" || secret.Detect(base) != nil:
		return fmt.Errorf("the URL of the upstream %s must have no credential, query or fragment; those are for the server to send", name)
	}
	return nil
}

func isNameByte(c byte) bool { return c == '-' || c == '_' || text.IsAlnum(c) }

// originOf spells a scheme and host in one way: in lower case, without a default port.
func originOf(scheme, host string) string {
	host = strings.TrimSuffix(host, map[string]string{"http": ":80", "https": ":443"}[scheme])
	return scheme + "://" + strings.ToLower(host)
}

// readAPIs returns the upstreams by name, and their sites by origin.
func readAPIs(bases map[string]string) (map[string]*api, map[string]*site, error) {
	apis, sites := map[string]*api{}, map[string]*site{}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(bases)) {
		if err := Check(name, bases[name]); err != nil {
			errs = append(errs, err)
			continue
		}
		u, _ := url.Parse(bases[name]) // it has been checked
		origin := originOf(u.Scheme, u.Host)
		s := cmp.Or(sites[origin], &site{origin: origin})
		a := &api{name, s, strings.TrimRight(u.EscapedPath(), "/")}
		if i := slices.IndexFunc(s.apis, func(other *api) bool { return other.path == a.path }); i >= 0 {
			errs = append(errs, fmt.Errorf("the upstreams %s and %s have the same URL; keep one", s.apis[i].name, name))
		}
		apis[name], sites[origin], s.apis = a, s, append(s.apis, a)
		slices.SortStableFunc(s.apis, func(a, b *api) int { return len(b.path) - len(a.path) })
	}
	return apis, sites, errors.Join(errs...)
}

// apiFor returns the upstream that a path belongs to. One that is outside every
// base URL, as a token endpoint often is, goes to the upstream with the shortest.
func (s *site) apiFor(path string) *api {
	for _, a := range s.apis {
		if rest, ok := strings.CutPrefix(path, a.path); ok && (rest == "" || rest[0] == '/') {
			return a
		}
	}
	return s.apis[len(s.apis)-1]
}

func (s *site) hostname() string {
	u, _ := url.Parse(s.origin) // it was made from a URL
	return u.Hostname()
}

func (s *site) onLoopback() bool {
	return s.hostname() == "localhost" || net.ParseIP(s.hostname()).IsLoopback()
}

// withNames returns text with ${upstream.NAME} in place of each upstream's
// address, be it the real one or the stand-in's.
func (in *StandIn) withNames(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	for _, s := range in.sites {
		text = replaceURL(text, s.local, s.origin)
		for _, a := range s.apis {
			text = replaceURL(text, s.origin+a.path, a.reference())
		}
	}
	return text
}

// withAddresses undoes withNames. For a server that came to a loopback address,
// links lead there too, so that it follows them to us.
func (in *StandIn) withAddresses(text string, local bool) string {
	if !strings.Contains(text, "://") && !strings.Contains(text, "${") {
		return text
	}
	for _, s := range in.sites {
		for _, a := range s.apis {
			text = strings.ReplaceAll(text, a.reference(), s.origin+a.path)
		}
		if local {
			text = replaceURL(text, s.origin, s.local)
		}
	}
	return text
}

// withRealAddresses returns text without the addresses of the stand-in.
func (in *StandIn) withRealAddresses(text string) string {
	for _, s := range in.sites {
		text = replaceURL(text, s.local, s.origin)
	}
	return text
}

// replaceURL replaces the start of a URL, but not where its host, port or last
// segment goes on: https://example.com is not the start of https://example.com.au.
func replaceURL(text, start, with string) string {
	if !strings.Contains(text, start) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, start)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if next := strings.TrimLeft(after, ".:"); next != "" && isNameByte(next[0]) {
			out.WriteString(start)
		} else {
			out.WriteString(with)
		}
		text = after
	}
}
