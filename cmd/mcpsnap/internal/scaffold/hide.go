package scaffold

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/runvar"
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

var (
	// reference matches ${VAR} and ${VAR:-default}.
	reference = pattern(`\$\{[^}]*\}`)
	// indirect matches a variable with no more around it than a header's name, a scheme or a path.
	indirect = pattern(`^([\w-]+: ?)?(\w+ )?\$\{[^}]*\}(/[\w./-]*)?$`)
)

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// hidden holds the value that each new variable stands for.
type hidden map[string]string

// server returns s with a variable in place of all that may be a credential.
func (h hidden) server(s config.Server) config.Server {
	s.URL = h.url(s.Name, s.URL)
	s.Command = h.command(s.Name, s.Command)
	s.Env = slices.Clone(s.Env)
	for i, pair := range s.Env {
		if key, value, _ := strings.Cut(pair, "="); !isHarmless(key, value) {
			s.Env[i] = key + "=" + h.value(key, value)
		}
	}
	s.Header = s.Header.Clone()
	for _, key := range slices.Sorted(maps.Keys(s.Header)) {
		value := strings.Join(s.Header[key], ", ")
		if token, ok := strings.CutPrefix(value, "Bearer "); ok {
			s.Header.Set(key, "Bearer "+h.value(s.Name+"_token", token))
		} else {
			s.Header.Set(key, h.value(s.Name+"_"+key, value))
		}
	}
	return s
}

// isHarmless reports whether the value of a variable is a path or a small number.
// Any other may be a credential under a name that does not say so.
func isHarmless(name, value string) bool {
	const longestNumber = 5
	isNumber := len(value) <= longestNumber && strings.Trim(value, "0123456789") == ""
	return (isNumber || secret.IsPath(value)) && !secret.IsCredential(name, value) && secret.DetectInSetting(value) == nil
}

// value returns a variable to stand for a value, unless that hides nothing or
// is behind a variable already.
func (h hidden) value(name, value string) string {
	if !secret.CouldBe(value) || indirect().MatchString(value) && !secret.LooksGenerated(reference().ReplaceAllString(value, "")) {
		return value
	}
	name = variableName(name)
	for h[name] != "" && h[name] != value {
		name += "_2"
	}
	h[name] = value
	return "${" + name + "}"
}

// url hides the whole of an address that has a query, userinfo or a key in its path.
func (h hidden) url(name, address string) string {
	if u, err := url.Parse(runvar.Values{runvar.Port: "0"}.Fill(address)); err != nil || u.RawQuery != "" || u.User != nil || secret.LooksGenerated(u.Path) || secret.DetectInSetting(address) != nil {
		return h.value(name+"_url", address)
	}
	return address
}

func (h hidden) command(name string, argv []string) []string {
	words := slices.Clone(argv)
	for i, word := range argv {
		if i > 0 || strings.Contains(word, "=") { // a variable may stand before the program
			words[i] = h.word(name, secret.FlagOf(argv, i), word)
		}
	}
	return words
}

// word hides the credentials in one word of a command, which may be the value of a flag.
func (h hidden) word(name, flag, word string) string {
	key, value, paired := strings.Cut(word, "=")
	paired = paired && strings.Trim(value, "=") != "" && !strings.ContainsAny(key, ` :/{"`)
	switch {
	case secret.IsCredential(flag, word) || flag == "-H" || flag == "--header":
		return h.value(name+"_"+flag, word)
	case paired && (secret.IsCredential(key, value) || isBareKey(value)) && !strings.ContainsAny(value, "; "):
		return key + "=" + h.value(key, value)
	case paired && isURL(value):
		return key + "=" + h.url(key, value)
	case isURL(word):
		return h.url(name, word)
	case isBareKey(word):
		return h.value(name+"_key", word)
	}
	// A connection string, JSON or a line for a shell keeps all but its credentials.
	for _, m := range slices.Backward(secret.DetectInArgument(flag, word)) {
		word = word[:m.Start] + h.value(name+"_"+m.Kind, word[m.Start:m.End]) + word[m.End:]
	}
	for _, field := range strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(` "'`, r) }) {
		if u, err := url.Parse(field); err == nil && u.Host != "" && !strings.Contains(field, "${") && secret.LooksGenerated(u.Path) {
			word = strings.Replace(word, field, h.url(name, field), 1)
		}
	}
	return word
}

func isURL(word string) bool {
	scheme, _, found := strings.Cut(word, "://")
	return found && !strings.ContainsAny(scheme, `={"`) && !strings.Contains(word, " ")
}

// isBareKey tells a key from a path, a package, an image with a digest, or a sentence.
func isBareKey(word string) bool {
	return !strings.ContainsAny(word, `/\@ ;{`) && secret.LooksGenerated(word)
}

// variableName spells a name as shells accept it.
func variableName(name string) string {
	name = strings.ToUpper(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || isSeparator(r) }), "_"))
	if name == "" || unicode.IsDigit(rune(name[0])) {
		return "MCP_" + name
	}
	return name
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
