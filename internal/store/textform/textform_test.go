package textform

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

func TestHiddenCharactersShow(t *testing.T) {
	got, err := Write(jsonv.NewString("é日😀<\u200b\u202e\u00a0\u007f\u2028\ufe0f\U000e0041"))
	if want := `"é日😀<\u200b\u202e\u00a0\u007f\u2028\ufe0f\udb40\udc41"` + "\n"; string(got) != want || err != nil {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}

func TestMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"Title\n=======\n\n\t<b> & &amp;": "Title\n=======\n\n\t<b> & &amp;\n",
		"a\n\n":                           "a\n\n<!-- end -->\n",
		"a  \nb\t\r\n\u202e":              "a &#x20;\nb\t&#xD;\n&#x202E;\n",
		"<<<<<<< a &#x20;":                "&#x3C;<<<<<< a &#x26;#x20;\n",
	} {
		if got := string(WriteMarkdown(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzMarkdown(f *testing.F) {
	for _, text := range []string{"", "\n", "a \r\n", endMark, "\n" + endMark + "\n", "&#x41;", "\ufeff>>>>>>> a\n>>>>>>> b"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		file := string(WriteMarkdown(text))
		if ConflictLine([]byte(file)) > 0 || strings.Contains(file, "\r") || strings.Contains(file, " \n") {
			t.Errorf("git or an editor would trip over %q", file)
		}
		for _, saved := range []string{file, file + "\n", strings.TrimSuffix(file, "\n")} {
			if got := ReadMarkdown([]byte(saved)); got != text {
				t.Errorf("%q reads back as %q, want %q", saved, got, text)
			}
		}
	})
}

func FuzzFold(f *testing.F) {
	for _, raw := range []string{`["a\nb",["a","b"],{"$lines":["a","b"]},{"$$json":{"$same":"\n"}},{"$":1,"$$":2,"lines":3}]`, `"\u202e\ud83d\ude00"`} {
		f.Add(raw)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		v := jsonv.Of([]byte(raw))
		file, err := Write(Fold(v))
		if got := Unfold(jsonv.Of(file)); err == nil && got.String() != v.String() {
			t.Errorf("%s reads back as %s, want %s", file, got, v)
		}
	})
}
