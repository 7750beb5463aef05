package validator

import (
	"strings"
	"time"

	"github.com/mcpsnap/mcpsnap/internal/formats"
)

// format returns the test for a named format, and what it asks for in words. The
// test is nil for a format that is only an annotation.
//
// A value must pass in clients. Where they take more than the format's RFC does, it
// must also be what a tool's own parser expects.
func format(name string) (valid func(string) bool, want string) {
	strict := func(string) bool { return true }
	switch name {
	case "date-time":
		strict, want = isRFC3339, "a date and time such as 2006-01-02T15:04:05Z"
	case "date":
		want = "a date such as 2006-01-02"
	case "time":
		strict, want = func(s string) bool { return isRFC3339("2000-01-01T" + s) }, "a time with a zone, such as 15:04:05Z"
	case "duration":
		want = "a duration such as P1DT12H"
	case "email":
		want = "an email address"
	case "hostname":
		want = "a host name"
	case "ipv4":
		want = "an IPv4 address"
	case "ipv6":
		want = "an IPv6 address"
	case "uri":
		want = "an absolute URI"
	case "uri-reference":
		strict, want = func(s string) bool { return !strings.Contains(s, `"`) }, "a URI reference"
	case "uuid":
		strict, want = func(s string) bool { return !strings.Contains(s, ":") }, "a UUID" // not a URN
	default:
		return nil, ""
	}
	passesInClients := formats.ByName()[name]
	return func(s string) bool { return strict(s) && passesInClients(s) }, want
}

func isRFC3339(s string) bool {
	_, err := time.Parse(time.RFC3339, strings.ToUpper(s))
	return err == nil
}
