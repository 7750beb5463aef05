package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"
	"github.com/tiktoken-go/tokenizer"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/footprint"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// counters are the jobs that load o200k_base and count a text.
var counters = []string{"mcpsnap", "tiktoken-go", "tokenizer"}

var jobs = map[string]job{
	"mcpsnap": onText(func(text string) int {
		return must(footprint.Encoding("o200k_base")).Count(text)
	}),
	"tiktoken-go": onText(func(text string) int {
		tiktoken.SetBpeLoader(loader.NewOfflineLoader())
		return len(must(tiktoken.GetEncoding("o200k_base")).EncodeOrdinary(text))
	}),
	"tokenizer": onText(func(text string) int {
		return must(must(tokenizer.Get(tokenizer.O200kBase)).Count(text))
	}),
	"small-counts": onText(func(text string) (total int) {
		for field := range strings.SplitSeq(text, "},") {
			total += must(footprint.Encoding("o200k_base")).Count(field)
		}
		return total
	}),
	"footprint": func(capture []byte) func() int {
		s := snapshot(capture)
		return func() int {
			c := must(footprint.Encoding("o200k_base"))
			m := footprint.Measure(s, c)
			footprint.Lines(s, c)
			footprint.Waste(s, c)
			return m.Total
		}
	},
}

func onText(count func(text string) int) job {
	return func(input []byte) func() int {
		text := string(input)
		return func() int { return count(text) }
	}
}

func snapshot(capture []byte) *contract.Snapshot {
	v := must(jsonv.Parse(capture))
	s := &contract.Snapshot{Instructions: v.Get("initialize").Get("instructions").Text()}
	for _, tool := range v.Get("tools").Items() {
		s.Tools = append(s.Tools, contract.Tool{Name: tool.Get("name").Text(), Raw: tool.Raw()})
	}
	return s
}

func toolList(capture []byte) []byte { return must(jsonv.Parse(capture)).Get("tools").Raw() }

// BenchmarkFirstCount times the first count in a process, vocabulary included.
// It fails if the counters disagree.
func BenchmarkFirstCount(b *testing.B) {
	for _, capture := range captures() {
		counts := map[int][]string{}
		for _, name := range counters {
			b.Run(capture.name+"/"+name, func(b *testing.B) {
				n := cold(b, name, toolList(capture.read(b)))
				counts[n] = append(counts[n], name)
			})
		}
		if len(counts) > 1 {
			b.Errorf("the counts of %s differ: %v", capture.name, counts)
		}
	}
}

// BenchmarkFootprint times Measure, Lines and Waste in a new process.
func BenchmarkFootprint(b *testing.B) {
	for _, capture := range captures() {
		b.Run(capture.name, func(b *testing.B) { cold(b, "footprint", capture.read(b)) })
	}
}

// BenchmarkSmallCounts counts a tool list field by field, in a new process.
func BenchmarkSmallCounts(b *testing.B) {
	for _, capture := range captures() {
		b.Run(capture.name, func(b *testing.B) { cold(b, "small-counts", toolList(capture.read(b))) })
	}
}

// BenchmarkUnbroken times text on which a plain merge is quadratic.
func BenchmarkUnbroken(b *testing.B) {
	for _, kind := range []string{"letter", "spaces", "cjk", "base64"} {
		for _, kB := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/%dkB", kind, kB), func(b *testing.B) { cold(b, "mcpsnap", unbroken(kind, kB*1000)) })
		}
	}
}
