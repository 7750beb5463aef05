package host

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// originAllowed judges the Origin header, which only browsers send.
func originAllowed(r *http.Request, allowed []string) bool {
	origins := r.Header.Values("Origin")
	if len(origins) != 1 {
		return len(origins) == 0
	}
	lists := func(entry string) bool {
		return entry == "*" || strings.EqualFold(strings.TrimSuffix(entry, "/"), origins[0])
	}
	return slices.ContainsFunc(allowed, lists) || isOwnOrigin(origins[0], r.Host)
}

// isOwnOrigin reports whether a page comes from the server itself. That its origin
// matches Host is not enough: in DNS rebinding, a foreign page has its own name lead
// to this server. That cannot be done to an address, to localhost, or under TLS.
func isOwnOrigin(origin, host string) bool {
	page, err := url.Parse(origin)
	if err != nil || page.Host == "" || !strings.EqualFold(page.Host, host) {
		return false
	}
	_, err = netip.ParseAddr(page.Hostname())
	return page.Scheme == "https" || page.Scheme == "http" && (err == nil || page.Hostname() == "localhost")
}
