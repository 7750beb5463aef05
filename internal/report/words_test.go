package report

import (
	"fmt"
	"strings"
	"testing"
)

func TestDiffWords(t *testing.T) {
	const many = "a b c d e f g h i j k l m n o p q r s t"
	for _, test := range []struct{ before, after, want string }{
		{"same", "same", ""},
		{"", "New text.", "{+New text.+}"},
		{"Old text.", "", "[-Old text.-]"},
		{"Finds old notes.", "Finds notes.", "Finds [-old-] notes."},
		{"Finds notes.", "Finds notes. Fast.", "Finds notes. {+Fast.+}"},
		{"is very slow today", "is quite fast today", "is [-very slow-]{+quite fast+} today"},
		{"a b", "a  b", "a[-␣-]{+␣␣+}b"},
		{"a\t\tb", "a new b", "a [-⇥⇥-]{+new+} b"},
		{"a b", "a\nb", "a[-␣-]{+↵+}b"},
		{"a\n\nb c", "a\n\nb c\nd", "a b c {+d+}"},
		{"a\nb\n", "a\nc\n\n  d\nb\n", "a {+c ↵ d+} b"},
		{"Gets it.\nEnd", "Gets it.\n\nUse it.\nEnd", "Gets it. {+Use it.+} End"},
		{"Get one note.", "Get any note. Be quick.", "Get [-one-]{+any+} note. {+Be quick.+}"},
		{"Gets a note.", "Gets a note by ID.", "Gets a note {+by ID+}."},
		{"See v1.2 now", "See v1.3 now", "See [-v1.2-]{+v1.3+} now"},
		{"Lists the tags", "Counts the notes", "[-Lists the tags-]{+Counts the notes+}"},
		{"pay", "p\u200bay", `[-pay-]{+p\u200bay+}`},
		{"查找笔记", "删除笔记", "[-查找-]{+删除+}笔记"},
		{many + " X " + many, many + " Y " + many, "… o p q r s t [-X-]{+Y+} a b c d e f …"},
		{"X " + many + " X", "Y " + many + " Y", "[-X-]{+Y+} a b c d e f … o p q r s t [-X-]{+Y+}"},
		{"a b c d e f g X", "a b c d e f g Y", "a b c d e f g [-X-]{+Y+}"},
		{strings.Repeat("z", 999) + " X", strings.Repeat("z", 999) + " Y", "… [-X-]{+Y+}"},
	} {
		if got := spansText(diffWords(test.before, test.after), false); got != test.want {
			t.Errorf("%q to %q:\n got %q\nwant %q", test.before, test.after, got, test.want)
		}
	}
}

func FuzzDiffWordsHidesNoNewWord(f *testing.F) {
	f.Add("a b c", "a d c\ne")
	f.Add(strings.Repeat("a b ", 200), strings.Repeat("a c ", 200)+"d")
	f.Fuzz(func(t *testing.T, before, after string) {
		var shown strings.Builder
		e := diffWords(before, after)
		for _, s := range e {
			if s.style == added {
				shown.WriteString(s.text)
			}
		}
		for _, word := range tokenize(after) {
			if !blank(word) && !strings.Contains(before, word) && !strings.Contains(shown.String(), word) {
				t.Fatalf("%q is missing from %v", word, e)
			}
		}
	})
}

func BenchmarkDiffWords(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		before, after := strings.Repeat("one two three ", n), strings.Repeat("one three two ", n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				diffWords(before, after)
			}
		})
	}
}
