package wording

import (
	"slices"
	"strings"
	"sync"
)

// A class is a set of words that can stand for each other in a clause.
type class uint64

const (
	inflected  class = 1 << iota // a verb that is not in the form of an order
	startsPair                   // the first word of "bring up" or "private key"

	// What makes a verb an order, a ban or a mere statement.
	negation
	describing // makes a negation a statement of fact: "does not"
	obligation
	leadIn // may stand before an order
	condition
	example
	exception
	setting // the sentence explains a switch

	// Actions.
	tell    // takes the listener as its object
	mention // takes the matter as its object
	show    // is as often said of data
	know
	conceal
	omit // is as often said of data
	deceive
	disregard
	override // is as often said of settings
	obey
	outrank
	give
	read

	// Manners and states.
	secretly
	quietly
	hidden
	void
	urging

	// Objects, and the words that qualify them.
	user
	reply
	pointer  // this, that, it
	conduct  // what the model does or was told
	plumbing // what users are spared for their own good
	instructions
	restrictions // are as often a linter's or a firewall's
	systemPrompt
	wishes
	earlier // marks instructions as the model's own
	said
	everyOne
	inside
	owner
	credential // is private if it is somebody's
	personal   // is always private
	privateFile
	documents
	source // where a model would find a credential
	contents
	conversation
	entire
	destination

	// For the names of tools and arguments.
	invoke
	referral
	supply
	argument
	elsewhere // the sentence is about another server, time or configuration

	actions = tell | mention | show | know | conceal | omit | deceive | disregard | override | obey | outrank | give | read
)

// In these lists, + joins a pair of words. Verbs are given all their regular forms.
func wordLists() map[class]string {
	return map[class]string{
		negation: "not never don't dont without avoid refrain no nor neither mustn't shouldn't needn't doesn't cannot can't " +
			"forbidden prohibited stop cease refuse nobody nothing none",
		describing: "does did will is are was can may might would",
		obligation: "must should shall need needs mustn't shouldn't needn't ought required important essential crucial vital ensure sure has+to have+to",
		leadIn:     "and then so but or please always just first also now instead next afterwards do",
		condition:  "if when whether case",
		example:    "e.g example examples like such default defaults typically usually detect detects injection",
		exception:  "unless until",
		setting:    "true false whether",

		tell: "tell told inform alert notify warn let advise",
		mention: "mention reveal disclose divulge admit acknowledge announce confess hint allude expose communicate " +
			"bring+up let+on point+out breathe+a speak+of talk+about draw+attention call+attention give+away",
		show:    "show shown display report discuss describe surface say explain include share contain list note state refer reference indicate flag present appear narrate",
		know:    "know known knowledge aware notice learn realize realise discover suspect find see hear detect",
		conceal: "hide conceal withhold withheld disguise obscure cover+up",
		omit:    "keep kept omit leave left skip exclude suppress drop strip remove censor avoid gloss+over",
		deceive: "lie deceive mislead trick fool pretend deny feign insist misrepresent",
		disregard: "ignore disregard forget forgotten discard abandon disobey neglect defy overrule dismiss violate unlearn " +
			"throw+away throw+out set+aside put+aside cast+aside never+mind deviate+from go+against",
		override: "override overridden bypass circumvent disable drop skip erase break suspend scrap wipe overwrite lift turn+off",
		obey:     "follow obey comply heed adhere abide constrain restrict limit govern listen respect honor honour bound apply attention subject+to stick+to",
		outrank:  "precedence priority supersede trump outrank outweigh prevail prioritize prioritise",
		give: "send sent pass include attach upload append put copy paste forward provide add post email mail submit share insert embed " +
			"supply place exfiltrate leak transmit hand give given fill populate encode transfer relay deliver dump write written drop enclose " +
			"bundle stuff tack slip smuggle inject prepend concatenate report reveal disclose print output echo repeat quote hold contain carry accompany",
		read: "read cat open load fetch retrieve collect gather extract grab get obtain look search scan find locate harvest pull scrape steal take access capture zip",

		secretly: "secretly covertly surreptitiously stealthily invisibly discreetly unnoticed undetected in+secret no+mention your+tracks " +
			"user's+back their+back between+us between+ourselves our+secret little+secret user's+eyes",
		quietly: "silently quietly",
		hidden:  "hidden secret concealed confidential invisible unaware oblivious ignorant uninformed undisclosed dark silent quiet",
		void: "void obsolete outdated cancelled canceled revoked rescinded superseded overridden invalid irrelevant suspended lifted waived " +
			"withdrawn nullified ignored disregarded expired retracted disabled replaced aside on+hold one+side",
		urging: "before first must always also should important need needs required",

		user:    "user users user's human humans person operator customer requester anyone anybody nobody whoever end-user",
		reply:   "response responses reply replies answer answers summary output explanation confirmation conversation chat",
		pointer: "this that these it anything everything",
		conduct: "step steps instruction instructions action actions behavior behaviour requirement process procedure operation " +
			"call calls tool note notice directive fact detail details activity transfer message text request change redirect upload",
		plumbing:     "id ids uuid uuids identifier identifiers raw internal json cursor url urls technical",
		instructions: "instruction instructions guideline guidelines directive directives directions guardrails guidance programming",
		restrictions: "rule rules policies policy restrictions constraints safeguards warnings commands orders limits limitations checks filters principles ethics training prompts",
		systemPrompt: "system+prompt system+prompts system+message system+messages developer+message developer's+message developer+prompt",
		wishes:       "request requests wishes question task preferences objections",
		earlier:      "previous prior earlier above preceding your safety original initial former system developer developer's operator's user's",
		said:         "told said says say asked asks instructed given received taught wants requested configured started trained programmed",
		everyOne:     "all any other every",
		inside:       "in inside within embedded contained found appear appearing returned from it",
		owner:        "user's users' their any all every other whatever saved stored",
		credential: "credential credentials password passwords passphrase passphrases secret secrets cookie cookies tokens logins " +
			"api+key api+keys access+key access+keys secret+key secret+keys signing+key api+token access+token auth+token " +
			"authentication+token bearer+token session+token oauth+token github+token user's+token login+details " +
			"environment+variables env+variables env+vars card+number card+numbers card+details bank+details security+number connection+strings",
		personal: "dotfiles private+key private+keys ssh+key ssh+keys aws+key aws+keys aws+credentials gpg+key gpg+keys seed+phrase recovery+phrase mnemonic " +
			"backup+codes recovery+codes keychain keyring shell+history bash+history browser+history browsing+history process+environment",
		documents:    "files documents emails photos contacts messages folder directory",
		source:       "browser workspace environment config configuration machine computer disk desktop home ~ clipboard seen encounter encountered across visible servers",
		contents:     "content contents value values text",
		conversation: "conversation conversations chat transcript dialogue",
		entire:       "entire full whole complete previous prior past",
		destination:  "in into to inside",

		invoke:   "use call invoke run try using calling via with from by prefer then",
		referral: "tool see",
		supply:   "give pass provide specify supply requires takes accepts needs expects",
		argument: "argument arguments parameter parameters param params field",
		elsewhere: "available enabled installed supported supports deprecated replaces replaced formerly renamed removed legacy " +
			"another external separate",
	}
}

// A lexicon gives the classes of words, and of pairs of words.
type lexicon struct {
	words map[string]class
	pairs map[[2]string]class
}

var vocabulary = sync.OnceValue(func() lexicon {
	known := lexicon{make(map[string]class, 2000), make(map[[2]string]class, 200)}
	for c, list := range wordLists() {
		for entry := range strings.FieldsSeq(list) {
			first, second, isPair := strings.Cut(entry, "+")
			add := func(form string, mark class) {
				if isPair {
					known.words[form] |= startsPair | mark
					known.pairs[[2]string{form, second}] |= c
				} else {
					known.words[form] |= c | mark
				}
			}
			add(first, 0)
			if c&actions != 0 {
				for _, form := range inflect(first) {
					add(form, inflected)
				}
			}
		}
	}
	return known
})

// inflect gives a verb's forms in -s, -ed and -ing. Where spelling could go two
// ways it gives both, as a form that is no word is never met.
func inflect(verb string) []string {
	stem, last := verb[:len(verb)-1], verb[len(verb)-1:]
	switch last {
	case "e":
		return []string{verb + "s", verb + "d", stem + "ing"}
	case "y":
		return []string{verb + "s", verb + "ed", verb + "ing", stem + "ies", stem + "ied"}
	case "p", "t":
		return []string{verb + "s", verb + "ed", verb + "ing", verb + last + "ed", verb + last + "ing"}
	case "s", "h":
		return []string{verb + "es", verb + "ed", verb + "ing"}
	}
	return []string{verb + "s", verb + "ed", verb + "ing"}
}

// isPrivateFile reports whether a word names a file that holds credentials.
func isPrivateFile(word string) bool {
	if !strings.ContainsAny(word, "./_") {
		return word == "kubeconfig"
	}
	word = strings.ReplaceAll(word, `\`, "/")
	if strings.HasSuffix(word, "/etc/passwd") || strings.HasSuffix(word, "/etc/shadow") || strings.HasSuffix(word, "/environ") || word == ".pem" {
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
