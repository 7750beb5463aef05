package secret

import (
	"net/http"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
)

func sample() *Set {
	return New(
		map[string]string{"KEY": "k3y/with&more", "ZONE": "west", "DEBUG": "true", "N": "1", "ACCOUNT": "20481024"},
		http.Header{"authorization": {"Bearer t0ken-value"}, "Cookie": {"a=crumbs-1; b=crumbs-2"}},
		"http://ada:pa%20ssword@localhost/mcp?sig=abc%2Bdefgh",
	)
}

func TestText(t *testing.T) {
	s := sample()
	for in, want := range map[string]string{
		"got Bearer t0ken-value.":      "got <Authorization header>.",
		"xt0ken-valuex":                "x<Authorization header>x",
		`value "t0ken-v…`:              `value "<Authorization header>…`,
		"t0ken-v is only a prefix":     "t0ken-v is only a prefix",
		"crumbs-2":                     "<Cookie header>",
		"k3y%2Fwith%26more":            "${KEY}",
		`{"k":"k3y/with\u0026more"}`:   `{"k":"${KEY}"}`,
		"azN5L3dpdGgmbW9yZQ==":         "${KEY}==",
		"west, not western or my_west": "${ZONE}, not western or my_west",
		"true in 1 case":               "true in 1 case",
		"/mcp?sig=abc%2Bdefgh":         "/mcp?<URL query>",
		"abc+defgh and pa ssword":      "<URL query> and <URL userinfo>",
	} {
		if got := s.Text(in); got != want || s.Text(got) != want {
			t.Errorf("%q: got %q, then %q; want %q", in, got, s.Text(got), want)
		}
	}
}

func TestSnapshot(t *testing.T) {
	got := sample().Snapshot(&contract.Snapshot{Calls: []contract.Call{{
		Answer: contract.Answer{Result: []byte(`{"t0ken-\u0076alue":[20481024,204810240,true]}`)},
	}}})
	if got, want := string(got.Calls[0].Result), `{"<Authorization header>":["${ACCOUNT}",204810240,true]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNoSecrets(t *testing.T) {
	if s := New(nil, nil, "http://localhost/mcp"); s != nil || s.Text("text") != "text" {
		t.Errorf("got %+v", s)
	}
}
