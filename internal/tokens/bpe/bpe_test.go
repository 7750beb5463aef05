package bpe

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/dlclark/regexp2"
	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"
)

var encodings = []*Encoding{O200k, CL100k}

// stock returns tiktoken-go as its users get it, but offline.
var stock = sync.OnceValue(func() map[*Encoding]*tiktoken.Tiktoken {
	tiktoken.SetBpeLoader(loader.NewOfflineLoader())
	engines := map[*Encoding]*tiktoken.Tiktoken{}
	for _, e := range encodings {
		engine, err := tiktoken.GetEncoding(e.name)
		must(err)
		engines[e] = engine
	}
	return engines
})

// patterns returns the regular expressions that define the encodings' pieces.
var patterns = sync.OnceValue(func() map[*Encoding]*regexp2.Regexp {
	const (
		prefix = `[^\r\n\p{L}\p{N}]?`
		big    = `[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`
		small  = `[\p{Ll}\p{Lm}\p{Lo}\p{M}]`
		ending = `(?i:'s|'t|'re|'ve|'m|'ll|'d)`
		signs  = `|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+`
		spaces = `|\s*[\r\n]+|\s+(?!\S)|\s+`
	)
	o200k := prefix + big + `*` + small + `+` + ending + `?|` + prefix + big + `+` + small + `*` + ending + `?`
	return map[*Encoding]*regexp2.Regexp{
		O200k:  regexp2.MustCompile(o200k+signs+`[\r\n/]*`+spaces, regexp2.None),
		CL100k: regexp2.MustCompile(ending+`|`+prefix+`\p{L}+`+signs+`[\r\n]*`+spaces, regexp2.None),
	}
})

func checkCount(t *testing.T, text string) {
	t.Helper()
	for _, e := range encodings {
		if got, want := e.Count(text), len(stock()[e].EncodeOrdinary(text)); got != want {
			t.Fatalf("%s counts %d tokens in %+q, want %d", e.name, got, text, want)
		}
	}
}

// checkPieces sees a wrong cut even where the count happens to come out right.
func checkPieces(t *testing.T, text string) {
	t.Helper()
	text = string([]rune(text))
	for _, e := range encodings {
		want, _ := patterns()[e].FindStringMatch(text)
		for rest := text; rest != ""; want, _ = patterns()[e].FindNextMatch(want) {
			got := rest[:e.cut(rest[:cutPhrase(rest)])]
			if got != want.String() {
				t.Fatalf("%s cuts %+q from %+q, want %+q", e.name, got, rest, want.String())
			}
			rest = rest[len(got):]
		}
	}
}

// fragments are what the splitters and the merge could trip on.
var fragments = []string{
	"a", "z", "the", "Task", "ID", "camelCase", "HTTPServer", "snake_case", "é", "É", "ß", "ǅ", "ʰ", "ª", "İ", "ſ", "\u212a",
	"'", "'s", "'S", "'t", "'T", "'re", "'rE", "'RE", "'ve", "'Ve", "'m", "'M", "'ll", "'lL", "'d", "'D", "'r", "'l", "’s",
	"0", "12", "345", "6789", "٣", "Ⅷ", "½", "²",
	" ", "  ", "\t", "\n", "\r", "\r\n", "\n\n", "\v", "\f", "\u0085", "\u00a0", "\u2028", "\u3000", "\u200b", "\ufeff",
	"\x00", "\x1c", "\x7f", `"`, `":"`, `","`, `\"`, `\n`, "{", "}},{", "/", "//", ".", "...", "-", "$", "€",
	"\u0301", "\u093e", "\u20dd", "\ufe0f", "😀", "👩‍👩‍👧", "👍🏽", "🇯🇵",
	"привет", "Мир", "Ελλάδα", "مرحبا", "שָׁלוֹם", "नमस्ते", "สวัสดี", "你好", "世界。", "こんにちは", "ー", "한국어",
	"<|endoftext|>", "<|endofprompt|>", "<|fim_prefix|>",
	"\xff", "\xc3", "\xe4\xbd", "\xed\xa0\x80", "\ufffd",
}

func mixedText(random *rand.Rand) string {
	var text strings.Builder
	for range 1 + random.IntN(12) {
		fragment := fragments[random.IntN(len(fragments))]
		switch random.IntN(20) {
		case 0:
			fragment = strings.Repeat(fragment, 1+random.IntN(40))
		case 1:
			fragment = string(rune(random.IntN(0x20000)))
		}
		text.WriteString(fragment)
	}
	return text.String()
}

func TestMixedTextCountsAsInStock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		text := mixedText(random)
		checkPieces(t, text)
		checkCount(t, text)
	}
}

func TestEveryScriptCountsAsInStock(t *testing.T) {
	for name, script := range unicode.Scripts {
		random := rand.New(rand.NewPCG(2, uint64(len(name))))
		var runes []rune
		for _, r := range script.R16 {
			runes = append(runes, rune(r.Lo), rune(r.Hi), rune(r.Lo+uint16(random.IntN(int(r.Hi-r.Lo)+1))))
		}
		for _, r := range script.R32 {
			runes = append(runes, rune(r.Lo), rune(r.Hi), rune(r.Lo+random.Uint32N(r.Hi-r.Lo+1)))
		}
		runes = append(runes, []rune(` aA1'"`)...)
		text := make([]rune, 200)
		for i := range text {
			text[i] = runes[random.IntN(len(runes))]
		}
		checkPieces(t, string(text))
		checkCount(t, string(text))
	}
}

func TestAllShortSequencesOfClassesAreCutAsByThePatterns(t *testing.T) {
	var extend func(text string, more int)
	extend = func(text string, more int) {
		checkPieces(t, text)
		if more == 0 {
			return
		}
		for _, r := range "sS文\u03011\n \t/'\"" {
			extend(text+string(r), more-1)
		}
	}
	extend("", 4)
}

func TestLongPiecesCountAsInStock(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, alphabet := range []string{"a", "ab", "etaoinshr", "AB", " ", " \t", "\n", "-", "-=*", "的", "的一是不了人", "😀👍", "कखाि"} {
		runes := []rune(alphabet)
		for _, n := range []int{21, 22, maxShort, maxShort + 1, maxToken, maxToken + 1, 300, 700} {
			text := make([]rune, n)
			for i := range text {
				text[i] = runes[random.IntN(len(runes))]
			}
			checkCount(t, string(text))
		}
	}
}

// Narrow windows often disagree, which real ones hardly ever do.
func TestWindowsOfAnyWidthCountAsInStock(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	m := newMerger(openVocabulary(O200k.name))
	for _, units := range [][]string{{"a"}, {" "}, {"-", "--", "="}, {"in", "ter", "nation", "al", "s"}, {"的", "中国", "人民"}} {
		for range 8 {
			var piece strings.Builder
			for piece.Len() < 300 {
				piece.WriteString(units[random.IntN(len(units))])
			}
			want := len(stock()[O200k].EncodeOrdinary(piece.String()))
			window := 2 + random.IntN(100)
			if got := m.mergeLong(piece.String(), window); got != want {
				t.Errorf("windows of %d count %d tokens in %q, want %d", window, got, piece.String(), want)
			}
		}
	}
}

// A quadratic merge would outlast the test's deadline. Stock is too slow to ask,
// but its count for a kilobyte tells that of the whole.
func TestMegabyteOfOneLetter(t *testing.T) {
	kilobyte := strings.Repeat("a", 1<<10)
	want := len(stock()[O200k].EncodeOrdinary(kilobyte)) << 10
	if got := O200k.Count(strings.Repeat(kilobyte, 1<<10)); got != want {
		t.Errorf("Count = %d, want %d", got, want)
	}
}

func TestBase64CountsAsInStock(t *testing.T) {
	data := make([]byte, 6000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	checkCount(t, base64.StdEncoding.EncodeToString(data))
}

func TestEveryTokenHasItsRank(t *testing.T) {
	for _, e := range encodings {
		ranks, err := loader.NewOfflineLoader().LoadTiktokenBpe(e.name + ".tiktoken")
		if err != nil {
			t.Fatal(err)
		}
		v := openVocabulary(e.name)
		for token, want := range ranks {
			if got := v.rank(token); got != want {
				t.Fatalf("%s: rank(%+q) = %d, want %d", e.name, token, got, want)
			}
			if _, known := ranks[token[1:]]; !known && len(token) > 1 && v.rank(token[1:]) != noRank {
				t.Fatalf("%s: %+q has a rank, but is no token", e.name, token[1:])
			}
		}
	}
}

func TestMemoryIsBoundedAndForgettingKeepsCountsRight(t *testing.T) {
	var m memory
	whole := func(text string) int { return len(text) }
	for i := range 3 * maxMemory / 1000 {
		text := fmt.Sprintf("%1000d", i)
		if got := m.sum(text, whole, whole); got != len(text) {
			t.Fatalf("sum = %d, want %d", got, len(text))
		}
		if held := 1000 * len(m.counts); held > maxMemory {
			t.Fatalf("the memory holds %d bytes, want at most %d", held, maxMemory)
		}
	}
}

func TestConcurrentFirstUse(t *testing.T) {
	e := &Encoding{name: O200k.name, cut: O200k.cut}
	engine := stock()[O200k]
	var wg sync.WaitGroup
	for seed := range uint64(4) {
		wg.Go(func() {
			random := rand.New(rand.NewPCG(4, seed))
			for range 50 {
				text := mixedText(random)
				if got, want := e.Count(text), len(engine.EncodeOrdinary(text)); got != want {
					t.Errorf("Count(%+q) = %d, want %d", text, got, want)
				}
			}
		})
	}
	wg.Wait()
}

func FuzzCount(f *testing.F) {
	f.Add("")
	f.Add(`{"name":"find-notes","description":"It's   ÉASY\n\n  to 12345 文A/"}`)
	f.Add(strings.Join(fragments, ""))
	f.Fuzz(func(t *testing.T, text string) {
		text = text[:min(len(text), 2000)] // stock is quadratic
		checkPieces(t, text)
		checkCount(t, text)
	})
}
