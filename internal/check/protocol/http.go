package protocol

import (
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// passing reports whether what happened tells of the moment, or of a gateway.
func (e *exchange) passing() bool {
	return e.HTTP == nil || slices.Contains([]int{401, 403, 408, 429, 502, 503, 504}, e.HTTP.Status)
}

var httpFraming = &rule{
	Rule: contract.Rule{
		ID: "http-framing", Check: checkName, Severity: contract.Error,
		Reason: "A response is not framed as streamable HTTP says, and the TypeScript, Python or Go client fails on it.",
		Fix:    "Answer a request as application/json, or as text/event-stream with a blank line after each event. Answer a notification with 202 and no body. Keep a session id to visible ASCII.",
	},
	server: func(p *pass) {
		for _, slip := range p.Transcript.Slips {
			switch slip {
			case transcript.UnfinishedEvent:
				p.report(at(""), "event", "an event stream ends without the blank line that completes its last event")
			case transcript.ByteOrderMark:
				p.report(at(""), "mark", "a JSON body starts with a byte order mark")
			}
		}
	},
	exchange: checkFraming,
}

func checkFraming(p *pass, e *exchange) {
	if e.status()/100 != 2 {
		return
	}
	kind := e.HTTP.Header.Get("Content-Type")
	if name, _, _ := mime.ParseMediaType(kind); e.answer != nil && name != "application/json" && name != "text/event-stream" {
		p.report(at(""), "type", "the answer to %s has the Content-Type %s", e.Method, jsonv.NewString(kind).Brief())
	}
	if strings.ContainsFunc(e.HTTP.Header.Get("Mcp-Session-Id"), func(c rune) bool { return c <= ' ' || c > '~' }) {
		p.warn(at(""), "session", "the session id has a character that is not visible ASCII")
	}
	switch body := strings.TrimSpace(e.HTTP.Body); {
	case !strings.HasPrefix(e.Method, "notifications/"):
	case body != "" && e.status() != http.StatusAccepted:
		p.report(at(""), "notification-body", "a notification gets HTTP %d with the body %s", e.status(), quoted(body))
	case e.status() != http.StatusAccepted:
		p.warn(at(""), "notification-status", "a notification gets HTTP %d, and not 202", e.status())
	}
}

var httpStatus = &rule{
	Rule: contract.Rule{
		ID: "http-status", Check: checkName, Severity: contract.Warning,
		Reason: "Clients and gateways act on the status: 404 makes a client start a new session, 405 tells it that there is no event stream, and 400 that its version or headers are wrong.",
		Fix:    "Answer with the status that the message names.",
		BySDK:  contract.SDKFixes{MCPGo: "With server.WithStateful(true), it knows which sessions have ended."},
	},
	exchange: checkStatus,
}

func checkStatus(p *pass, e *exchange) {
	if e.passing() {
		return
	}
	want := func(status int, fault string) {
		if e.status() != status {
			p.report(at(""), fault, "%s gets HTTP %d, and not %d", e.Purpose, e.status(), status)
		}
	}
	switch e.Purpose {
	case transcript.Stream:
		want(http.StatusMethodNotAllowed, "stream") // An open stream leaves no response in the transcript.
	case transcript.Ending:
		if e.status()/100 == 5 && e.status() != http.StatusNotImplemented {
			p.report(at(""), "delete", "%s gets HTTP %d, and not a success or 405", e.describe(), e.status())
		}
	case transcript.EndedSession:
		want(http.StatusNotFound, "session")
	case transcript.UnknownVersion:
		want(http.StatusBadRequest, "version")
	case transcript.WrongHeader:
		want(http.StatusBadRequest, "header")
	case transcript.UnknownMethod:
		if e.modern() && e.refusal != nil {
			want(http.StatusNotFound, "method")
		}
	case transcript.UnknownTool, transcript.UnknownPrompt, transcript.UnknownResource, transcript.Sample, transcript.Fetch:
		// Legacy clients do not look for a JSON-RPC error in the body of a failure.
		if !e.modern() && (e.refusal != nil || e.Purpose != transcript.Sample && e.Purpose != transcript.Fetch) && e.status()/100 != 2 {
			p.report(at(""), "error", "%s gets HTTP %d, and not 200 with a JSON-RPC error", e.describe(), e.status())
		}
	case transcript.Handshake:
		if e.Method == methodDiscover && e.status()/100 == 5 {
			p.report(at(""), "discover", "%s gets HTTP %d, and not 400 or a JSON-RPC error", e.Method, e.status())
		}
	case transcript.LateCancellation, transcript.UnknownNotification:
		if e.status()/100 == 5 {
			want(http.StatusAccepted, "notification")
		}
	}
}

var originUnchecked = &rule{
	Rule: contract.Rule{
		ID: "origin-unchecked", Check: checkName, Severity: contract.Warning,
		Reason: "The spec has a server refuse an Origin that it does not know. Otherwise a web page can reach it through the user's browser, by DNS rebinding.",
		Fix:    "Answer 403 to a request whose Origin is not on a list of your own.",
		BySDK: contract.SDKFixes{
			Go:          "Wrap the handler in http.NewCrossOriginProtection().Handler.",
			TypeScript1: "Give the transport enableDnsRebindingProtection and allowedOrigins.",
			PythonMCP:   "Give FastMCP a transport_security with allowed_origins.",
			FastMCP:     "Pass a middleware that does so to run or http_app.",
		},
	},
	exchange: func(p *pass, e *exchange) {
		if e.Purpose == transcript.ForeignOrigin && e.status()/100 == 2 {
			p.report(at(""), "", "%s is served", e.Purpose)
		}
	},
}

var authUndiscoverable = &rule{
	Rule: contract.Rule{
		ID: "auth-undiscoverable", Check: checkName, Severity: contract.Error,
		Reason: "A client without a token learns from the 401 where to sign in. The TypeScript and Python clients cannot if it leads to no metadata.",
		Fix:    `Send WWW-Authenticate with each 401. With OAuth, name the resource_metadata in it, and serve there a JSON object with "resource" and "authorization_servers".`,
	},
	exchange: checkChallenge,
}

func checkChallenge(p *pass, e *exchange) {
	if e.Purpose != transcript.NoToken || e.status() != http.StatusUnauthorized {
		return
	}
	var last *exchange
	for _, get := range p.exchanges {
		if get.Purpose == transcript.Metadata {
			last = get
		}
	}
	named, bare := e.HTTP.MetadataURL() != "", e.HTTP.Header.Get("WWW-Authenticate") == ""
	var metadata *jsonv.Value
	if last.status() == http.StatusOK {
		metadata = jsonv.Of([]byte(last.HTTP.Body))
	}
	switch {
	case metadata.Get("resource").Text() != "":
		if len(metadata.Get("authorization_servers").Items()) == 0 {
			p.warn(at(""), "servers", "the resource metadata at %s names no authorization server", quoted(last.Name))
		}
	case bare && last == nil:
		p.warn(at(""), "challenge", "a 401 has no WWW-Authenticate")
	case bare:
		p.report(at(""), "challenge", "a 401 has no WWW-Authenticate, and there is no resource metadata")
	case named && last.status() == http.StatusOK:
		p.report(at(""), "metadata", `the resource metadata at %s is not a JSON object with a "resource"`, quoted(last.Name))
	case named && last.status()/100 == 4 && last.status() != http.StatusTooManyRequests:
		p.report(at(""), "metadata", "the resource metadata at %s, which a 401 names, gets HTTP %d", quoted(last.Name), last.status())
	}
	// A challenge that names no metadata is that of a server with keys of its own.
}
