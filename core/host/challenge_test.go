package host_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/mcpsnap/mcpsnap/core/host"
)

func TestChallengeHeader(t *testing.T) {
	tests := []struct {
		challenge host.Challenge
		verdict   host.Verdict
		want      string
	}{
		{host.Challenge{}, 0, `Bearer realm="mcp"`},
		{host.Challenge{}, host.Invalid, `Bearer error="invalid_token"`},
		{host.Challenge{ResourceMetadata: "https://example.com/m"}, 0, `Bearer resource_metadata="https://example.com/m"`},
		{
			host.Challenge{Realm: "notes", Scopes: []string{"read", "write"}, ResourceMetadata: "https://example.com/m"},
			host.Forbidden,
			`Bearer realm="notes", error="insufficient_scope", scope="read write", resource_metadata="https://example.com/m"`,
		},
		{host.Challenge{Realm: `a", error="b\`}, 0, `Bearer realm="a\", error=\"b\\"`},
		{host.Challenge{ResourceMetadata: "/é\r\n\x00\x7f%20"}, 0, `Bearer resource_metadata="/%C3%A9%0D%0A%00%7F%20"`},
	}
	for _, test := range tests {
		if got := test.challenge.Header(test.verdict); got != test.want {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

// The SDK's client must read back the parameters that went in, and no others.
func FuzzChallengeHeader(f *testing.F) {
	for _, seed := range []string{"plain", `"`, `\`, `\"`, `", scope="admin`, "a\r\nb", ", Basic x", "\xff"} {
		f.Add(seed)
	}
	unprintable := func(r rune) bool { return r < ' ' || r > '~' }
	f.Fuzz(func(t *testing.T, value string) {
		value = "x" + value
		header := host.Challenge{Realm: value, ResourceMetadata: value}.Header(host.Invalid)
		parsed, err := oauthex.ParseWWWAuthenticate([]string{header})
		if err != nil || len(parsed) != 1 || strings.ContainsFunc(header, unprintable) {
			t.Fatalf("%q reads back as %v, %v", header, parsed, err)
		}
		if strings.ContainsFunc(value, unprintable) {
			value = parsed[0].Params["realm"]
		}
		want := map[string]string{"realm": value, "error": "invalid_token", "resource_metadata": value}
		if !maps.Equal(parsed[0].Params, want) {
			t.Errorf("%q reads back as %q", header, parsed[0].Params)
		}
	})
}
