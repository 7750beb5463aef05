package upstream

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/text"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

var upstreamSilent = &contract.Rule{
	ID: "upstream-silent", Check: contract.CheckUpstream, Severity: contract.Error, Final: true,
	Reason: "The server may be going round mcpsnap to the real API, where nothing is recorded, replayed or checked.",
	Fix:    "Have the server use the address, the RoundTripper or the proxy that it is given. If it no longer uses the API, remove the upstream and its recordings.",
}

// checkSilence finds the upstreams for which no request has come. That is an error
// if a recording would be lost, or if a run that records has got nothing at all.
func (opts Options) checkSilence(steps []step) (findings []contract.Finding, silent map[string]bool) {
	heard, expected, recording := map[string]bool{}, map[string][]string{}, false
	failed := map[string]bool{} // a call that was to use the upstream has failed
	for _, o := range steps {
		for _, e := range o.Exchanges {
			heard[e.Upstream] = true
		}
		for _, e := range o.Recorded {
			expected[e.Upstream] = append(expected[e.Upstream], e.Endpoint())
			failed[e.Upstream] = failed[e.Upstream] || o.failedUnexpectedly()
		}
		if slices.ContainsFunc(o.Refusals, func(r upstream.Refusal) bool { return r.Cause == upstream.Unsupported }) {
			return nil, nil // requests did come
		}
		recording = recording || o.Record
	}
	silent = map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(opts.Ways)) {
		// Without calls, or while another upstream is in use, nothing may be due.
		if heard[name] || expected[name] == nil && (len(opts.Traffic.Steps) == 1 || len(heard) > 0 && !recording) {
			continue
		}
		f := upstreamSilent.At(contract.Place{In: contract.InUpstream, Path: name}, "no request arrived for the upstream "+name)
		if expected[name] != nil {
			f.Detail = "Recorded, and no longer sent: " + text.List(slices.Compact(expected[name]), 3)
			f.Fix = opts.likelyCause(name) + " If the server no longer uses this API, remove the upstream and its recordings."
			if failed[name] {
				f.Fix = "Mend the call first, if it failed before it could send its request. " + opts.likelyCause(name)
			}
		} else if f.Fix = opts.likelyCause(name); !recording || len(heard) > 0 {
			f.Severity = contract.Warning
		}
		findings, silent[name] = append(findings, f), true
	}
	return findings, silent
}

func (opts Options) likelyCause(name string) string {
	variable := "${" + upstream.Variable(name) + "}"
	switch {
	case opts.Ways[name] == InProcess:
		return fmt.Sprintf("Give the server the URL(%q) or the Client() of its mcptest.Upstreams.", name)
	case opts.Ways[name] == ByAddress:
		return "Check that the server reads the setting that holds " + variable + ", and that some sample call uses the API."
	case opts.Traffic.Distrusted:
		return "The server came to the proxy, but did not trust its certificate. Its HTTP client must read SSL_CERT_FILE, REQUESTS_CA_BUNDLE or " +
			"NODE_EXTRA_CA_CERTS, which Go does not on macOS and Windows. Or give the server " + variable + " as its base URL."
	}
	return strings.Join([]string{
		"Give the server " + variable + " as its base URL, or have its HTTP client heed HTTPS_PROXY.",
		"Node does from 22.21 and 24, aiohttp needs trust_env=True, a Go http.Transport needs Proxy: http.ProxyFromEnvironment,",
		"and Go sends nothing for localhost to a proxy.",
	}, " ")
}
