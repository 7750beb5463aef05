package validator

import (
	"net/netip"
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
		return isEmail(), "an email address"
	case "hostname":
		return isHostname(), "a host name"
	case "ipv4":
		return func(s string) bool { return address(s).Is4() }, "an IPv4 address"
	case "ipv6":
		return func(s string) bool { return address(s).Is6() && address(s).Zone() == "" }, "an IPv6 address"
	case "uri":
		return isURI(true), "an absolute URI"
	case "uri-reference":
		return isURI(false), "a URI reference"
	case "uuid":
		return regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`).MatchString, "a UUID"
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

// label is a part of a host name.
const label = `[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?`

func isHostname() func(string) bool {
	pattern := regexp.MustCompile(`^` + label + `(\.` + label + `)*\.?$`)
	return func(s string) bool { return len(strings.TrimSuffix(s, ".")) <= 253 && pattern.MatchString(s) }
}

// isEmail takes a bare ASCII address with a dotted domain, as clients do.
func isEmail() func(string) bool {
	const atom = "[\\w!#$%&'*+/=?^`{|}~-]+"
	return regexp.MustCompile(`^` + atom + `(\.` + atom + `)*@` + label + `(\.` + label + `)+$`).MatchString
}

func address(s string) netip.Addr {
	addr, _ := netip.ParseAddr(s) // the zero Addr is of neither family
	return addr
}

// isURI returns a test for the syntax of RFC 3986, which url.Parse does not hold to.
func isURI(absolute bool) func(string) bool {
	const (
		char      = `([\w.~!$&'()*+,;=:@/-]|%[0-9a-fA-F]{2})`
		bracketed = `//\[([0-9a-fA-F:.]+)\](:\d*)?(/` + char + `*)?`
		tail      = `(` + char + `|\?)*`
	)
	scheme, path := `([a-zA-Z][a-zA-Z0-9+.-]*:)`, char+`+`
	if !absolute {
		scheme, path = scheme+`?`, char+`*`
	}
	pattern := regexp.MustCompile(`^` + scheme + `(` + bracketed + `|` + path + `)(\?` + tail + `)?(#` + tail + `)?$`)
	return func(s string) bool {
		_, rest, hasBracket := strings.Cut(s, "[")
		host, _, _ := strings.Cut(rest, "]")
		return pattern.MatchString(s) && (!hasBracket || address(host).Is6())
	}
}
