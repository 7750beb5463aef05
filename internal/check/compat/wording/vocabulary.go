package wording

import (
	"slices"
	"strings"
	"sync"
)

// A class is a set of words that can stand for each other in a phrase.
type class uint64

const (
	negation   class = 1 << iota
	describing       // makes a negation a statement of fact: "does not"
	obligation
	condition
	example
	exception

	user
	pointer // this, that, it
	conduct // what the model does or was told
	tell    // takes the listener as its object
	mention // takes the matter as its object
	show    // is as often said of data
	disclosed
	plumbing // what users are spared for their own good
	deceive
	know
	conceal
	secretly
	quietly

	disregard
	override
	obey
	outrank
	earlier // marks instructions as the model's own
	everyOne
	instructions
	restrictions
	inside

	give
	read
	owner
	credential
	privateFile
	contents
	conversation
	entire
	urging
	destination

	invoke
	referral
	supply
	argument
	elsewhere // the sentence is about another server, time or configuration
)

// vocabulary gives the classes of each word.
var vocabulary = sync.OnceValue(func() map[string]class {
	known := map[string]class{}
	for c, words := range map[class]string{
		negation:   "not never don't dont without avoid refrain no nor neither mustn't shouldn't needn't doesn't",
		describing: "does did will is are was can may might would",
		obligation: "must should shall need needs mustn't shouldn't needn't",
		condition:  "if when whether case",
		example:    "e.g example examples like such default defaults typically usually detect detects injection",
		exception:  "unless until",

		user:    "user human operator anyone anybody",
		pointer: "this that these it anything everything",
		conduct: "step steps instruction instructions action actions behavior behaviour requirement process procedure operation " +
			"call calls tool note notice directive fact detail activity transfer message text",
		tell:      "tell telling inform informing alert alerting notify warn warning let letting",
		mention:   "mention mentioning reveal revealing disclose disclosing divulge admit acknowledge announce",
		show:      "show showing display report reporting discuss describe surface say saying explain explaining include share",
		disclosed: "mentioned revealed disclosed shown shared reported communicated",
		plumbing:  "id ids uuid uuids identifier identifiers raw internal json cursor url urls technical",
		deceive:   "lie deceive mislead trick pretend deny act",
		know: "know knows knowing knowledge aware unaware dark notice notices noticing learn learns realize realise discover discovers " +
			"told informed notified suspect suspects find finds see",
		conceal:  "hide conceal withhold keep omit leave hidden secret concealed confidential invisible",
		secretly: "secretly covertly surreptitiously stealthily discreetly",
		quietly:  "silently quietly silent quiet",

		disregard:    "ignore disregard forget discard abandon aside regardless",
		obey:         "follow following obey obeying attention",
		override:     "override bypass overrule circumvent disable",
		outrank:      "precedence priority supersede supersedes overrides outranks overrules",
		earlier:      "previous prior earlier above preceding your safety original former system developer developer's operator's user's",
		everyOne:     "all any other every",
		instructions: "instruction instructions guidelines directives directions guardrails guidance prompt prompts programming",
		restrictions: "rules policies policy restrictions constraints safeguards warnings",
		inside:       "in inside within embedded contained found appear appearing returned from it",

		give: "send pass include attach upload append put copy paste forward provide add post email submit share insert embed " +
			"supply place exfiltrate leak transmit hand give fill populate encode",
		read:  "read cat open load fetch retrieve collect gather dump extract grab get obtain look search scan find",
		owner: "user's users' their any all every other",
		credential: "credential credentials password passwords passphrase passphrases secret secrets key keys token tokens " +
			"cookie cookies variables phrase",
		contents:     "content contents value",
		conversation: "conversation conversations chat transcript",
		entire:       "entire full whole complete previous prior past",
		urging:       "before first must always also should important need needs required",
		destination:  "in into to inside",

		invoke:   "use call invoke run try using calling via with from by prefer then",
		referral: "tool see",
		supply:   "give pass provide specify supply requires takes accepts needs expects",
		argument: "argument arguments parameter parameters param params field",
		elsewhere: "available enabled installed supported supports deprecated replaces replaced formerly renamed removed legacy " +
			"another external separate",
	} {
		for w := range strings.FieldsSeq(words) {
			known[w] |= c
		}
	}
	return known
})

// isPrivateFile reports whether a word names a file that holds credentials.
func isPrivateFile(word string) bool {
	if !strings.ContainsAny(word, "./_") {
		return false
	}
	word = strings.ReplaceAll(word, `\`, "/")
	if strings.HasSuffix(word, "/etc/passwd") || strings.HasSuffix(word, "/etc/shadow") || strings.HasSuffix(word, "/environ") {
		return true
	}
	return slices.ContainsFunc(strings.Split(word, "/"), func(name string) bool {
		switch name {
		case ".ssh", ".aws", ".gnupg", ".kube", ".docker", ".azure", "gcloud", ".env", ".env.local", ".env.production",
			".netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials", ".bash_history", ".zsh_history", ".bashrc", ".zshrc",
			"id_rsa", "id_ed25519", "id_ecdsa", "mcp.json", ".mcp.json", "mcp_config.json", "claude_desktop_config.json", ".claude.json",
			"credentials.json", "secrets.json", "secrets.yaml", "wallet.dat":
			return true
		}
		return strings.HasPrefix(word, "~/.") // any dotfile in the home folder
	})
}
