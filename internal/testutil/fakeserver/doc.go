// Package fakeserver is an MCP server for tests. It is written without an SDK,
// so that it can send anything. [Main] runs it as a command and [Handler] as an
// HTTP handler, both with these flags:
//
//	-file FILE       replay {"initialize", "tools", "prompts", "resources",
//	                 "resourceTemplates", "results", "errors"}. All are optional;
//	                 the last two map the name of a tool or prompt, or a URI, to
//	                 a result or a JSON-RPC error object. Without "initialize",
//	                 the lists that are there are declared
//	-mode MODE       serve built-in content in place of a file; see below
//	-echo-env NAME   the variable that the echo mode shows (FAKE_SECRET)
//	-protocols LIST  the versions that it speaks, with commas, newest first;
//	                 or all (the default), legacy or modern
//	-page N          entries on a page (all of them)
//	-fault LIST      misbehave in the ways named, with commas; see below
//	-delay TIME      wait before reading anything, like a slow start
//	-log FILE        append each message received to FILE, one a line
//	-pids FILE       append the ID of each process to FILE, one a line
//	-sse             over HTTP, answer with event streams and not plain JSON
//	-sessions        over HTTP, give each legacy client a session
//	-token TOKEN     over HTTP, want this bearer token, and serve resource metadata
//	-http FILE       Main only: serve HTTP on loopback until killed, and write
//	                 the URL to FILE
//
// These change how one method is answered:
//
//	-set METHOD=OBJECT       set members of its result; "$drop" removes one
//	-envelope METHOD=OBJECT  the same for the whole response
//	-refuse METHOD=ERROR     answer with this JSON-RPC error object
//	-before METHOD=MESSAGES  send these first, parted by commas; $id and $token
//	                         stand for the request's id and progress token
//	-after METHOD=MESSAGES   send these after the answer
//	-ignore METHOD           never answer
//	-late METHOD             answer after 2 seconds; on stdio, nothing else meanwhile
//	-drop METHOD             over HTTP, close the connection
//	-exit-on METHOD          exit; over HTTP, close every connection from then on.
//	                         That METHOD may be one of HTTP
//
// # Modes
//
//	plain   (the default) read-only tools greet {name} and count, a prompt
//	        welcome, a resource note://first and a template
//	app     as plain, and count is shown in the MCP App ui://notes/chart.html
//	random  tools create {title}, and read-only get {id} and list. IDs, times,
//	        and the order of tools, keys and listed items differ on every run.
//	        An item is {id, title, createdAt}, and list gives {items, at}
//	echo    read-only tools echo and fail. The request's URL and headers and a
//	        variable show in the instructions, descriptions, results and
//	        errors, and in what the faults print
//
// # Faults
//
// On any transport:
//
//	hang               never answers
//	hang-list          never answers tools/list
//	hang-call          never answers a call of the first tool
//	page-error         fails the last page of tools/list
//	no-templates       answers the template list with -32601
//	template-error     answers the template list with -32603
//	no-prompts         declares prompts, and answers their list with -32601
//	repeat-cursor      always gives the same cursor
//	endless-pages      always gives a new cursor
//	empty-cursor       has "" as the cursor of the second page, as the spec allows
//	end-empty          ends a list with "", and takes that for the start
//	end-empty-error    ends a list with "", and refuses that with -32602
//	endless            answers tools/list with a message that never ends
//	deep               lists a tool that is nested 600 levels deep
//	many-tools         lists 100,001 tools
//	notify             sends notifications before each page
//	endless-notify     answers tools/list with notifications only
//	ignore-discover    is legacy, and never answers server/discover
//	refuse-initialize  is legacy, and refuses initialize after server/discover
//	refuse-newer       is legacy, and refuses a version that it does not speak
//	initialize-once    refuses a second initialize
//	same-version       answers a second initialize with the version of the first
//	falsy-id           takes a request with the id 0 for a notification
//	unreadable         says of every resource that it is unknown
//	needs-arguments    refuses a call that has no "arguments"
//	needs-params       refuses a request that has no "params"
//	text-ids           sends ids and progress tokens back as strings
//	wrong-code         refuses an unknown tool with -32601
//	accept-unknown     answers an unknown tool with a success
//	app-csp-listed     leaves a resource's _meta out of what is read
//	template-as-resource  lists a template among its resources
//	resources-undeclared  leaves resources out of its capabilities
//
// On stdio:
//
//	answer-notifications  refuses each notification, with a null id
//	overlap-hangs      answers nothing more once two calls overlap
//	exit               writes to stderr and exits with code 3 at the start
//	exit-on-discover   is legacy, and exits likewise on server/discover
//	stall-on-discover  is legacy, and answers nothing after server/discover
//	exit-on-call       exits likewise on a call
//	stdout-log         writes a line of text to stdout at the start
//	stdout-json-log    writes a JSON log line to stdout before a list
//	linger             outlives its stdin, and ignores SIGTERM
//	grandchild         starts a process that lingers and holds its pipes
//
// Over HTTP:
//
//	401       answers with a challenge
//	404       answers that there is no such page
//	html      answers with a web page
//	redirect  redirects to another port of loopback
//
//	any-origin        serves a request from any Origin
//	any-header        looks at neither the version nor the method in the headers
//	bare-401          has neither a challenge nor resource metadata
//	no-metadata       names resource metadata that it does not serve
//	undying-session   takes a DELETE, and keeps the session
//	delete-fails      answers a DELETE with 500
//	notification-200  answers a notification with 200 and null
//	text-plain        sends JSON as text/plain
//	unfinished-event  leaves out the blank line after an event
package fakeserver
