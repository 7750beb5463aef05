// Package upstream is the check of what a server sends to the APIs that it wraps:
// that its requests are the recorded ones, that they bear out its hints, and, when
// probed, that it copes with an API that fails.
package upstream

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/masking"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

// Options adjust the check. With none, it judges the exchanges in the snapshot.
type Options struct {
	// Traffic is that of a live server. It has the start, and then each call.
	Traffic upstream.Traffic
	// Ways says, for each upstream, how the server was meant to reach us.
	Ways map[string]Way
	// Updating says that changed requests are about to be recorded.
	Updating bool
	// UpdateCommand and RecordCommand are what this user runs. RecordCommand takes
	// the name of one call, or "" for all.
	UpdateCommand string
	RecordCommand func(call string) string
	// Goldens is the folder of the recordings, and SpellMasks writes masks as the user would.
	Goldens    string
	SpellMasks func([]masking.Mask) string
	// Probed are the findings of [Probe], if Probing.
	Probing bool
	Probed  []contract.Finding

	notStarted bool // the server failed before its first call
}

// A Way is how a server's requests come to us.
type Way int

// The ways.
const (
	ByAddress Way = iota // the server was given ${upstream.NAME}
	ByProxy
	InProcess // the test hands the server an address or a RoundTripper
)

// New returns the check.
func New(opts Options) check.Check {
	probes := []*contract.Rule{failureFatal, failureHidden, credentialEchoed, argumentIgnored, argumentUnescaped}
	c := check.Check{
		Name: contract.CheckUpstream,
		Rules: append([]*contract.Rule{
			requestChanged, requestUnrecorded, requestUnsent, recordingFailed, upstreamSilent, upstreamUnnamed, upstreamUnsupported,
			credentialMisdirected, hintFalse, hintDoubtful,
		}, probes...),
		// An update would lose a recording, or take in a request that has none.
		Blocking: []*contract.Rule{requestUnrecorded, requestUnsent, recordingFailed, upstreamSilent, upstreamUnsupported, credentialMisdirected},
		Run: func(p *check.Pass) []contract.Finding {
			return slices.Concat(opts.checkTraffic(p), checkHints(p), opts.Probed)
		},
	}
	if !opts.Probing {
		c.Skipped = probes
	}
	return c
}

// Explains reports whether a finding of this check is the cause of whatever else is
// wrong with its call's result, because the call got an error of ours.
func Explains(f contract.Finding) bool {
	return f.Rule == requestUnrecorded || f.Rule == upstreamUnsupported || f.Rule == recordingFailed
}

// AtStart returns what may have kept a server from starting.
func (opts Options) AtStart() []contract.Finding {
	opts.Traffic.Steps, opts.notStarted = opts.Traffic.Steps[:1], true
	return slices.DeleteFunc(opts.checkTraffic(nil), func(f contract.Finding) bool { return f.Rule == requestUnsent })
}
