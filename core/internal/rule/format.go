package rule

import (
	"net/mail"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"time"
)

// format returns the test for a named format, and what it asks for in words.
// The test is nil for a format that is only an annotation.
func format(name string) (valid func(string) bool, want string) {
	switch name {
	case "date-time":
		return isDateTime, "a date and time such as 2006-01-02T15:04:05Z"
	case "date":
		return func(s string) bool { return isDateTime(s + "T00:00:00Z") }, "a date such as 2006-01-02"
	case "time":
		return func(s string) bool { return isDateTime("2000-01-01T" + s) }, "a time with a zone, such as 15:04:05Z"
	case "duration":
		return isDuration(), "a duration such as P1DT12H"
	case "email":
		return isEmail, "an email address"
	case "hostname":
		return isHostname(), "a host name"
	case "ipv4":
		return func(s string) bool { return address(s).Is4() }, "an IPv4 address"
	case "ipv6":
		return func(s string) bool { return address(s).Is6() && address(s).Zone() == "" }, "an IPv6 address"
	case "uri":
		return func(s string) bool { u := parseURI(s); return u != nil && u.IsAbs() }, "an absolute URI"
	case "uri-reference":
		return func(s string) bool { return parseURI(s) != nil }, "a URI reference"
	case "uuid":
		return regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`).MatchString, "a UUID"
	default:
		return nil, ""
	}
}

// isDateTime tests for RFC 3339. Beside it, time.Parse takes a one-digit hour, a
// decimal comma and a zone of 24 hours or 60 minutes.
func isDateTime(s string) bool {
	s = strings.ToUpper(s)
	if _, err := time.Parse(time.RFC3339, s); err != nil || s[13] != ':' || s[19] == ',' {
		return false
	}
	zone := s[len(s)-len("07:00"):]
	return zone[4] == 'Z' || zone[:2] < "24" && zone[3:] < "60"
}

func isDuration() func(string) bool {
	pattern := regexp.MustCompile(`^P(\d+W|(\d+Y)?(\d+M)?(\d+D)?(T(\d+H)?(\d+M)?(\d+S)?)?)$`)
	return func(s string) bool { return pattern.MatchString(s) && s != "P" && !strings.HasSuffix(s, "T") }
}

func isHostname() func(string) bool {
	const label = `[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?`
	pattern := regexp.MustCompile(`^` + label + `(\.` + label + `)*\.?$`)
	return func(s string) bool { return len(strings.TrimSuffix(s, ".")) <= 253 && pattern.MatchString(s) }
}

// isEmail takes a bare ASCII address with a dotted domain, as clients do.
func isEmail(s string) bool {
	parsed, err := mail.ParseAddress(s)
	_, domain, _ := strings.Cut(s, "@")
	return err == nil && parsed.Address == s && isVisibleASCII(s) && strings.Contains(domain, ".") && domain[0] != '['
}

func address(s string) netip.Addr {
	addr, _ := netip.ParseAddr(s) // the zero Addr is of neither family
	return addr
}

// parseURI returns nil unless s is an RFC 3986 reference. url.Parse alone takes
// characters that must be escaped.
func parseURI(s string) *url.URL {
	if _, err := url.PathUnescape(s); err != nil || !isVisibleASCII(s) || strings.ContainsAny(s, "\"<>\\^`{|}") {
		return nil
	}
	u, err := url.Parse(s)
	if err != nil {
		return nil
	}
	return u
}

func isVisibleASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}
