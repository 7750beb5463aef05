package secret

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// A Match is a credential in a text, which is text[Start:End].
type Match struct {
	Start, End int
	// Kind is its form, such as "JWT", or else the name that it stands under.
	Kind string
}

// Detect returns the credentials that a server's text shows by itself, in order:
// a provider's token, a JWT, a private key, the password in a URL, and a value
// under a name that means a password or a token. As most text has none, it wants
// a value to look the part too. Its time is linear in the text.
func Detect(text string) []Match { return detector{text: text}.run() }

// DetectInSetting is [Detect] for a value that the user hands to a server, such
// as a connection string or a command line. There, a name is evidence enough.
func DetectInSetting(text string) []Match { return detector{text: text, setting: true}.run() }

// DetectInArgument is [DetectInSetting] for a word of a command, after a flag or "".
func DetectInArgument(flag, word string) []Match {
	if user, _, paired := strings.Cut(word, ":"); paired && isUserFlag(flag) && CouldBe(word[len(user)+1:]) {
		return []Match{{len(user) + 1, len(word), "password"}}
	}
	return DetectInSetting(word)
}

func isUserFlag(flag string) bool { return flag == "-u" || flag == "--user" }

type detector struct {
	text    string
	setting bool
	key     string // that the text stands under in JSON
}

// run looks at what follows each word, and goes on after each match.
func (d detector) run() (matches []Match) {
	previous := d.key
	for start := 0; start < len(d.text); {
		end := d.skip(start, isWordByte)
		if end == start {
			start++
			continue
		}
		if m := d.at(start, end); m.Kind == "JWT" && namesCursor(previous) && d.isValue(start) {
			end = m.End
		} else if m.End > m.Start {
			matches, end = append(matches, m), max(end, m.End)
		}
		previous, start = d.text[start:end], end
	}
	return matches
}

// isValue reports whether what starts at i is all of the text, or follows a name and its sign.
func (d detector) isValue(i int) bool {
	before := strings.TrimRight(d.text[:i], ` "'\`)
	return before == "" || strings.HasSuffix(before, ":") || strings.HasSuffix(before, "=")
}

func isWordByte(c byte) bool { return c == '_' || c == '-' || isAlphanumeric(rune(c)) }

// skip returns the first place from i on whose byte is not wanted.
func (d detector) skip(i int, wanted func(byte) bool) int {
	for i < len(d.text) && wanted(d.text[i]) {
		i++
	}
	return i
}

const furthest = 4 << 10

// until returns the first place from i on that has one of the bytes in stops. It
// looks no further than a credential is long, which keeps the whole search linear.
func (d detector) until(i int, stops string) int {
	window := d.text[i:min(len(d.text), i+furthest)]
	if n := strings.IndexAny(window, stops); n >= 0 {
		return i + n
	}
	return i + len(window)
}

// at returns the credential that the word text[start:end] is, or introduces.
func (d detector) at(start, end int) Match {
	word, rest := d.text[start:end], d.text[end:]
	if start > 0 && d.text[start-1] == '\\' && len(word) > 1 && strings.ContainsRune("nrt", rune(word[0])) {
		start, word = start+1, word[1:] // the letter of an escape
	}
	if len(word) >= shortestToken {
		if kind := providerOf(word); kind != "" {
			return Match{start, end, kind}
		}
	}
	switch {
	case strings.HasPrefix(word, "eyJ"):
		return d.jwt(start, end)
	case word == "-----BEGIN":
		return d.privateKey(start)
	case strings.HasPrefix(rest, "://"):
		return d.inURL(end + len("://"))
	case (word == "Bearer" || word == "Basic") && strings.HasPrefix(rest, " "):
		return d.value(end+1, word+" token", token, false)
	case start > 0 && d.text[start-1] == '<' && strings.HasPrefix(rest, ">"):
		return d.inElement(word, end+1)
	case d.setting && len(word) > 2 && strings.HasPrefix(word, "-p") && takesPasswordAsP(d.text[max(0, start-furthest):start]):
		return d.value(start+len("-p"), "password", password, true)
	case d.setting && word == "password" && strings.HasPrefix(rest, " ") && strings.HasPrefix(d.text, "machine "): // a .netrc
		return d.value(end+1, word, password, true)
	case d.setting && word[0] == '-' && strings.HasPrefix(rest, " "):
		return d.afterFlag(word, end+1)
	case d.setting && word[0] == '-' && strings.HasPrefix(rest, `",`): // in a JSON list of arguments
		return d.afterFlag(word, d.skip(end+len(`",`), func(c byte) bool { return c == ' ' }))
	}
	m := d.afterName(word, end)
	if m.End == 0 && d.setting && (start == 0 || strings.ContainsRune(" =:", rune(d.text[start-1])) || strings.Contains(d.text[end:d.until(end, " ")], "@tcp(")) {
		return d.inLogin(end)
	}
	return m
}

// jwt takes three parts in base64, or five if it is encrypted, with dots between.
func (d detector) jwt(start, end int) Match {
	const shortestHeader = 10
	parts, header := 1, end-start
	for ; parts < 5 && strings.HasPrefix(d.text[end:], ".") && end+1 < len(d.text) && isWordByte(d.text[end+1]); parts++ {
		end = d.skip(end+1, isWordByte)
	}
	if parts < 3 || header < shortestHeader {
		return Match{}
	}
	return Match{start, end, "JWT"}
}

func (d detector) privateKey(start int) Match {
	const dashes = "-----"
	labelEnd := d.until(start+len(dashes), "-\n")
	if !strings.Contains(d.text[start:labelEnd], "PRIVATE KEY") {
		return Match{}
	}
	// A key that was cut short has no last line.
	d.text = d.text[:min(len(d.text), start+longest)]
	end := d.skip(labelEnd, func(c byte) bool { return isWordByte(c) || strings.IndexByte("+/=\\ \t\r\n:,", c) >= 0 })
	if body, _, closed := strings.Cut(d.text[labelEnd:end], dashes+"END"); closed {
		end = labelEnd + len(body) + len(dashes)
		end = min(d.until(end, "-")+len(dashes), len(d.text))
	}
	if !LooksGenerated(d.text[labelEnd:end]) {
		return Match{}
	}
	return Match{start, end, "private key"}
}

// afterFlag finds the value of a flag such as --api-key in a command line.
func (d detector) afterFlag(flag string, i int) Match {
	if word := d.text[i:d.until(i, " ")]; isUserFlag(flag) && strings.Contains(word, ":") {
		return d.value(i+strings.IndexByte(word, ':')+1, "password", password, true)
	} else if strings.HasPrefix(strings.TrimPrefix(word, `"`), "-") || strings.HasPrefix(flag, "--no-") {
		return Match{}
	}
	if isPasswordFlag(strings.Fields(d.text[:i-len(flag)-1]), flag) {
		flag = "password"
	}
	return d.value(i, strings.TrimLeft(flag, "-"), meaningOf(flag), true)
}

// isPasswordFlag reports whether a one-letter flag takes a password, given the words before it.
func isPasswordFlag(before []string, flag string) bool {
	runs := func(program string) bool {
		return slices.ContainsFunc(before, func(word string) bool { return path.Base(word) == program })
	}
	return flag == "-p" && len(before) > 0 && path.Base(before[len(before)-1]) == "sshpass" || flag == "-a" && runs("redis-cli")
}

// takesPasswordAsP reports whether a command line, so far, is that of a
// program that takes -pPASSWORD.
func takesPasswordAsP(line string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '=' }), func(word string) bool { return has(" mysql mysqldump mysqladmin mariadb sshpass ", path.Base(word)) })
}

// inElement finds the value in <name>value</name>, given where it starts.
func (d detector) inElement(name string, i int) Match {
	m := meaningOf(name)
	if m == harmless {
		return Match{}
	}
	if end := d.until(i, "<\n"); strings.HasPrefix(d.text[end:], "</"+name) {
		return d.accept(Match{i, end, name}, m, true)
	}
	return Match{}
}

// afterName finds the value in name=value, name: value and "name": "value",
// also where the quotes are escaped.
func (d detector) afterName(name string, i int) Match {
	i = d.skip(i, func(c byte) bool { return c == '"' || c == '\'' || c == '\\' })
	sign := d.skip(i, func(c byte) bool { return c == ' ' })
	if sign == len(d.text) || d.text[sign] != '=' && d.text[sign] != ':' {
		return Match{}
	}
	start := d.skip(sign+1, func(c byte) bool { return c == ' ' })
	m := meaningOf(name)
	// A signed URL is a credential, where a commit's signature is none.
	inQuery := i > len(name) && strings.ContainsRune("?&", rune(d.text[i-len(name)-1]))
	isFunctionKey := func() bool { return d.setting && name == "code" && LooksGenerated(d.text[start:d.until(start, "& ")]) }
	if inQuery && (m == unsure || m == perhaps || isFunctionKey()) {
		m = token
	}
	// After "name: ", one word up to the end of the line is a value, and more are a sentence.
	endsLine := func() bool { return d.until(start, " ") >= d.until(start, "\r\n") }
	return d.value(start, strings.TrimLeft(name, "-"), m, inQuery || d.setting && m != harmless && (d.text[sign] == '=' || start > sign+1 && endsLine()))
}

// replace returns text with what standIn gives in place of each match.
func replace(text string, matches []Match, standIn func(Match) string) string {
	if matches == nil {
		return text
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	var out strings.Builder
	done := 0
	for _, m := range matches {
		if m.End > done {
			out.WriteString(text[done:max(done, m.Start)])
			out.WriteString(standIn(m))
			done = m.End
		}
	}
	out.WriteString(text[done:])
	return out.String()
}
