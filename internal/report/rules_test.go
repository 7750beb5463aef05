package report

import (
	"bytes"
	"os"
	"testing"

	"github.com/mcpsnap/mcpsnap/internal/suite"
)

func TestRulesPageIsCurrent(t *testing.T) {
	var want bytes.Buffer
	if err := WriteRules(&want, suite.Rules(), Options{Format: Markdown}); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../docs/rules.md"); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("docs/rules.md is stale (%v); run: go run ./cmd/mcpsnap rules -format markdown > docs/rules.md", err)
	}
}
