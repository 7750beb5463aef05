package secret

import (
	"net/http"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/contract"
)

func sample() *Set {
	return New(
		map[string]string{
			"KEY": "k3y/with&more", "ZONE": "west", "MODE": "production",
			"ODD": `pä"ss w\ord'<😀>`, "PIN": "hunter2", "PEM": "first line of a key\nsecond line of a key", "AUTH": "Bearer inner-t0ken",
			"DB": "postgres://admin:db-passw0rd@localhost/notes?sslmode=disable", "JSON": `{"api_key": "json-s3cret", "kind": "account"}`,
			"DEBUG": "true", "N": "1", "ACCOUNT": "20481024",
		},
		http.Header{"authorization": {"Bearer t0ken-value"}, "Cookie": {"a=crumbs-1; b=crumbs-2"}, "Content-Type": {"application/json"}, "X-Team": {"field notes"}},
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

		// Any escaping of the punctuation.
		`p\u00e4\"ss w\\ord'<\ud83d\ude00>`:             "${ODD}",
		`p\\u00E4\\\"ss w\\\\ord\\u0027\\u003c😀\\u003e`: "${ODD}",
		`p%c3%a4%22ss+w%5Cord'%3C%F0%9F%98%80%3E`:       "${ODD}",
		`p&#228;&quot;ss w\ord&#x27;&lt;😀&gt;`:          "${ODD}",
		"k3y%252Fwith%2526more and k3y/with&amp;more":   "${KEY} and ${KEY}",
		`a\nwest, a%20west, get_hunter2`:                `a\n${ZONE}, a%20${ZONE}, get_${PIN}`,
		`got "pä\"ss w…`:                                `got "${ODD}…`,
		"eDp0MGtlbi12YWx1ZTp5":                          "eDp<Authorization header>Tp5", // x:t0ken-value:y
		"YWRhOnBhIHNzd29yZA==":                          "<URL userinfo>==",
		// Pieces.
		"second line of a key":                "${PEM}",
		"inner-t0ken db-passw0rd json-s3cret": "${AUTH} ${DB} ${JSON}",
		// What healthy servers say for reasons of their own.
		"In production, an admin may disable the notes of an account, as application/json.": "In production, an admin may disable the notes of an account, as application/json.",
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

func FuzzText(f *testing.F) {
	f.Add("s3cret/\xff\\", "é…", `\`)
	f.Fuzz(func(t *testing.T, value, before, after string) {
		value = "Zq" + value + "7Zq7Zq"
		if got := New(map[string]string{"V": value}, nil, "").Text(before + " " + value + " " + after); strings.Count(got, "${V}") == 0 {
			t.Errorf("%q is not replaced in %q", value, got)
		}
	})
}

func TestNoSecrets(t *testing.T) {
	if s := New(nil, nil, "http://localhost/mcp"); s != nil || s.Text("text") != "text" {
		t.Errorf("got %+v", s)
	}
}
