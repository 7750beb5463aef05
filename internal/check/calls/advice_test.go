package calls

import (
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/store"
)

func TestNoAdviceMasksMostOfAResult(t *testing.T) {
	const weather = `{"structuredContent":{"city":"Oslo","high":9,"low":2,"wind":4,"days":[{"id":1,"name":"a"},{"id":2,"name":"b"}]}}`
	for _, c := range []struct {
		result string
		paths  []string
		most   bool
	}{
		{weather, []string{"$"}, true},
		{weather, []string{"high", "low", "wind", "days[].id"}, true},
		{weather, []string{"high", "low", "wind"}, false},
		{weather, []string{"days"}, false},
		{`{"structuredContent":{"items":["a"]}}`, []string{"items"}, true},
		{`{"structuredContent":{"result":"Mild."}}`, []string{"result"}, true},
		{`{"structuredContent":{"id":"a"}}`, []string{"id"}, false},
		{`{"content":[{"type":"text","text":"Mild."}]}`, []string{"content[0].text"}, true},
	} {
		var masks []store.Mask
		for _, path := range c.paths {
			masks = append(masks, store.Mask{Path: path})
		}
		if got := hideMost(answered("plain", c.result), masks); got != c.most {
			t.Errorf("%q in %s: got %v", c.paths, c.result, got)
		}
	}
}
