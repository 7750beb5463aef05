package upstream

import (
	"net/http"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A recording keeps every header but those listed here, since an API may give
// meaning to any name. In the lists, * stands for the rest of a name.
const (
	// connectionHeaders belong to one connection, and are not passed on.
	connectionHeaders = "connection keep-alive proxy-* te trailer transfer-encoding upgrade expect host"
	// commonNoise changes with the client, the route or the moment, in both directions.
	commonNoise = connectionHeaders + " content-length content-encoding content-md5 date via pragma cache-control priority " +
		"*request-id *requestid *correlation-id *trace-id *trace traceparent tracestate baggage x-b3-* x-datadog-* "
	requestNoise = commonNoise + "user-agent *-user-agent accept-encoding accept-charset cookie origin referer sec-* x-forwarded-* " +
		"*idempotency-key x-stainless-* x-stripe-client-* x-goog-api-client amz-sdk-* x-amz-date x-amz-content-sha256 x-ms-date *-timestamp *-nonce"
	responseNoise = commonNoise + "set-cookie server age expires vary alt-svc nel report-to reporting-endpoints server-timing timing-allow-origin " +
		"access-control-* cross-origin-* content-security-policy* permissions-policy referrer-policy strict-transport-security expect-ct p3p " +
		"x-content-type-options x-frame-options x-xss-protection x-download-options x-permitted-* x-dns-prefetch-control x-robots-tag x-powered-by " +
		"cf-* x-cache* x-served-by x-timer x-runtime x-response-time x-envoy-* x-amz-cf-* x-amz-id-2 x-azure-ref x-vercel-* x-fastly-* x-cloud-trace-context"
	// quotaHeaders count down with each request, and matter once the quota is spent.
	quotaHeaders = "x-ratelimit* x-rate-limit* ratelimit*"
)

// listed reports whether a list of headers has the given name, in lower case.
func listed(list, name string) bool {
	for entry := range strings.SplitSeq(list, " ") {
		if start, end, open := strings.Cut(entry, "*"); entry == name || open && strings.HasPrefix(name, start) && strings.HasSuffix(name, end) {
			return true
		}
	}
	return false
}

func mattersInRequest(name, value string) bool {
	// HTTP libraries send these two for "anything".
	return !listed(requestNoise, name) && (name != "accept" || value != "*/*") && (name != "accept-language" || value != "*")
}

// mattersInResponse returns the test for the headers of a response.
func mattersInResponse(method string, status int) func(name, value string) bool {
	spent := status == http.StatusForbidden || status == http.StatusTooManyRequests
	return func(name, _ string) bool {
		return name == "content-length" && method == http.MethodHead || !listed(responseNoise, name) && (spent || !listed(quotaHeaders, name))
	}
}

// writeHeaders returns the headers that matter, in lower case and in order, with
// the given content type. It returns nil for none.
func writeHeaders(header http.Header, contentType string, matters func(name, value string) bool) *jsonv.Value {
	var members []jsonv.Member
	for name, values := range header {
		if name, value := strings.ToLower(name), strings.Join(values, ", "); name != "content-type" && matters(name, value) {
			members = append(members, member(name, jsonv.NewString(strings.ToValidUTF8(value, "\uFFFD"))))
		}
	}
	if contentType != "" {
		members = append(members, member("content-type", jsonv.NewString(contentType)))
	}
	return sortedObject(members)
}

func member(key string, v *jsonv.Value) jsonv.Member { return jsonv.Member{Key: key, Value: v} }

// sortedObject returns nil for no members.
func sortedObject(members []jsonv.Member) *jsonv.Value {
	if members == nil {
		return nil
	}
	slices.SortFunc(members, func(a, b jsonv.Member) int { return strings.Compare(a.Key, b.Key) })
	return jsonv.NewObject(members...)
}
