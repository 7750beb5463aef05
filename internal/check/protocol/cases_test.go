package protocol_test

import "slices"

// A faultCase is a fake server with a fault, and all that is found in it. With
// the twin's flags in place of the fault's, nothing is.
type faultCase struct{ name, server, fault, twin, want string }

const (
	legacy     = "-protocols legacy"
	modern     = "-protocols modern"
	httpLegacy = "http -protocols legacy"
	httpModern = "http -protocols modern"
	noMethod   = `{"code":-32601,"message":"No"}`
)

func cases() []faultCase {
	return slices.Concat(wireCases(), behaviourCases(), offerCases(), httpCases())
}

func wireCases() []faultCase {
	progress := func(token, value string) string {
		return `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":` + token + `,"progress":` + value + `}}`
	}
	const (
		question = `{"content":"$drop","resultType":"input_required","inputRequests":{"a":{"method":"elicitation/create","params":{"message":"Sure?"}}}}`
		log      = `{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":1}}`
		uncached = `{"ttlMs":"$drop","cacheScope":"$drop"}`
	)
	return []faultCase{
		{"no-server-info", legacy, `-set initialize={"serverInfo":"$drop"}`, "", "error handshake-shape: initialize: missing property 'serverInfo'"},
		{"no-version", legacy, `-set initialize={"serverInfo":{"name":"harbour"}}`, `-set initialize={"serverInfo":{"name":"harbour","version":""}}`,
			"error handshake-shape: initialize.serverInfo: missing property 'version'"},
		{"instructions-null", legacy, `-set initialize={"instructions":null}`, `-set initialize={"instructions":"$drop"}`,
			"error handshake-shape: initialize.instructions: got null, want string"},
		{"capability-true", legacy, `-set initialize={"capabilities":{"tools":true,"prompts":{},"resources":{}}}`, "",
			"error handshake-shape: initialize.capabilities.tools: got boolean, want object"},
		{"older-era-handshake", "", `-set initialize={"instructions":1}`, "", "error handshake-shape: initialize.instructions: got number, want string"},
		{"prompts-null", legacy, `-set prompts/list={"prompts":null}`, `-set prompts/list={"prompts":[]}`, "error page-shape: prompts/list.prompts: got null, want array"},
		{"cursor-null", legacy, `-set tools/list={"nextCursor":null}`, "-page 1", "error page-shape: tools/list.nextCursor: got null, want string"},
		{"cursor-empty", legacy + " -page 1", "-fault end-empty", "-fault empty-cursor", `warning page-shape: a list ends with the nextCursor ""`},
		{"cursor-empty-refused", legacy, "-fault end-empty-error", "", `warning page-shape: a list ends with the nextCursor ""`},
		{"prompts-uncached", modern, "-set prompts/list=" + uncached, "", "error page-shape: prompts/list: missing properties 'ttlMs', 'cacheScope'"},
		{"read-uncached", modern, "-set resources/read=" + uncached, "", "error cache-hints: resources/read: missing properties 'ttlMs', 'cacheScope'"},
		{"read-misshapen", legacy, `-set resources/read={"contents":null}`, "", "error result-shape: result contents: got null, want array"},
		{"result-type-misspelt", modern, `-set tools/call={"resultType":"completed","content":"nope"}`, "",
			"error result-shape: result content: got string, want array\nerror result-type: result resultType is \"completed\""},
		{"undeclared-elicitation", modern, "-set prompts/get=" + question, "",
			"error question-undeclared: the result asks for elicitation/create, but the client did not declare elicitation"},
		{"undeclared-request", legacy, `-before tools/call={"jsonrpc":"2.0","id":"a","method":"roots/list"}`, `-before tools/call={"jsonrpc":"2.0","id":"a","method":"ping"}`,
			"warning question-undeclared: the server sends roots/list, but the client did not declare roots"},
		{"roots-through-a-proxy", legacy + ` -before tools/list={"jsonrpc":"2.0","id":"a","method":"roots/list"}`, "",
			`-set tools/list={"tools":[{"name":"count","title":"Count","description":"Counts.","inputSchema":{"type":"object","properties":{}},"annotations":{"readOnlyHint":true},"_meta":{"fastmcp":{}}}]}`,
			"warning question-undeclared: the server sends roots/list, but the client did not declare roots"},
		{"modern-request", modern, `-before tools/call={"jsonrpc":"2.0","id":"a","method":"ping"}`, "",
			`error message-unasked: the server sends the request "ping" on protocol 2026-07-28`},
		{"modern-log", "-before tools/call=" + log, modern, legacy, "warning message-unasked: the server sends a log message that no request asked for"},

		{"error-null", legacy, `-envelope tools/list={"error":null}`, "", "error answer-shape: response: additional properties 'error' not allowed"},
		{"id-retyped", legacy, `-envelope server/discover={"id":"1"}`, "", `error answer-shape: the request with the id 1 is answered with the id "1"`},
		{"error-without-message", legacy, `-refuse server/discover={"code":-32601}`, "", "error answer-shape: response.error: missing property 'message'"},
		{"garbled-read", httpLegacy, `-envelope resources/read={"jsonrpc":"$drop"}`, "",
			`error answer-shape: a request for an unknown resource (resources/read "mcpsnap://no-such-resource") gets no JSON-RPC answer`},
		{"discover-uncached", modern, "-set server/discover=" + uncached, "", "warning handshake-shape: server/discover: missing properties 'ttlMs', 'cacheScope'"},
		{"pong", legacy, `-set ping={"pong":true}`, `-set ping={"_meta":{}}`, "error answer-shape: ping: additional properties 'pong' not allowed"},
		{"answered-twice", legacy, `-after tools/list={"jsonrpc":"2.0","id":$id,"result":{}}`, "", "warning answer-stray: the server answers a request twice"},
		{"log-without-data", legacy, `-before tools/list={"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info"}}`, "-before tools/list=" + log,
			"warning notification-shape: notifications/message.params: missing property 'data'"},
		{"progress-backwards", legacy, "-before tools/call=" + progress("$token", "2") + "," + progress("$token", "2"),
			"-before tools/call=" + progress("$token", "0") + "," + progress("$token", "0.5"), "warning progress-invalid: progress goes from 2 to 2"},
		{"progress-late", legacy, "-after tools/call=" + progress("$token", "1"), "", "warning progress-invalid: progress comes after the answer"},
		{"progress-unasked", legacy, "-before tools/call=" + progress(`"own"`, "1"), "", `warning progress-invalid: progress comes with the token "own", which no request had`},
	}
}

func behaviourCases() []faultCase {
	return []faultCase{
		{"notification-answered", legacy, "-fault answer-notifications", "", `error answer-stray: the server answers a notification, with error -32601 "Method not found"`},
		{"ping-unknown", "-refuse ping=" + noMethod, legacy, modern, `error ping-refused: ping gets error -32601 "No"`},
		{"ping-refused-but-not-for-its-rate", legacy, `-refuse ping={"code":-32000,"message":"No"}`, `-refuse ping={"code":-32000,"message":"Rate-limited"}`,
			`error ping-refused: ping gets error -32000 "No"`},
		{"ping-unknown-to-older-clients", "", "-refuse ping=" + noMethod, "", `error ping-refused: ping gets error -32601 "No"`},
		{"exit-on-discover", legacy, "-fault exit-on-discover", "", "error server-stops: the server stops serving after server/discover"},
		{"exit-on-cancel", legacy, "-exit-on notifications/cancelled", "",
			"error server-stops: the server stops serving after the cancellation of a request that has ended (notifications/cancelled)"},
		{"exit-on-read", legacy, "-exit-on prompts/get", "", `error server-stops: the server stops serving after a request for an unknown prompt (prompts/get "mcpsnap-no-such-name")`},
		{"concurrent-calls-hang", legacy, "-fault overlap-hangs", "", `error server-stops: the server stops serving after two requests at once (tools/call "count")`},
		{"id-zero", legacy, "-fault falsy-id", "", "error request-unanswered: the server does not answer a request whose id is 0 (ping)"},
		{"id-zero-in-both-eras", "http", "-fault falsy-id", "", "error request-unanswered: a request whose id is 0 (server/discover) gets no answer with that id"},
		{"unknown-method-ignored", legacy, "-ignore mcpsnap/no-such-method", "",
			"warning request-unanswered: the server does not answer a request with an unknown method (mcpsnap/no-such-method)"},
		{"arguments-required", legacy, "-fault needs-arguments", "", `error arguments-required: the call works with "arguments": {}, and fails without`},
		{"params-required", legacy, "-fault needs-params", "", `error arguments-required: tools/list works with "params": {}, and fails without`},
		{"ids-as-text", legacy + ` -before tools/call={"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":$token,"progress":1}}`, "-fault text-ids", "",
			`error answer-shape: the request with the id 1 is answered with the id "1"` + "\n" +
				`warning progress-invalid: progress comes with the token "7001", which no request had`},
		{"answer-for-id-0", legacy, `-before tools/call={"jsonrpc":"2.0","id":0,"result":{}}`, "",
			"warning answer-stray: the server answers with the id 0, which no request had"},
		{"ignores-stdin-close", legacy, "-fault linger", "", "warning stdin-ignored: the server is still running 2 seconds after its stdin was closed"},
		{"unknown-tool-wrong-code", legacy, "-fault wrong-code", "", `warning unknown-name: a call of an unknown tool gets error -32601 "Method not found"`},
		{"unknown-tool-succeeds", legacy, "-fault accept-unknown", "",
			`warning unknown-name: a call of an unknown tool gets the result {"content":[{"type":"text","text":"There is no such tool."}]…`},
		{"newer-version-refused", "-protocols 2025-06-18", "-fault refuse-newer", "",
			`error version-negotiation: initialize for 2025-11-25 gets error -32022 "Unsupported protocol version", though the server speaks 2025-06-18`},
		{"version-unserved", modern, `-set server/discover={"supportedVersions":["2026-07-28","2025-11-25"]}`, "",
			`error version-negotiation: server/discover lists 2025-11-25, but initialize for it gets error -32022 "Unsupported protocol version"`},
	}
}

func offerCases() []faultCase {
	const (
		logging = `-set initialize={"capabilities":{"tools":{},"prompts":{},"resources":{},"logging":{}}}`
		link    = `-set tools/call={"content":[{"type":"resource_link","name":"n","uri":"note://`
		page    = `-set resources/read={"contents":[{"uri":"ui://notes/chart.html","text":"","mimeType":"text/html`
	)
	resource := func(members string) string { return `-set resources/list={"resources":[{"name":"n",` + members + `}]}` }
	const first = `"uri":"note://first"`
	return []faultCase{
		{"resources-served-undeclared", legacy, "-fault resources-undeclared", `-fault resources-undeclared -set resources/list={"resources":[]}`,
			"error capability-undeclared: capabilities lack resources, but resources/list gives 1"},
		{"logging-unserved", legacy + " " + logging, "-refuse logging/setLevel=" + noMethod, "",
			`warning capability-unserved: capabilities offer logging/setLevel, but it gets error -32601 "No"`},
		{"templates-unserved", legacy, "-fault no-templates", "", `warning capability-unserved: capabilities offer resources/templates/list, but it gets error -32601 "Method not found"`},
		{"listed-resource-unreadable", legacy, "-fault unreadable", `-refuse resources/read={"code":-32603,"message":"ECONNREFUSED"}`,
			`error resource-unreadable: the listed resource "note://first" cannot be read: error -32602 "Unknown name: note://first"`},
		{"unreadable-in-words", legacy, `-refuse resources/read={"code":0,"message":"Unknown"}`, `-refuse resources/read={"code":0,"message":"Failed"}`,
			`error resource-unreadable: the listed resource "note://first" cannot be read: error 0 "Unknown"`},
		{"prompt-refused", legacy, `-refuse prompts/get={"code":-32602,"message":"No"}`, `-refuse prompts/get={"code":-32603,"message":"No"}`,
			`error prompt-unavailable: the listed prompt "welcome" cannot be got: error -32602 "No"`},
		{"template-as-resource", legacy, "-fault template-as-resource", "", `error listed-uri-invalid: the resource "note://{id}" is a template`},
		{"no-scheme", legacy, resource(`"uri":"/notes"`), "", `error listed-uri-invalid: the URI "/notes" has no scheme`},
		{"bad-template", legacy, `-set resources/templates/list={"resourceTemplates":[{"name":"n","uriTemplate":"a:{b"}]}`,
			`-set resources/templates/list={"resourceTemplates":[{"name":"n","uriTemplate":"a:{+b}{?c,d*}"}]}`, `warning listed-uri-invalid: the template "a:{b" is not one of RFC 6570`},
		{"link-broken", legacy, link + `gone"}]}`, link + `first"}]}`,
			`warning link-broken: the result links to "note://gone", which cannot be read: error -32602 "Unknown name: note://gone"`},
		{"link-without-scheme", legacy, `-set tools/call={"content":[{"type":"resource_link","name":"n","uri":"gone"}]}`, "",
			`error result-uri-invalid: result content[].uri is "gone", which has no scheme`},
		{"icon-path", legacy, resource(first + `,"icons":[{"src":"icon.png"}]`), resource(first + `,"icons":[{"src":"https://a.example/i.png","sizes":["48x48","any"]}]`),
			`warning icon-invalid: resources note://first.icons: clients cannot load "icon.png"`},
		{"meta-key", legacy, resource(first + `,"_meta":{"a/b/c":1}`), resource(first + `,"_meta":{"com.example/b_c":1,"openai/toolInvocation/invoking":""}`), `warning meta-key-invalid: "a/b/c" is not a valid key of _meta`},
		{"duplicate", legacy, resource(first + `},{"name":"m",` + first), "", "warning entry-duplicate: resources note://first is listed more than once"},

		{"app-csp-dropped-on-read", legacy + " -mode app", "-fault app-csp-listed", "",
			`warning app-settings: the app "ui://notes/chart.html" has csp on its entry in the list, but not in _meta.ui of what is read`},
		{"app-missing", legacy + ` -mode app -set resources/list={"resources":[]}`, "-fault unreadable", "",
			`error app-resource: the app "ui://notes/chart.html" cannot be read: error -32602 "Unknown name: ui://notes/chart.html"`},
		{"app-type", legacy + ` -mode app -set resources/list={"resources":[]}`, page + `"}]}`, page + `;profile=mcp-app"}]}`,
			`error app-resource: the content of the app "ui://notes/chart.html" has the mimeType "text/html"`},
	}
}

func httpCases() []faultCase {
	return []faultCase{
		{"http-notification-200", httpLegacy, "-fault notification-200", "", `error http-framing: a notification gets HTTP 200 with the body "null"`},
		{"text-plain", httpModern, "-fault text-plain", "", `error http-framing: the answer to server/discover has the Content-Type "text/plain"`},
		{"unfinished-event", "http", "-fault unfinished-event", "-sse", "error http-framing: an event stream ends without the blank line that completes its last event"},
		{"http-origin-unchecked", "http", "-fault any-origin", "", "warning origin-unchecked: a request from a foreign Origin is served"},
		{"http-401-bare", "http -token " + token, "-fault bare-401", "", "error auth-undiscoverable: a 401 has no WWW-Authenticate, and there is no resource metadata"},
		{"metadata-missing", "http -token " + token, "-fault no-metadata", "",
			`error auth-undiscoverable: the resource metadata at "/.well-known/oauth-protected-resource/mcp", which a 401 names, gets HTTP 404`},
		{"undying-session", httpLegacy + " -sessions", "-fault undying-session", "", "warning http-status: a request in a session that DELETE has ended gets HTTP 200, and not 404"},
		{"delete-fails", httpLegacy + " -sessions", "-fault delete-fails", "", "warning http-status: the end of a session (DELETE) gets HTTP 500, and not a success or 405"},
		{"exit-on-delete", httpLegacy + " -sessions", "-exit-on DELETE", "", "error server-stops: the server stops serving after the end of a session (DELETE)"},
		{"exit-over-http", "http", "-exit-on mcpsnap/no-such-method", "", "error server-stops: the server stops serving after a request with an unknown method (mcpsnap/no-such-method)"},
		{"connection-dropped", httpLegacy, "-drop ping", "", "error request-unanswered: the server does not answer a ping (ping)"},
		{"version-header", httpLegacy, "-fault any-header", "", "warning http-status: a request in an unknown protocol version gets HTTP 200, and not 400"},
		{"modern-headers", httpModern, "-fault any-header", "", "warning http-status: a request with an unknown method gets HTTP 200, and not 404\n" +
			"warning http-status: a request in an unknown protocol version gets HTTP 200, and not 400\n" +
			"warning http-status: a request whose Mcp-Method header is not its method gets HTTP 200, and not 400"},
	}
}
