package ecma

import (
	"slices"
	"strings"
	"unicode"
)

// property reads what follows \p or \P, and returns what stands between its braces.
func (s *scanner) property() string {
	s.Property = true
	braced := s.skip("{")
	body, rest, closed := strings.Cut(s.rest, "}")
	s.rest = rest
	switch {
	case !braced || !closed:
		s.fail(`\p needs braces, as in \p{L}`)
	case unicode.Scripts[body] != nil:
		s.fail(`\p{%s} must be written \p{Script=%[1]s}`, body)
	case !isProperty(body):
		s.fail("%.40q is not a Unicode property", body)
	}
	return body
}

func isProperty(body string) bool {
	if name, value, _ := strings.Cut(body, "="); name == "Script_Extensions" || name == "scx" {
		return script(value) != ""
	}
	return tableName(body) != "" || slices.Contains(strings.Fields(binaryProperties), body)
}

// tableName returns the name that package unicode gives a category or a script, or ""
// for any other property.
func tableName(body string) string {
	switch name, value, _ := strings.Cut(body, "="); name {
	case "General_Category", "gc":
		return category(value)
	case "Script", "sc":
		return script(value)
	}
	return category(body)
}

func category(name string) string {
	if unicode.Categories[name] != nil {
		return name
	}
	return unicode.CategoryAliases[name]
}

func script(name string) string {
	if unicode.Scripts[name] != nil {
		return name
	}
	for pair := range strings.FieldsSeq(scriptCodes) {
		if code, full, _ := strings.Cut(pair, "="); code == name || full == name {
			return full
		}
	}
	return ""
}

// binaryProperties are those that ECMAScript allows, each followed by its aliases.
const binaryProperties = `ASCII Any Assigned ASCII_Hex_Digit AHex Alphabetic Alpha
	Bidi_Control Bidi_C Bidi_Mirrored Bidi_M Case_Ignorable CI Cased
	Changes_When_Casefolded CWCF Changes_When_Casemapped CWCM Changes_When_Lowercased CWL
	Changes_When_NFKC_Casefolded CWKCF Changes_When_Titlecased CWT Changes_When_Uppercased CWU
	Dash Default_Ignorable_Code_Point DI Deprecated Dep Diacritic Dia
	Emoji Emoji_Component EComp Emoji_Modifier EMod Emoji_Modifier_Base EBase
	Emoji_Presentation EPres Extended_Pictographic ExtPict Extender Ext
	Grapheme_Base Gr_Base Grapheme_Extend Gr_Ext Hex_Digit Hex
	IDS_Binary_Operator IDSB IDS_Trinary_Operator IDST ID_Continue IDC ID_Start IDS
	Ideographic Ideo Join_Control Join_C Logical_Order_Exception LOE Lowercase Lower Math
	Noncharacter_Code_Point NChar Pattern_Syntax Pat_Syn Pattern_White_Space Pat_WS
	Quotation_Mark QMark Radical Regional_Indicator RI Sentence_Terminal STerm Soft_Dotted SD
	Terminal_Punctuation Term Unified_Ideograph UIdeo Uppercase Upper Variation_Selector VS
	White_Space WSpace space XID_Continue XIDC XID_Start XIDS`

// scriptCodes are the four-letter codes of the scripts, each with the script's name.
// The last rows are newer than Go's tables.
const scriptCodes = `
	Adlm=Adlam Aghb=Caucasian_Albanian Arab=Arabic Armi=Imperial_Aramaic Armn=Armenian Avst=Avestan Bali=Balinese
	Bamu=Bamum Bass=Bassa_Vah Batk=Batak Beng=Bengali Bhks=Bhaiksuki Bopo=Bopomofo Brah=Brahmi Brai=Braille
	Bugi=Buginese Buhd=Buhid Cakm=Chakma Cans=Canadian_Aboriginal Cari=Carian Cher=Cherokee Chrs=Chorasmian
	Copt=Coptic Cpmn=Cypro_Minoan Cprt=Cypriot Cyrl=Cyrillic Deva=Devanagari Diak=Dives_Akuru Dogr=Dogra
	Dsrt=Deseret Dupl=Duployan Egyp=Egyptian_Hieroglyphs Elba=Elbasan Elym=Elymaic Ethi=Ethiopic Geor=Georgian
	Glag=Glagolitic Gong=Gunjala_Gondi Gonm=Masaram_Gondi Goth=Gothic Gran=Grantha Grek=Greek Gujr=Gujarati
	Guru=Gurmukhi Hang=Hangul Hani=Han Hano=Hanunoo Hatr=Hatran Hebr=Hebrew Hira=Hiragana
	Hluw=Anatolian_Hieroglyphs Hmng=Pahawh_Hmong Hmnp=Nyiakeng_Puachue_Hmong Hung=Old_Hungarian Ital=Old_Italic
	Java=Javanese Kali=Kayah_Li Kana=Katakana Khar=Kharoshthi Khmr=Khmer Khoj=Khojki Kits=Khitan_Small_Script
	Knda=Kannada Kthi=Kaithi Lana=Tai_Tham Laoo=Lao Latn=Latin Lepc=Lepcha Limb=Limbu Lina=Linear_A Linb=Linear_B
	Lyci=Lycian Lydi=Lydian Mahj=Mahajani Maka=Makasar Mand=Mandaic Mani=Manichaean Marc=Marchen Medf=Medefaidrin
	Mend=Mende_Kikakui Merc=Meroitic_Cursive Mero=Meroitic_Hieroglyphs Mlym=Malayalam Mong=Mongolian Mroo=Mro
	Mtei=Meetei_Mayek Mult=Multani Mymr=Myanmar Nagm=Nag_Mundari Nand=Nandinagari Narb=Old_North_Arabian
	Nbat=Nabataean Nkoo=Nko Nshu=Nushu Ogam=Ogham Olck=Ol_Chiki Orkh=Old_Turkic Orya=Oriya Osge=Osage Osma=Osmanya
	Ougr=Old_Uyghur Palm=Palmyrene Pauc=Pau_Cin_Hau Perm=Old_Permic Phag=Phags_Pa Phli=Inscriptional_Pahlavi
	Phlp=Psalter_Pahlavi Phnx=Phoenician Plrd=Miao Prti=Inscriptional_Parthian Qaac=Coptic Qaai=Inherited
	Rjng=Rejang Rohg=Hanifi_Rohingya Runr=Runic Samr=Samaritan Sarb=Old_South_Arabian Saur=Saurashtra
	Sgnw=SignWriting Shaw=Shavian Shrd=Sharada Sidd=Siddham Sind=Khudawadi Sinh=Sinhala Sogd=Sogdian
	Sogo=Old_Sogdian Sora=Sora_Sompeng Soyo=Soyombo Sund=Sundanese Sylo=Syloti_Nagri Syrc=Syriac Tagb=Tagbanwa
	Takr=Takri Tale=Tai_Le Talu=New_Tai_Lue Taml=Tamil Tang=Tangut Tavt=Tai_Viet Telu=Telugu Tfng=Tifinagh
	Tglg=Tagalog Thaa=Thaana Tibt=Tibetan Tirh=Tirhuta Tnsa=Tangsa Ugar=Ugaritic Vaii=Vai Vith=Vithkuqi
	Wara=Warang_Citi Wcho=Wancho Xpeo=Old_Persian Xsux=Cuneiform Yezi=Yezidi Yiii=Yi Zanb=Zanabazar_Square
	Zinh=Inherited Zyyy=Common Zzzz=Unknown
	Berf=Beria_Erfe Gara=Garay Gukh=Gurung_Khema Krai=Kirat_Rai Onao=Ol_Onal Sidt=Sidetic Sunu=Sunuwar
	Tayo=Tai_Yo Todr=Todhri Tols=Tolong_Siki Tutg=Tulu_Tigalari`
