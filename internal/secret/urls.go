package secret

import "strings"

// inURL finds the password in the URL whose host starts at i, or the key in the
// path of a webhook. Its query is read as any other names and values are.
func (d detector) inURL(i int) Match {
	stops := " \t\r\n\"'<>`\\"
	scheme := d.text[max(0, i-furthest):i]
	if d.setting && !strings.ContainsAny(scheme, stops) {
		stops = " \t\r\n" // it is in no quotes, so these may be in its password
	}
	address := d.text[i:d.until(i, stops)]
	host, _, _ := strings.Cut(address, "/")
	isWeb := strings.HasSuffix(scheme, "http://") || strings.HasSuffix(scheme, "https://")
	if start, end := d.passwordIn(address, host, isWeb); start < end {
		return d.accept(Match{i + start, i + end, "password"}, password, true)
	}
	if name, _, ok := strings.Cut(host, "@"); ok && LooksGenerated(name) {
		return Match{i, i + len(name), "URL key"}
	}
	path, _, _ := strings.Cut(address[len(host):], "?")
	if isWebhook(host, path) || d.setting && endsInVersionAndKey(path) {
		return lastKey(path, i+len(host))
	}
	return Match{}
}

func isWebhook(host, path string) bool {
	return strings.Contains(host, "hooks.") || strings.Contains(host, "webhook") ||
		strings.Contains(path, "/webhook/") || strings.Contains(path, "/webhooks/") || strings.HasPrefix(host+path, "api.telegram.org/bot")
}

// endsInVersionAndKey reports whether a path is like /v3/KEY. An id would have
// the name of its collection before it.
func endsInVersionAndKey(path string) bool {
	segments := strings.Split(strings.Trim(path, "/"), "/")
	n := len(segments)
	return n >= 2 && strings.HasPrefix(segments[n-2], "v") && isVersion(segments[n-2]) && LooksGenerated(segments[n-1])
}

// isVersion reports whether a text is like v4 or 1.3.0, and no IP address.
func isVersion(text string) bool {
	number := strings.TrimLeft(text, "v^~")
	return number != "" && strings.Trim(number, "0123456789.") == "" && strings.Count(number, ".") < 3
}

// passwordIn returns where the password is in a URL without its scheme.
func (d detector) passwordIn(address, host string, isWeb bool) (start, end int) {
	user, afterColon, _ := strings.Cut(host, ":")
	if !strings.HasPrefix(address[len(user):], ":") {
		return 0, 0
	}
	first := len(user) + strings.IndexByte(address[len(user):], '@') // the user may be an email address
	if first <= len(user) || strings.ContainsAny(user, "[?;") {
		return 0, 0
	}
	// Digits after the colon are a port, unless they start a password with a slash
	// in it. Only a web address is likely to have an @ in its path.
	port, _, _ := strings.Cut(afterColon, ";")
	if strings.Trim(port, "0123456789") == "" && (!d.setting || isWeb || strings.ContainsAny(address[:first], "?;")) {
		return 0, 0
	}
	// People leave a slash or an @ in a password as it is. In a setting, that is
	// likelier than an @ in the path.
	stop := "/"
	if d.setting {
		stop = "?"
	}
	toHost, _, _ := strings.Cut(address[first:], stop)
	return len(user) + 1, first + strings.LastIndexByte(toHost, '@')
}

// lastKey returns the last segment of a path that looks generated.
func lastKey(path string, offset int) (m Match) {
	for segment := range strings.SplitSeq(path, "/") {
		if LooksGenerated(segment) {
			m = Match{offset, offset + len(segment), "URL key"}
		}
		offset += len(segment) + 1
	}
	return m
}

// inLogin finds the password in user:password@tcp(host), or in Oracle's
// user/password@host, given the end of the user's name.
func (d detector) inLogin(i int) Match {
	login := d.text[i:d.until(i, " \t\r\n")]
	at := strings.LastIndexByte(login, '@')
	switch {
	case at < 2 || strings.Contains(login[:at], "://") || strings.HasPrefix(login[at:], "@sha256:"):
	case isVersion(login[at+1:]) || strings.HasSuffix(d.text[:i], "mailto"): // as in npm:left-pad@1.3.0
	case login[0] == ':' && !strings.Contains(d.text[:i], "jdbc") && !strings.HasPrefix(login, ":@"),
		login[0] == '/' && (strings.Contains(d.text[:i], "oracle") || strings.Contains(login[at:], ":")):
		return d.accept(Match{i + 1, i + at, "password"}, password, true)
	}
	return Match{}
}
