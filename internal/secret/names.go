package secret

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A meaning is what a name says of its value.
type meaning int

const (
	harmless meaning = iota
	perhaps          // a credential if the value looks generated, as for OPENAI_KEY
	token            // a credential that a machine made
	password         // a credential that a person may have chosen
)

// has reports whether a list of words, with a space around each, has the word.
func has(list, word string) bool { return strings.Contains(list, " "+word+" ") }

const (
	// notSecret words, before "token" or "key", make it a cursor, a count or a label.
	notSecret = " page paging pagination next prev previous continuation continue cursor sync delta resume resumption start end after before" +
		" scroll since marker max min num total input output per progress cancellation idempotency change version stop eos bos pad" +
		" base quote design public pub publishable sort partition primary foreign cache project issue space object row column "
	// secretKey words, before "key", leave no doubt.
	secretKey = " api access secret private account auth master license encryption signing client app application subscription" +
		" functions shared admin service role session consumer "
	// describing words, at the end of a name, make its value a fact about a credential.
	describing = " url uri endpoint host port file path dir sock name id ids type kind mode method scheme provider count length" +
		" size limit budget usage hash prefix ttl timeout expiry expires at enabled required helper command cmd header version user username "
)

// meaningOf reads the name of a variable, header, flag or key.
func meaningOf(name string) meaning {
	if !mayNameCredential(name) {
		return harmless
	}
	words := text.Words(name)
	for i, word := range slices.Backward(words) {
		m := meaningOfWord(word, words[:i])
		switch last := i == len(words)-1; {
		case last && has(describing, word):
			return harmless
		case m != harmless && (last || words[i+1] == "value"):
			return m
		case m != harmless:
			return perhaps // as in GITHUB_TOKEN_WORK
		}
	}
	return harmless
}

func meaningOfWord(word string, before []string) meaning {
	// A word may have been written together with the one before, as in PGPASSWORD.
	for _, end := range [...]string{"password", "passwd", "passphrase", "secret", "token", "key"} {
		if start, ok := strings.CutSuffix(word, end); ok && start != "" {
			word, before = end, append(slices.Clip(before), start)
			break
		}
	}
	previous := "-"
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	switch word {
	case "password", "passwd", "passphrase", "passcode", "pwd", "pass", "pw":
		return password
	case "secret", "credential", "credentials", "authorization", "bearer", "jwt", "pat", "cookie":
		return token
	case "auth", "sig", "signature":
		return perhaps
	case "token", "key":
		switch {
		case has(notSecret, previous):
		case word == "token" || has(secretKey, previous):
			return token
		default:
			return perhaps
		}
	}
	return harmless
}

// mayNameCredential spares most names the splitting into words.
func mayNameCredential(name string) bool {
	for i := 0; i+1 < len(name); i++ {
		const lower = 0x20
		switch pair := [2]byte{name[i] | lower, name[i+1] | lower}; string(pair[:]) {
		case "ke", "ss", "pw", "cr", "au", "be", "jw", "pa", "ki", "ig":
			return true
		}
	}
	return false
}

// NamedBy reports whether the name of a variable, header, flag or key says that
// its value is, or may well be, a credential.
func NamedBy(name string) bool { return meaningOf(name) != harmless }
