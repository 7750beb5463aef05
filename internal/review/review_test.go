package review_test

import (
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/capture"
	"github.com/mcpsnap/mcpsnap/internal/review"
	"github.com/mcpsnap/mcpsnap/internal/testutil/corpus"
)

func BenchmarkCompareGitHub(b *testing.B) {
	var versions [2]review.Version
	for i, name := range []string{"github-mcp-server@2026-02-21-d982175.json", "github-mcp-server@2026-08-20-64a49f3.json"} {
		var err error
		if versions[i].Snapshot, err = capture.ParseSaved(corpus.Read(b, name)); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := review.Compare("", versions[0], versions[1], review.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
