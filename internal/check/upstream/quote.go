package upstream

import (
	"cmp"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

// The bounds of what a finding quotes.
const (
	mostLines = 20
	mostWidth = 160
)

// diff shows each difference as the value that was, and the one that is.
func diff(differences []upstream.Difference) string {
	var lines []string
	for _, d := range differences {
		// Of two long values, show the part where they go apart.
		same := 0
		for same < len(d.Was) && same < len(d.Now) && d.Was[same] == d.Now[same] {
			same++
		}
		for i, value := range []string{d.Was, d.Now} {
			if same > mostWidth/2 {
				value = "…" + value[text.RuneStart(value, same-mostWidth/4):]
			}
			if value != "" {
				lines = append(lines, "-+"[i:i+1]+" "+d.Path+": "+text.Clip(value, mostWidth))
			}
		}
	}
	return text.ClipLines(strings.Join(lines, "\n"), mostLines)
}

// toPaste returns a request as a recording holds it, with a response to fill in.
func toPaste(e contract.Exchange) string {
	const most = 2000
	request := jsonv.NewObject().With("upstream", jsonv.NewString(e.Upstream)).With("method", jsonv.NewString(e.Method)).With("path", jsonv.NewString(e.Path))
	for _, m := range jsonv.Of(e.Request).Members() {
		request = request.With(m.Key, m.Value)
	}
	return `{"exchanges": [{` + "\n" + `  "request": ` + text.Clip(request.String(), most) + ",\n" + `  "response": {"status": 200, "json": {}}` + "\n}]}"
}

// requestText quotes what a request says, but for its headers.
func requestText(e contract.Exchange) string {
	var lines []string
	for _, m := range jsonv.Of(e.Request).Members() {
		if m.Key != "headers" {
			lines = append(lines, m.Key+": "+text.Clip(m.Value.String(), 2*mostWidth))
		}
	}
	return strings.Join(lines, "\n")
}

func responseText(e contract.Exchange) string {
	response := jsonv.Of(e.Response)
	return text.Clip(cmp.Or(response.Get("json").String(), strings.TrimSpace(response.Get("text").Text())), 2*mostWidth)
}

// answerText quotes what a model would read of an answer.
func answerText(a contract.Answer) string {
	result := jsonv.Of(a.Result)
	said := cmp.Or(result.Get("content").Child("0").Get("text").Text(), result.Get("structuredContent").String(), jsonv.Of(a.Error).Get("message").Text())
	return text.Clip(strings.TrimSpace(text.ClipLines(said, 3)), 2*mostWidth)
}

// either joins some alternatives: "a, b or c".
func either(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " or " + items[last]
	}
	return strings.Join(items, "")
}
