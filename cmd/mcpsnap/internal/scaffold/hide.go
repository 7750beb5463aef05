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
	"github.com/mcpsnap/mcpsnap/internal/secret"
)

var (
	// reference matches ${VAR} and ${VAR:-default}.
	reference = pattern(`\$\{[^}]*\}`)
	// indirect matches a variable with no more around it than a header's name, a scheme or a path.
	indirect = pattern(`^([\w-]+: ?)?(\w+ )?\$\{[^}]*\}(/[\w./-]*)?$`)
	// harmless matches a path or a small number.
	harmless = pattern(`^(\.{0,2}/[\w.-]*(/.*)?|[A-Za-z]:[\\/].*|\d{1,5})$`)
	// longWord matches a run that may be a generated key.
	longWord = pattern(`[\w-]{24,}`)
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
		if key, value, _ := strings.Cut(pair, "="); secret.NamedBy(key) || !harmless().MatchString(value) || looksGenerated(value) {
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

// value returns a variable to stand for a value, unless that hides nothing or
// is behind a variable already.
func (h hidden) value(name, value string) string {
	if !secret.CouldBe(value) || indirect().MatchString(value) && !looksGenerated(value) {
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
	if u, err := url.Parse(address); err != nil || u.RawQuery != "" || u.User != nil || looksGenerated(u.Path) {
		return h.value(name+"_url", address)
	}
	return address
}

func (h hidden) command(name string, argv []string) []string {
	words := slices.Clone(argv)
	for i, word := range argv {
		switch key, value, paired := strings.Cut(word, "="); {
		case i > 0 && takesSecret(argv[i-1]) && !strings.HasPrefix(word, "-"):
			words[i] = h.value(name+"_"+argv[i-1], word)
		case strings.Contains(key, "://"):
			words[i] = h.url(name, word)
		case paired && strings.Contains(value, "://") && !secret.NamedBy(key):
			words[i] = key + "=" + h.url(key, value)
		case paired && strings.Trim(value, "=") != "" && (secret.NamedBy(key) || isBareKey(value)):
			words[i] = key + "=" + h.value(key, value)
		case i > 0 && isBareKey(word):
			words[i] = h.value(name+"_key", word)
		}
	}
	return words
}

// takesSecret reports whether a word is a flag whose value is a credential.
func takesSecret(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--no-") && !strings.Contains(word, "=") &&
		(secret.NamedBy(word) || word == "-H")
}

// isBareKey tells a key from a path, a package or an image with a digest.
func isBareKey(word string) bool { return !strings.ContainsAny(word, `/\@`) && looksGenerated(word) }

// looksGenerated reports whether text has a long run of letters and digits.
func looksGenerated(text string) bool {
	return slices.ContainsFunc(longWord().FindAllString(text, -1), func(run string) bool {
		return strings.ContainsFunc(run, unicode.IsDigit) && strings.ContainsFunc(run, unicode.IsLetter)
	})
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
