package schema

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// The tests in e2e/tsclient compare the formats with a real client's.
func TestFormatsAreThoseOfClients(t *testing.T) {
	for _, c := range []struct{ format, accepted, refused string }{
		{"date", `["2024-02-29"]`, `["2023-02-29","2024-2-9"]`},
		{"time", `["23:59:60Z","15:59:60-08:00","10:00:00.5+01"]`, `["10:00:00","10:00:60Z","24:00:00Z","10:00:00+24:00"]`},
		{"date-time", `["2026-01-02 03:04:05Z","2026-01-02t03:04:05+0100",7]`, `["2026-01-02T03:04:05","2026-01-02",""]`},
		{"iso-date-time", `["2026-01-02T03:04:05"]`, `["2026-01-02"]`},
		{"duration", `["P1Y2D","PT1H2S","P2W"]`, `["P","P1DT","P1W2D","PT0.5S"]`},
		{"uri", `["a:b","http://[::1]:80/a?b#c","http://a:b"]`, `["http://a/b c","http://a/é","/a","a:","http://[1]/","a:%zz"]`},
		{"uri-reference", `["","../a#b"]`, `["a b","#a#b"]`},
		{"uri-template", `["/a/{b,c*}{?d:3}"]`, `["/{a","/{}"]`},
		{"url", `["https://example.com/é","ftp://192.0.2.1"]`, `["http://localhost","http://10.0.0.1","a:b"]`},
		{"email", `["a+b@example.com"]`, `["a@localhost","\"a b\"@example.com","a..b@example.com"]`},
		{"hostname", `["example.com.","a"]`, `["a_b","-a","` + strings.Repeat("a", 64) + `"]`},
		{"ipv4", `["192.0.2.1"]`, `["+1.2.3.4","01.2.3.4","::1"]`},
		{"ipv6", `["::ffff:192.0.2.1"]`, `["fe80::1%eth0","192.0.2.1"]`},
		{"uuid", `["urn:uuid:123E4567-e89b-12d3-a456-426614174000"]`, `["123e4567e89b12d3a456426614174000"]`},
		{"byte", `["","YQ=="]`, `["YQ","-_-_"]`},
		{"int32", `[2147483647,1.0,"a"]`, `[2147483648,0.5]`},
		{"int64", `[1e30]`, `[0.5]`},
		{"iri", `["no colon"]`, `[]`},
		{"semver", `["one"]`, `[]`},
	} {
		doc := New(jsonv.Of([]byte(`{"format":"` + c.format + `"}`)))
		for list, want := range map[string]bool{c.accepted: true, c.refused: false} {
			for _, value := range jsonv.Of([]byte(list)).Items() {
				if violations, err := doc.Validate(value); err != nil || (len(violations) == 0) != want {
					t.Errorf("%s %s: %v, %v; want accepted to be %t", c.format, value, violations, err, want)
				}
			}
		}
	}
}
