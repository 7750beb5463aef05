package secret

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A label is the stand-in of a value, in parts.
type label struct{ open, name, close string }

func (l label) String() string { return l.open + l.name + l.close }

func (l label) with(word string) label { return label{l.open, l.name + " " + word, l.close} }

type builder struct {
	*Set
	values map[string]string // by stand-in
}

// addWhole hides a value whatever it is, and the pieces that a server may echo alone.
func (b builder) addWhole(l label, name, value string, where scope) {
	value = strings.TrimSpace(value)
	b.add(l, value, where, false)
	b.addCredentials(l, name, value)
	b.addLines(l, value, inResults, false)
	if u, err := url.Parse(value); err == nil && u.Host != "" {
		b.add(l.with("query"), u.RawQuery, inResults, false)
		b.addPath(l.with("path"), u)
		if u.User, u.RawQuery, u.Fragment = nil, "", ""; len(u.Path) > 1 {
			b.add(l.with("address"), u.String(), inResults, false) // as our own errors show it
		}
	}
}

// addSetting hides the credentials in a value that was written for this server.
// If it is a URL, its path may hold a key, as that of the server's own URL may.
func (b builder) addSetting(l label, name, value string) {
	b.addCredentials(l, name, value)
	if u, err := url.Parse(value); err == nil && u.Host != "" {
		b.addPath(l.with("path"), u)
	}
}

// addCredentials hides a value if it is a credential, and any that are inside it.
func (b builder) addCredentials(l label, name, value string) {
	value = strings.TrimSpace(value)
	matches, whole := DetectInArgument(name, value), IsCredential(name, value)
	if whole {
		b.addCredential(l, value)
	}
	// A value without its scheme is the same credential.
	addPiece := func(kind, piece string) {
		if has(stock, piece) {
			return
		}
		if strings.HasSuffix(value, " "+piece) && b.values[l.String()] == value || piece == value {
			b.addSpelling(l, piece, scopeOfCredential(piece), !isWeak(piece))
		} else {
			b.addCredential(l.with(kind), piece)
		}
	}
	for _, m := range matches {
		addPiece(m.Kind, value[m.Start:m.End])
		b.addLines(l, value[m.Start:m.End], everywhere, true)
		b.addBasic(l, value[:m.Start], value[m.Start:m.End])
	}
	if object := jsonv.Of([]byte(value)); object.Kind() == jsonv.Object {
		object.Walk(func(keys []string, v *jsonv.Value) {
			if v.Kind() == jsonv.String {
				b.addCredentials(l.with(keys[len(keys)-1]), keys[len(keys)-1], v.Text())
			}
		})
	} else if whole {
		piecesOf(value, addPiece)
		b.addLines(l, value, everywhere, true)
	}
}

// piecesOf visits the parts of a credential: the word after its scheme, the
// password after a user, and each cookie or parameter.
func piecesOf(value string, visit func(kind, piece string)) {
	if words := strings.Fields(value); len(words) == 2 && isPlain(words[0]) {
		visit("token", words[1])
	} else if _, password, ok := strings.Cut(value, ":"); ok && len(words) == 1 && !strings.HasPrefix(password, "/") {
		visit("password", password)
	}
	for _, pair := range strings.FieldsFunc(value, func(c rune) bool { return c == ';' || c == ',' }) {
		if key, content, _ := strings.Cut(strings.TrimSpace(pair), "="); strings.Trim(content, "=") != "" && len(key) < 40 {
			visit(key, strings.Trim(content, `"`))
		}
	}
}

// addLines hides each line of a value that has several, such as a private key.
func (b builder) addLines(l label, value string, where scope, credential bool) {
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) > distinctive && line != value && !strings.HasPrefix(line, "-----") {
			b.add(l.with("line"), line, where, credential)
		}
	}
}

// addBasic hides what is encoded in Basic credentials, given the text before them.
func (b builder) addBasic(l label, before, encoded string) {
	request := http.Request{Header: http.Header{"Authorization": {"Basic " + encoded}}}
	if user, password, ok := request.BasicAuth(); ok && strings.HasSuffix(strings.ToLower(before), "basic ") {
		b.addUserinfo(l, url.UserPassword(user, password))
	}
}

func (b builder) addURL(address string) {
	u, err := url.Parse(address)
	if err != nil {
		b.addCredential(label{"<", "URL", ">"}, address)
		return
	}
	query, pairs := label{"<", "URL query", ">"}, strings.Split(u.RawQuery, "&")
	b.add(query, u.RawQuery, scopeOf(u.RawQuery), false)
	for _, pair := range pairs {
		key, value, paired := strings.Cut(pair, "=")
		if !paired {
			key, value = "key", pair
		}
		where, credential := scopeOf(value), IsCredential(key, value) && !isWeak(value)
		if credential {
			where = everywhere
		}
		if len(pairs) == 1 {
			b.addSpelling(query, value, where, credential)
		} else {
			b.add(query.with(key), value, where, credential)
		}
	}
	b.addUserinfo(label{"<", "URL", ">"}, u.User)
	b.addPath(label{"<", "URL path", ">"}, u)
}

func (b builder) addUserinfo(l label, user *url.Userinfo) {
	if password, _ := user.Password(); user != nil {
		b.addCredential(l.with("userinfo"), user.Username()+":"+password)
		b.addCredential(l.with("password"), password)
		b.add(l.with("user"), user.Username(), scopeOf(user.Username()), password == "" && !isWeak(user.Username()))
	}
}

// addPath hides the segments that may be keys. They may as well be ids, so a
// result that shows one is not reported.
func (b builder) addPath(l label, u *url.URL) {
	for segment := range strings.SplitSeq(u.Path, "/") {
		if LooksGenerated(segment) {
			b.add(l, segment, everywhere, false)
		}
	}
}

// isWeak reports whether a credential is one word, such as "swordfish" or
// "placeholder", which a healthy server may say for reasons of its own.
func isWeak(value string) bool { return isPlain(value) && !strings.ContainsAny(value, "-_ .,") }

func scopeOfCredential(value string) scope {
	if isWeak(value) {
		return inResults
	}
	return everywhere
}

func (b builder) addCredential(l label, value string) {
	if !has(stock, value) {
		b.add(l, value, scopeOfCredential(value), !isWeak(value))
	}
}

// add hides a value under the given label, with a number if another value has it.
func (b builder) add(l label, value string, where scope, credential bool) {
	if !CouldBe(value) {
		return
	}
	free := l
	for n := 2; b.values[free.String()] != "" && b.values[free.String()] != value; n++ {
		free = l.with(fmt.Sprint(n))
	}
	if !slices.ContainsFunc(b.secrets, func(known secret) bool { return known.text == value }) {
		b.values[free.String()] = value
	}
	b.addSpelling(free, value, where, credential)
}

// addSpelling hides a value, its base64 forms, and what it is without a URL's
// escapes. A value that is there already keeps its stand-in.
func (b builder) addSpelling(l label, value string, where scope, credential bool) {
	if !CouldBe(value) {
		return
	}
	texts := append(base64Forms(value), value)
	if decoded, err := url.QueryUnescape(value); err == nil && strings.Contains(value, "%") && CouldBe(decoded) {
		texts = append(texts, decoded)
	}
	for _, text := range texts {
		i := slices.IndexFunc(b.secrets, func(known secret) bool { return known.text == text })
		if i < 0 {
			i, b.secrets = len(b.secrets), append(b.secrets, newSecret(text, l.String()))
		}
		known := &b.secrets[i]
		known.scope, known.credential = max(known.scope, where), known.credential || credential
	}
}
