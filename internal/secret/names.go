package secret

import (
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/text"
)

// A meaning is what a name says of its value.
type meaning int

const (
	harmless    meaning = iota
	unsure              // a credential unless the value is a label, as for OPENAI_KEY and AUTH_REGION
	perhaps             // a credential unless the value is plain words, as for NEO4J_AUTH
	token               // a credential that a machine made
	abbreviated         // a password in a setting; elsewhere "pass" and "pwd" have other senses
	password            // a credential that a person may have chosen
)

// has reports whether a list of words, with a space around each, has the word.
func has(list, word string) bool { return strings.Contains(list, " "+word+" ") }

const (
	// paging words, before "token", make it a cursor.
	paging = " page paging pagination next prev previous continuation continue cursor sync delta resume resumption start end after before" +
		" scroll since marker skip forward backward last "
	// asking words, before any name of a credential, make it a question or a switch.
	asking = " has is use uses require requires need needs show hide enable disable "
	// notSecret words, before "token" or "key", make it a cursor, a count or a label.
	notSecret = paging + "lock request max min num total input output per progress cancellation idempotency change version stop eos bos pad" +
		" base quote design public pub publishable sort partition primary foreign cache project issue space object row column "
	// secretKey words, before "key", leave no doubt.
	secretKey = " api access secret private account auth master license encryption signing client app application subscription" +
		" functions shared admin service role session consumer "
	// describing words, at the end of a name, make its value a fact about a credential.
	describing = " url uri endpoint host port file path dir sock name id ids type kind mode method scheme provider count length" +
		" size limit budget usage hash prefix ttl timeout expiry expires at enabled required helper command cmd header version user username" +
		" lifetime expiration policy source store algorithm issuer audience region model encoding domain scope scopes "
)

// meaningOf reads the name of a variable, header, flag or key.
func meaningOf(name string) meaning {
	if !mayNameCredential(name) {
		return harmless
	}
	words := text.Words(name)
	for i, word := range slices.Backward(words) {
		m := meaningOfWord(word, words[:i], i == len(words)-1)
		switch last := i == len(words)-1; {
		case last && has(describing, word):
			return harmless
		case m != harmless && (last || words[i+1] == "value"):
			return m
		case m != harmless:
			return unsure // as in GITHUB_TOKEN_WORK
		}
	}
	return harmless
}

func meaningOfWord(word string, before []string, isLast bool) meaning {
	// A word may have been written together with the one before, as in PGPASSWORD.
	for _, end := range [...]string{"password", "passwd", "passphrase", "pw", "secret", "token", "key"} {
		if start, ok := strings.CutSuffix(word, end); ok && start != "" {
			word, before = end, append(slices.Clip(before), start)
			break
		}
	}
	previous := "-"
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	if has(asking, previous) {
		return harmless
	}
	switch word {
	case "password", "passwd", "passphrase", "passcode":
		return password
	case "pwd", "pass", "pw":
		return abbreviated
	case "secret", "credential", "credentials", "authorization", "bearer", "jwt", "pat", "cookie":
		return token
	case "auth", "sig", "signature":
		return perhaps
	case "sign", "hmac":
		if isLast { // unlike that of SIGN_IN_PAGE
			return perhaps
		}
	case "token", "key":
		switch {
		case has(notSecret, previous):
		case word == "token" || has(secretKey, previous):
			return token
		case len(before) == 0:
			return perhaps
		default:
			return unsure
		}
	}
	return harmless
}

// namesCursor reports whether a name is that of a place in a list, such as
// nextCursor or page_token. Some servers sign those, so that they look like a JWT.
func namesCursor(name string) bool {
	words := text.Words(name)
	if n := len(words); n > 1 && words[n-1] == "token" {
		words = words[:n-1]
	}
	return len(words) > 0 && has(paging, words[len(words)-1])
}

// mayNameCredential spares most names the splitting into words.
func mayNameCredential(name string) bool {
	for i := 0; i+1 < len(name); i++ {
		const lower = 0x20
		switch pair := [2]byte{name[i] | lower, name[i+1] | lower}; string(pair[:]) {
		case "ke", "ss", "pw", "cr", "au", "be", "jw", "pa", "ki", "ig", "hm":
			return true
		}
	}
	return false
}

// NamedBy reports whether the name of a variable, header, flag or key says that
// its value is, or may well be, a credential.
func NamedBy(name string) bool { return meaningOf(name) != harmless }
