package runvar

import (
	"slices"
	"testing"
)

func TestFill(t *testing.T) {
	values := Values{Port: "41234", Tmp: "/t/${mcpsnap.port}"}
	for text, want := range map[string]string{
		"h:${mcpsnap.port}/${mcpsnap.port}": "h:41234/41234",
		"${mcpsnap.tmp}":                    "/t/${mcpsnap.port}",
		"$${mcpsnap.port} ${HOME} $${A} ${": "${mcpsnap.port} ${HOME} $${A} ${",
		"${A:-${mcpsnap.port}}":             "${A:-41234}",
	} {
		if got := values.Fill(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
	if got := In("${upstream.a}${mcpsnap.tmp}", "$${mcpsnap.port} ${HOME} ${upstream.a}"); !slices.Equal(got, []string{Tmp, "upstream.a"}) {
		t.Errorf("In gives %q", got)
	}
}

func TestNames(t *testing.T) {
	var names Names
	names.Add(Values{Port: "41234", Tmp: "/my tmp/run-1"})
	names.Add(Values{Tmp: `C:\T\run-2`})
	for data, want := range map[string]string{
		`"http://127.0.0.1:41234/a, on port 41234"`:        `"http://127.0.0.1:${mcpsnap.port}/a, on port ${mcpsnap.port}"`,
		`{"httpPort":41234,"size":41234,"report":"41234"}`: `{"httpPort":"${mcpsnap.port}","size":41234,"report":"41234"}`,
		`"41234 rows, localhost:412345, localhost:41235"`:  `"41234 rows, localhost:412345, localhost:41235"`,
		`"{\"port\": 41234}"`:                              `"{\"port\":\"${mcpsnap.port}\"}"`,
		`{"/my tmp/run-1/a":"file:///my%20tmp/run-1"}`:     `{"${mcpsnap.tmp}/a":"file://${mcpsnap.tmp}"}`,
		`["C:\\T\\run-2","[\"C:\\\\T\\\\run-2\"]"]`:        `["${mcpsnap.tmp}","[\"${mcpsnap.tmp}\"]"]`,
	} {
		if got := string(names.JSON([]byte(data))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
