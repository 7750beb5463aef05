package schema

import (
	"encoding/json"
	"errors"
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// JavaScript clients assert formats with ajv-formats, which departs from the
// RFCs and from the validation library in both directions: it takes a space for
// the T of a date-time, and refuses a space in a URI. The formats here give its
// verdicts. Those left out are the library's own.

var errFormat = errors.New("clients check formats")

func registerFormats(c *jsonschema.Compiler) {
	for _, format := range clientFormats() {
		c.RegisterFormat(format)
	}
}

var clientFormats = sync.OnceValue(func() []*jsonschema.Format {
	const (
		label    = `[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?`
		atom     = "[\\w!#$%&'*+/=?^`{|}~-]+"
		variable = `(?:\w|` + escaped + `)+(?::[1-9]\d{0,3}|\*)?`
		literal  = "[^\\x00-\\x20\"'<>%\\\\^`{|}]"
	)
	isDuration := matcher(`P(?:\d+W|(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?:\d+H)?(?:\d+M)?(?:\d+S)?)?)`)
	isHost, isBase64 := matcher(label+`(?:\.`+label+`)*\.?`), matcher(`[a-zA-Z0-9+/]*={0,2}`)
	unchecked := func(string) bool { return true }
	return []*jsonschema.Format{
		format("time", func(s string) bool { return isTime(s, true) }),
		format("iso-time", func(s string) bool { return isTime(s, false) }),
		format("date-time", func(s string) bool { return isDateTime(s, true) }),
		format("iso-date-time", func(s string) bool { return isDateTime(s, false) }),
		format("duration", func(s string) bool { return isDuration(s) && s != "P" && !strings.HasSuffix(s, "T") }),
		format("uri", uriMatcher(scheme, pathChar, "+")),
		format("uri-reference", uriMatcher(`(?:`+scheme+`)?`, `(?:"|`+pathChar+`)`, "*")),
		format("uri-template", matcher(`(?:`+literal+`|`+escaped+`|\{[+#./;?&=,!@|]?`+variable+`(?:,`+variable+`)*\})*`)),
		format("url", isPublicURL),
		format("email", matcher(atom+`(?:\.`+atom+`)*@`+label+`(?:\.`+label+`)+`)),
		format("hostname", func(s string) bool {
			tooLong := func(label string) bool { return len(label) > 63 }
			return len(strings.TrimSuffix(s, ".")) <= 253 && isHost(s) && !slices.ContainsFunc(strings.Split(s, "."), tooLong)
		}),
		format("ipv4", func(s string) bool { return address(s).Is4() }),
		format("ipv6", isIPv6),
		format("uuid", matcher(`(?i)(?:urn:uuid:)?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)),
		format("json-pointer-uri-fragment", matcher(`#(?:/(?:[\w.!$&'()*+,;:=@/-]|~[01]|`+escaped+`)*)?`)),
		format("byte", func(s string) bool { // one good line is enough
			return slices.ContainsFunc(strings.Split(strings.ReplaceAll(s, "\r", "\n"), "\n"), func(line string) bool {
				return len(line)%4 == 0 && isBase64(line)
			})
		}),
		format("int32", func(n json.Number) bool { return isWholeIn(n, math.MinInt32, math.MaxInt32) }),
		format("int64", func(n json.Number) bool { return isWholeIn(n, -math.MaxFloat64, math.MaxFloat64) }),
		format("iri", unchecked), format("iri-reference", unchecked), format("period", unchecked), format("semver", unchecked),
	}
})

// format returns a format that judges the values of one JSON type.
func format[T string | json.Number](name string, accepts func(T) bool) *jsonschema.Format {
	return &jsonschema.Format{Name: name, Validate: func(v any) error {
		if value, ok := v.(T); ok && !accepts(value) {
			return errFormat
		}
		return nil
	}}
}

// whole returns a pattern for a whole string, compiled on first use.
func whole(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) })
}

func matcher(pattern string) func(string) bool {
	re := whole(pattern)
	return func(s string) bool { return re().MatchString(s) }
}

func isWholeIn(n json.Number, least, most float64) bool {
	f, _ := n.Float64()
	return f == math.Trunc(f) && least <= f && f <= most
}

var timeOfDay = whole(`(\d\d):(\d\d):(\d\d)(?:\.\d+)?([zZ]|([+-])(\d\d)(?::?(\d\d))?)?`)

func isTime(s string, needsZone bool) bool {
	m := timeOfDay().FindStringSubmatch(s)
	if m == nil || needsZone && m[4] == "" {
		return false
	}
	number := func(group int) int { n, _ := strconv.Atoi(m[group]); return n }
	hour, minute, second, zoneHour, zoneMinute := number(1), number(2), number(3), number(6), number(7)
	if zoneHour > 23 || zoneMinute > 59 {
		return false
	}
	if hour <= 23 && minute <= 59 && second <= 59 {
		return true
	}
	offset := zoneHour*60 + zoneMinute
	if m[5] == "-" {
		offset = -offset
	}
	const day = 24 * 60
	utc := hour*60 + minute - offset
	return second <= 60 && (utc == day-1 || utc == -1) // a leap second ends a day of UTC
}

func isDateTime(s string, needsZone bool) bool {
	const n = len(time.DateOnly)
	if len(s) <= n || !strings.ContainsAny(s[n:n+1], "Tt \t\n\v\f\r") {
		return false
	}
	_, err := time.Parse(time.DateOnly, s[:n])
	return err == nil && isTime(s[n+1:], needsZone)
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
