package report

import (
	"fmt"
	"strings"
	"testing"
)

func TestALongTableOfTokensSumsItsTail(t *testing.T) {
	var parts []costShift
	for i := range 25 {
		parts = append(parts, costShift{shift{}.plus(10, 12), span{name, fmt.Sprint("t", i)}})
	}
	got := entriesText(tokenEntries(shift{}.plus(250, 300), parts), false)
	if want := "    +2      10     12  t19\n   +10      50     60  5 more tools\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s\nwant it to end in\n%s", got, want)
	}
}
