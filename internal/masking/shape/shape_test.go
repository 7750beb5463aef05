package shape

import (
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

func ofData(data string) Shape {
	return Of(jsonv.Of([]byte(`{"result":{"structuredContent":` + data + `}}`)))
}

func spelt(s Shape) string {
	short := strings.NewReplacer(`"<masked>"`, "S", `"<masked as number>"`, "N", `"<masked as boolean>"`, "B")
	return short.Replace(s.Value().Get("result").Get("structuredContent").String())
}

func TestOf(t *testing.T) {
	for data, want := range map[string]string{
		`{"b":1.5,"a":"x","c":true,"d":null}`:   `{"a":S,"b":N,"c":B,"d":null}`,
		`[1,"a",2,[],[3]]`:                      `[N,S,[N]]`,
		`[{"a":1},{"a":null,"b":{}}]`:           `[{"a":{"<any of>":[N,null]},"b (optional)":{}}]`,
		`{"type":"note","code":7,"text":"[1]"}`: `{"code":N,"text":S,"type":S}`,
	} {
		s := ofData(data)
		if got := spelt(s); got != want {
			t.Errorf("%s has the shape %s, want %s", data, got, want)
		}
		if again := Of(s.Value()); spelt(again) != want {
			t.Errorf("%s reads back as %s", want, spelt(again))
		}
	}
}

func TestTheProtocolsOwnWordsStay(t *testing.T) {
	answer := jsonv.Of([]byte(`{"result":{"isError":true,"content":[{"type":"text","text":"{\"n\":[1,2]}"},{"type":"text","text":"{\"n\":[]}"}]}}`))
	const want = `{"result":{"content":[{"text":"{\"n\":[\"<masked as number>\"]}","type":"text"}],"isError":true}}`
	if got := Of(answer).Value().String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestKeep(t *testing.T) {
	for _, c := range []struct {
		recorded, now string
		fits          bool
		updated       string
	}{
		{`[{"a":1}]`, `[]`, true, `[{"a":N}]`},
		{`[]`, `[{"a":1}]`, true, `[{"a":N}]`},
		{`[{"a":1},{}]`, `[{}]`, true, `[{"a (optional)":N}]`},
		{`[{"a":1},{}]`, `[{"a":2}]`, true, `[{"a (optional)":N}]`},
		{`[{"a":1},{"a":null}]`, `[{"a":null}]`, true, `[{"a":{"<any of>":[N,null]}}]`},
		{`[{"a":1}]`, `[{"a":1},{}]`, false, `[{"a (optional)":N}]`},
		{`{"a":1}`, `{}`, false, `{}`},
		{`{}`, `{"a":1}`, false, `{"a":N}`},
		{`{"a":1}`, `{"a":"1"}`, false, `{"a":S}`},
		{`{"a":[1]}`, `{"a":{}}`, false, `{"a":{}}`},
		{`{"a":1}`, `{"a":null}`, false, `{"a":{"<any of>":[N,null]}}`},
		{`{"a":null}`, `{"a":1}`, false, `{"a":{"<any of>":[N,null]}}`},
	} {
		recorded, checked, updated := ofData(c.recorded), ofData(c.now), ofData(c.now)
		if checked.Keep(recorded, false); (spelt(checked) == spelt(recorded)) != c.fits {
			t.Errorf("%s against %s gives %s; it should fit: %v", c.now, c.recorded, spelt(checked), c.fits)
		}
		if updated.Keep(recorded, true); spelt(updated) != c.updated {
			t.Errorf("%s over %s records %s, want %s", c.now, c.recorded, spelt(updated), c.updated)
		}
		next := ofData(c.now)
		if next.Keep(Of(updated.Value()), false); spelt(next) != c.updated {
			t.Errorf("%s does not fit its own update, %s", c.now, c.updated)
		}
	}
}
