// Package formats judges strings by the "format" keyword as JavaScript clients do.
//
// Those assert formats with ajv-formats, which departs from the RFCs in both
// directions: it takes a space for the T of a date-time, and refuses an email
// address without a dot in its domain. The tests in e2e/tsclient compare the two.
package formats

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// ByName returns the test for each format. No caller may change the map.
func ByName() map[string]func(string) bool { return tests() }

var tests = sync.OnceValue(func() map[string]func(string) bool {
	const (
		label    = `[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?`
		atom     = "[\\w!#$%&'*+/=?^`{|}~-]+"
		variable = `(?:\w|` + escaped + `)+(?::[1-9]\d{0,3}|\*)?`
		literal  = "[^\\x00-\\x20\"'<>%\\\\^`{|}]"
	)
	isDuration := matcher(`P(?:\d+W|(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?:\d+H)?(?:\d+M)?(?:\d+S)?)?)`)
	isHost, isBase64 := matcher(label+`(?:\.`+label+`)*\.?`), matcher(`[a-zA-Z0-9+/]*={0,2}`)
	return map[string]func(string) bool{
		"date":          isDate,
		"time":          func(s string) bool { return isTime(s, true) },
		"iso-time":      func(s string) bool { return isTime(s, false) },
		"date-time":     func(s string) bool { return isDateTime(s, true) },
		"iso-date-time": func(s string) bool { return isDateTime(s, false) },
		"duration":      func(s string) bool { return isDuration(s) && s != "P" && !strings.HasSuffix(s, "T") },
		"uri":           uriMatcher(scheme, pathChar, "+"),
		"uri-reference": uriMatcher(`(?:`+scheme+`)?`, `(?:"|`+pathChar+`)`, "*"),
		"uri-template":  matcher(`(?:` + literal + `|` + escaped + `|\{[+#./;?&=,!@|]?` + variable + `(?:,` + variable + `)*\})*`),
		"url":           isPublicURL,
		"email":         matcher(atom + `(?:\.` + atom + `)*@` + label + `(?:\.` + label + `)+`),
		"hostname": func(s string) bool {
			tooLong := func(label string) bool { return len(label) > 63 }
			return len(strings.TrimSuffix(s, ".")) <= 253 && isHost(s) && !slices.ContainsFunc(strings.Split(s, "."), tooLong)
		},
		"ipv4":                      func(s string) bool { return address(s).Is4() },
		"ipv6":                      isIPv6,
		"uuid":                      matcher(`(?i)(?:urn:uuid:)?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`),
		"json-pointer-uri-fragment": matcher(`#(?:/(?:[\w.!$&'()*+,;:=@/-]|~[01]|` + escaped + `)*)?`),
		"byte": func(s string) bool { // one good line is enough
			return slices.ContainsFunc(strings.Split(strings.ReplaceAll(s, "\r", "\n"), "\n"), func(line string) bool {
				return len(line)%4 == 0 && isBase64(line)
			})
		},
	}
})

// whole returns a pattern for a whole string, compiled on first use.
func whole(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) })
}

func matcher(pattern string) func(string) bool {
	re := whole(pattern)
	return func(s string) bool { return re().MatchString(s) }
}

// address returns the zero Addr for what is no IP address.
func address(s string) netip.Addr {
	addr, _ := netip.ParseAddr(s)
	return addr
}

func isIPv6(s string) bool { return address(s).Is6() && address(s).Zone() == "" }

// Pieces of RFC 3986. The slash counts as a character of a path.
const (
	scheme   = `[a-zA-Z][a-zA-Z0-9+.-]*:`
	escaped  = `%[0-9a-fA-F]{2}`
	plain    = `[\w.~!$&'()*+,;=:-]`
	pathChar = `(?:` + plain + `|[@/]|` + escaped + `)`
)

// uriMatcher checks the characters of a URI. Of its authority, only a host in
// brackets has to be well formed.
func uriMatcher(start, char, repeat string) func(string) bool {
	bracketed := `//?(?:(?:` + plain + `|` + escaped + `)*@)?\[(?:[vV][0-9a-fA-F]+\.` + plain + `+|([0-9a-fA-F:.]+))\](?::\d*)?(?:/` + char + `*)?`
	tail := `(?:` + char + `|\?)*`
	re := whole(start + `(?:` + char + repeat + `|` + bracketed + `)(?:\?` + tail + `)?(?:#` + tail + `)?`)
	return func(s string) bool {
		m := re().FindStringSubmatch(s)
		return m != nil && (m[1] == "" || isIPv6(m[1]))
	}
}

const (
	domainLetter = `a-zA-Z\x{a1}-\x{ffff}`
	domainLabel  = `[0-9` + domainLetter + `]+(?:-[0-9` + domainLetter + `]+)*`
)

var webURL = whole(`(?i:https?|ftp)://(?:\S+@)?(?:([\d.]+)|(?:` + domainLabel + `\.)+[` + domainLetter + `]{2,})(?::\d{2,5})?(?:/\S*)?`)

// isPublicURL takes a web address whose host is a full domain name or a public
// IPv4 address.
func isPublicURL(s string) bool {
	m := webURL().FindStringSubmatch(s)
	if m == nil || m[1] == "" {
		return m != nil
	}
	parts := strings.Split(m[1], ".")
	for i := 1; i < len(parts)-1; i++ {
		if len(parts[i]) == 2 { // the inner parts may be padded to two digits
			parts[i] = strings.TrimPrefix(parts[i], "0")
		}
	}
	host := address(strings.Join(parts, "."))
	if !host.IsGlobalUnicast() || host.IsPrivate() {
		return false
	}
	octets := host.As4()
	return 1 <= octets[0] && octets[0] <= 223 && 1 <= octets[3] && octets[3] <= 254
}
