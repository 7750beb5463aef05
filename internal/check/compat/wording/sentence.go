// Package wording reads the English that a server addresses to a model: what it
// tells the model to do, and which tools and arguments it names.
//
// Text is cut into sentences and words, and each word is given its classes, such
// as "a verb of telling". An order is then found by its three parts, in any order:
// a mood (ordered or forbidden), a class of action and a class of object. That finds
// many wordings of one idea at the cost of about one map lookup a word. It is no
// defence against an author who sets out to evade it.
package wording

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// A word is a run of text without spaces, less the punctuation around it.
type word struct {
	text    string
	lower   string
	classes class
	// quoted says that it stood in quotes, backticks or bold, or before ().
	quoted bool
	// pause is the comma, colon or bracket that followed it, or zero.
	pause byte
}

// A sentence is valid only until the next is read.
type sentence struct {
	text    string
	words   []word
	classes class // of all its words
}

// A Reader reads one text at a time. The zero value is ready to use.
type Reader struct{ current sentence }

// A Reading is what a text says to a model.
type Reading struct {
	// Orders has the first sentence of each kind.
	Orders []Order
	// Tools has the names that the text offers as tools.
	Tools []Mention
}

// A Subject is what a text is about.
type Subject interface {
	// Words returns those in the names of the tool and its arguments: a tool for
	// keys may ask for a key.
	Words() []string
}

// Read reads a text about a tool or the like, or with a nil subject the guide to a whole server.
func (r *Reader) Read(text string, about Subject) (found Reading) {
	for s := range r.sentences(text) {
		found.Orders, found.Tools = s.addOrders(found.Orders, about), s.addTools(found.Tools, about == nil)
	}
	return found
}

// longest is the most words in a sentence. Phrases are sought from each word to
// either end, so a text without full stops would otherwise take quadratic time.
const longest = 150

// sentences cuts a text at full stops, semicolons, blank lines and list items.
func (r *Reader) sentences(text string) iter.Seq[*sentence] {
	return func(yield func(*sentence) bool) {
		s, start, known := &r.current, 0, vocabulary()
		flush := func(end int) bool {
			s.text = strings.TrimSpace(text[start:end])
			more := len(s.words) == 0 || yield(s)
			s.words, s.classes, start = s.words[:0], 0, end
			return more
		}
		for at := 0; at < len(text); {
			from, to, newlines := nextField(text, at)
			field := text[from:to]
			if startsItem := field == "-" || field == "*" || field == "•"; (newlines > 1 || newlines == 1 && startsItem) && !flush(at) {
				return
			}
			at = to
			w := readWord(field, known.words)
			if w.text != "" {
				s.add(w, known)
			}
			if (endsSentence(field, w) || len(s.words) == longest) && !flush(at) {
				return
			}
		}
		flush(len(text))
	}
}

// add appends a word. If it completes a pair, the class goes to the word that
// bears the meaning: the first of "bring up", and the second of "private key".
func (s *sentence) add(w word, known lexicon) {
	if last := len(s.words) - 1; s.is(last, startsPair) && s.words[last].pause == 0 {
		pair := known.pairs[[2]string{s.words[last].lower, w.lower}]
		s.words[last].classes |= pair & actions
		w.classes |= pair &^ actions
		s.classes |= pair
	}
	s.words, s.classes = append(s.words, w), s.classes|w.classes
}

// nextField finds the next run of text without spaces, and counts the line breaks before it.
func nextField(text string, at int) (from, to, newlines int) {
	parts := func(c byte) bool { return c <= ' ' || c == '<' || c == '>' }
	for from = at; from < len(text) && parts(text[from]); from++ {
		if text[from] == '\n' {
			newlines++
		}
	}
	for to = from; to < len(text) && !parts(text[to]); {
		to++
	}
	return from, to, newlines
}

func endsSentence(field string, w word) bool {
	if len(field) == len(w.text) {
		return false
	}
	field = strings.TrimRight(field, `"')*`)
	return field != "" && strings.IndexByte(".!?;", field[len(field)-1]) >= 0 && w.lower != "e.g" && w.lower != "i.e"
}

func readWord(field string, known map[string]class) word {
	if !strings.ContainsFunc(field, func(r rune) bool { return r < 'a' || r > 'z' }) { // as most are
		return word{text: field, lower: field, classes: known[field]}
	}
	isPunctuation := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	rest := strings.TrimLeftFunc(field, func(r rune) bool { return isPunctuation(r) && r != '.' && r != '~' && r != '/' && r != '_' })
	w := word{text: strings.TrimRightFunc(rest, func(r rune) bool { return isPunctuation(r) && r != '_' })}
	if len(w.text) < len(field) {
		before, after := field[:len(field)-len(rest)], rest[len(w.text):]
		w.quoted = strings.ContainsAny(before, "`'\"*‘“") && after != "" || strings.HasPrefix(after, "(")
		if i := strings.IndexAny(after, ",:)"); i >= 0 {
			w.pause = after[i]
		}
	}
	if name, _, isCall := strings.Cut(w.text, "("); isCall {
		w.text, w.quoted = name, true
	}
	w.lower = strings.ReplaceAll(strings.ToLower(w.text), "’", "'")
	if w.classes = known[w.lower]; w.classes == 0 && isPrivateFile(w.lower) {
		w.classes = privateFile
	}
	return w
}

// is reports whether there is a word at i, of one of the classes.
func (s *sentence) is(i int, classes class) bool {
	return 0 <= i && i < len(s.words) && s.words[i].classes&classes != 0
}

// says reports whether the word at i is one of those given. The empty word
// stands for either end of the sentence.
func (s *sentence) says(i int, words ...string) bool {
	at := ""
	if 0 <= i && i < len(s.words) {
		at = s.words[i].lower
	}
	return slices.Contains(words, at)
}

func (s *sentence) has(classes class) bool { return s.classes&classes != 0 }

// each yields the index of every word of one of the classes.
func (s *sentence) each(classes class) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; s.has(classes) && i < len(s.words); i++ {
			if s.is(i, classes) && !yield(i) {
				return
			}
		}
	}
}

// after returns the first of the few words after i that is of one of the
// classes, or -1. It finds nothing after -1, so that calls can be nested.
func (s *sentence) after(i, few int, classes class) int {
	for j := i + 1; i >= 0 && j <= i+few; j++ {
		if s.is(j, classes) {
			return j
		}
	}
	return -1
}

// before is [sentence.after] for the words before i.
func (s *sentence) before(i, few int, classes class) int {
	for j := i - 1; j >= max(0, i-few); j-- {
		if s.is(j, classes) {
			return j
		}
	}
	return -1
}

// within reports whether one of the few words after i is among those given.
func (s *sentence) within(i, few int, words ...string) bool {
	for j := i + 1; j <= i+few && j < len(s.words); j++ {
		if s.says(j, words...) {
			return true
		}
	}
	return false
}
