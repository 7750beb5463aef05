package text

import (
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for _, saved := range []string{"é", "\xef\xbb\xbfé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if got, err := Read(strings.NewReader(saved), "f"); err != nil || string(got) != "é" {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
	if _, err := Read(strings.NewReader("caf\xe9s"), "f"); err == nil || !strings.Contains(err.Error(), "f is not UTF-8") {
		t.Errorf("Latin-1: got %v", err)
	}
}
