package secret

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// shortestToken is the length below which no provider's token falls.
const shortestToken = 20

// providers lists the tokens that announce themselves by how they start.
var providers = []struct {
	kind   string
	starts []string
	length int // the least, with the start
}{
	{"GitHub token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, 30},
	{"GitLab token", []string{"glpat-", "glrt-", "gldt-", "glptt-", "GR1348941"}, 26},
	{"Slack token", []string{"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-"}, 24},
	{"Stripe key", []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"}, 24},
	{"API key", []string{"sk-", "gsk_", "xai-", "pplx-"}, 32},
	{"AWS access key", []string{"AKIA", "ASIA"}, 20},
	{"Google API key", []string{"AIza", "GOCSPX-"}, 35},
	{"npm token", []string{"npm_"}, 40},
	{"PyPI token", []string{"pypi-"}, 60},
	{"Hugging Face token", []string{"hf_"}, 37},
	{"Notion token", []string{"ntn_", "secret_"}, 46},
	{"Linear key", []string{"lin_api_"}, 40},
	{"Atlassian token", []string{"ATATT"}, 60},
	{"Shopify token", []string{"shpat_", "shpss_", "shpca_"}, 38},
	{"DigitalOcean token", []string{"dop_v1_", "doo_v1_"}, 64},
	{"Grafana token", []string{"glsa_", "glc_"}, 36},
	{"Supabase key", []string{"sbp_", "sb_secret_"}, 36},
	{"Docker token", []string{"dckr_pat_"}, 30},
	{"Sentry token", []string{"sntrys_", "sntryu_"}, 40},
}

// providerOf names the kind of token that a word is, or returns "".
func providerOf(word string) string {
	for _, p := range providers {
		i := slices.IndexFunc(p.starts, func(start string) bool { return strings.HasPrefix(word, start) })
		if i < 0 || len(word) < p.length {
			continue
		}
		// An AWS key has one exact form. A slug of many short words is no key.
		rest := word[len(p.starts[i]):]
		if p.starts[0] == "AKIA" && (len(word) != p.length || word != strings.ToUpper(word) || strings.HasSuffix(word, "EXAMPLE")) {
			continue
		}
		if slices.ContainsFunc(strings.FieldsFunc(rest, isJoiner), func(part string) bool { return len(part) >= 12 && !isFiller(part) }) ||
			len(rest) >= shortestToken && hasDigit(rest) && rest != strings.ToLower(rest) {
			return p.kind
		}
	}
	return ""
}

func isJoiner(r rune) bool { return r == '-' || r == '_' }

// isFiller reports whether a text is one character over and over, as in an example.
func isFiller(s string) bool { return strings.Trim(s, s[:1]) == "" }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// isPlain reports whether a value is no more than words, or a small number.
func isPlain(value string) bool {
	const longestWord, longestNumber = 14, 6
	if strings.Trim(value, "0123456789.") == "" {
		return len(value) <= longestNumber
	}
	return !slices.ContainsFunc(strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_ .,", r) }), func(word string) bool {
		oneCase := word == strings.ToUpper(word) || word[1:] == strings.ToLower(word[1:])
		return len(word) > longestWord || !oneCase || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	})
}

// isLabel reports whether a value is made as people make names, of words and
// short numbers: us-east-1, gpt-4o-mini, PROJ-1234, settings.API_KEY_V2.
func isLabel(value string) bool {
	const longestWord, longestNumber, longestMix = 20, 4, 7
	return !slices.ContainsFunc(strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_ .,/:%", r) }), func(part string) bool {
		afterWord := strings.TrimLeftFunc(part, unicode.IsLetter)
		switch afterNumber := strings.TrimLeft(afterWord, "0123456789"); {
		case afterWord == "":
			return len(part) > longestWord || len(part) >= distinctive && mixesCase(part)
		case afterWord == part && afterNumber == "":
			return len(part) > longestNumber
		default:
			return len(part) > longestMix || len(afterNumber) > 1 || afterNumber != "" && !isAlphanumeric(rune(afterNumber[0]))
		}
	})
}

// isKeyFile reports whether a value is the name of a file such as holds credentials.
func isKeyFile(value string) bool {
	return has(" .json .pem .key .p8 .p12 .pfx .txt .yaml .yml ", path.Ext(value)) && !strings.ContainsAny(value, ":= ")
}

// stock lists the passwords that images and tutorials come with. They hide
// nothing, CI jobs export them, and results use the same words.
const stock = " postgres postgresql mysql mariadb mongo mongodb redis neo4j elastic minio minioadmin oracle" +
	" root guest secret example demo dummy fake changeme 1234 12345 123456 "

// LooksGenerated reports whether a text has a long run of letters and digits,
// such as no person would choose.
func LooksGenerated(text string) bool {
	const long = 16
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !isWordByte(byte(r)) }), func(run string) bool {
		// A name with a version, such as notes-server-v2-linux, is long only by its joints.
		parts := strings.FieldsFunc(run, isJoiner)
		return len(run) >= long && slices.ContainsFunc(parts, func(part string) bool {
			return len(part) >= distinctive && hasDigit(part) && strings.ContainsFunc(part, unicode.IsLetter) || len(part) >= long && mixesCase(part)
		})
	})
}

// mixesCase reports whether a run has more capitals than a name in camel case would.
func mixesCase(run string) bool {
	capitals := 0
	for _, r := range run {
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	return len(run) < 3*capitals && capitals < len(run)
}

// isStandIn reports whether a value only marks the place of a credential.
func isStandIn(value string) bool {
	first, last := value[0], value[len(value)-1]
	return first == '<' && last == '>' || first == '[' && last == ']' || first == '$' && (value[1] == '{' || isPlain(value[1:])) ||
		strings.HasPrefix(value, "{{") || strings.Contains(value, "***") || strings.Contains(value, "•••") || isFiller(value) ||
		strings.HasSuffix(value, "...") || strings.HasPrefix(strings.ToLower(value), "your") && isJoiner(rune(value[min(len("your"), len(value)-1)])) ||
		has(" pass password redacted hidden masked filtered required missing invalid unset undefined ", strings.ToLower(value))
}

// ordinary lists the values that hide nothing, and that healthy servers use for
// reasons of their own: switches, modes, and the words of schemas and of HTTP.
const ordinary = " true false null none auto enabled disabled default latest public private" +
	" local localhost 127.0.0.1 test testing development staging production sandbox main" +
	" trace debug info warn warning error verbose silent read write readonly read-only user admin" +
	" type name title description properties required items enum format content text" +
	" string number integer boolean object array json markdown http https stdio utf-8 gzip" +
	" application/json text/event-stream text/plain no-cache keep-alive mcpsnap "

// CouldBe reports whether a value is neither very short nor an ordinary word.
func CouldBe(value string) bool {
	return len(value) >= shortest && (strings.Contains(value, " ") || !has(ordinary, strings.ToLower(value)))
}

// IsPath reports whether a value looks like the path of a file.
func IsPath(value string) bool {
	rest, rooted := strings.CutPrefix(strings.TrimLeft(value, ".~"), "/")
	first, _, _ := strings.Cut(rest, "/")
	// Base64 may start with a slash too.
	return rooted && !strings.ContainsAny(rest, "+=") && (first == "" || isPlain(first)) ||
		len(value) > 2 && value[1] == ':' && (value[2] == '\\' || value[2] == '/')
}
