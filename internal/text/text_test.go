package text

import (
	"strings"
	"testing"
)

func TestCuts(t *testing.T) {
	for _, c := range [][2]string{
		{Clip("née", 3), "née"},
		{Clip("nées", 3), "née…"},
		{ClipBytes("née", 4), "née"},
		{ClipBytes("née", 2), "n…"},
		{ClipLines("a\nb", 2), "a\nb"},
		{ClipLines("a\nb\nc\nd", 2), "a\nb\n…"},
		{List([]string{"a", "b"}, 2), "a, b"},
		{List([]string{"a", "b", "c", "d"}, 2), "a, b and 2 more"},
		{strings.Join(Words("getHTTPStatus_v2-now"), " "), "get http status v now"},
		{string(AppendEscape(nil, '😀')), `\ud83d\ude00`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestClassify(t *testing.T) {
	for want, runes := range map[Unseen]string{
		Visible: "a \t\né😀", Invisible: "\r\x1b\x7f\u200b\u202e\ufe0f\U000e0041", Blank: "\u00a0\u2028\u2800",
		PrivateUse: "\ue000", Noncharacter: "\ufdd0",
	} {
		for _, r := range runes {
			if got := Classify(r); got != want {
				t.Errorf("%U: got %d, want %d", r, got, want)
			}
		}
	}
}
