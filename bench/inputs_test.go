package bench

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

// A namedCapture gives what a server advertises, as the corpus would hold it.
type namedCapture struct {
	name string
	read func(*testing.B) []byte
}

func captures() []namedCapture {
	list := []namedCapture{
		{"todoist", func(b *testing.B) []byte { return corpus.Read(b, "todoist-mcp@11.0.0.json") }},
	}
	for _, n := range []int{3, 500, 5000} {
		list = append(list, namedCapture{fmt.Sprintf("%d-tools", n), func(*testing.B) []byte { return generated(n) }})
	}
	return list
}

// generated returns the capture of a server with n tools of about 1 kB each.
func generated(n int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	known := strings.Fields(`the a of to for with when note task project label filter comment owner
		returns creates updates removes finds matching optional archived recent identifier page cursor`)
	word := func() string {
		w := known[random.IntN(len(known))]
		if random.IntN(10) == 0 { // a word of the server's own, which is no token
			w += string([]byte{'a' + byte(random.IntN(26)), 'a' + byte(random.IntN(26))})
		}
		return w
	}
	phrase := func(words int) string {
		list := make([]string, words)
		for i := range list {
			list[i] = word()
		}
		return strings.Join(list, " ") + "."
	}
	object := func() string {
		fields := make([]string, 4)
		for i := range fields {
			fields[i] = fmt.Sprintf(`"%s%d":{"type":"string","description":%q}`, word(), i, phrase(8))
		}
		return `{"type":"object","properties":{` + strings.Join(fields, ",") + `}}`
	}
	tools := make([]string, n)
	for i := range tools {
		tools[i] = fmt.Sprintf(`{"name":"%s-%d","description":%q,"inputSchema":%s,"outputSchema":%s}`,
			word(), i, phrase(20), object(), object())
	}
	return []byte(`{"tools":[` + strings.Join(tools, ",") + `]}`)
}

// unbroken returns about size bytes of one kind of text, with no break in it.
func unbroken(kind string, size int) []byte {
	random := rand.NewChaCha8([32]byte{})
	switch kind {
	case "letter":
		return []byte(strings.Repeat("a", size))
	case "spaces":
		return []byte(strings.Repeat(" ", size))
	case "cjk":
		common := []rune("的一是不了人我在有他这中大来上国个到说们为子和你地出道也时年")
		text := make([]rune, size/3)
		for i := range text {
			text[i] = common[random.Uint64()%uint64(len(common))]
		}
		return []byte(string(text))
	}
	data := make([]byte, size/4*3)
	must(random.Read(data))
	return base64.StdEncoding.AppendEncode(nil, data)
}

// listing returns the capture of a server whose one tool gives n rows.
func listing(n int) []byte {
	rows := make([]string, n)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"id":"%08x-0000-4000-8000-000000000000","text":"Row number %d."}`, i*7919, i)
	}
	data := `{"rows":[` + strings.Join(rows, ",") + `]}`
	return fmt.Appendf(nil, `{"tools":[{"name":"list","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object"},
		"outputSchema":{"type":"object","properties":{"rows":{"type":"array","items":{"type":"object",
			"properties":{"id":{"type":"string","format":"uuid"},"text":{"type":"string"}}}}}}}],
		"results":{"list":{"content":[{"type":"text","text":%q}],"structuredContent":%[1]s}}}`, data)
}
