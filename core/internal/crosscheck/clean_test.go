package crosscheck

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/mcpsnap/mcpsnap/annotations"
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/core"
	"github.com/mcpsnap/mcpsnap/internal/check/compat"
	"github.com/mcpsnap/mcpsnap/nullability"
)

// awkward has a field of each kind that go-sdk's inference gets wrong.
type awkward struct {
	List    []*string
	Pointer *bool
	Bytes   []byte
	Message json.RawMessage
	Any     any
	Anys    []any
	Object  map[string]any
	Counts  map[int]uint8
	Set     map[string]none
	When    time.Time
	Quoted  int64   `json:",string"`
	Ratio   float64 `json:",string"`
	Word    string  `json:",string"`
	Span    span
	Hash    [4]byte
	Small   []uint16 `maximum:"255"`
	Tree    tree
	Raw     []*int `json:"raw"`
}

func TestWhatIsAdvertisedPassesTheChecks(t *testing.T) {
	full, bare, batch := returning[awkward](awkward{}), returning[none](none{}), returning[any](core.BatchResult[none]{})
	full.Verbatim, bare.Name, batch.Name = []string{"raw"}, "bare", "batch"
	full.Description, bare.Description, batch.Description = "Full.", "Bare.", "Batch."
	snapshot := &contract.Snapshot{Name: "test"}
	for _, tool := range list(t, serve(t, full, bare, batch)) {
		snapshot.Tools = append(snapshot.Tools, contract.Tool{Name: tool.Name, Raw: json.RawMessage(encode(t, tool))})
	}
	for _, finding := range slices.Concat(nullability.Check(snapshot), annotations.Check(snapshot, nil), compat.New(compat.Options{}).On(snapshot)) {
		t.Errorf("%s: %s [%s]", finding.Tool, finding.Message, finding.Rule.ID)
	}
}
