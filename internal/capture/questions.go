package capture

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// What no server has.
const (
	unknownName    = "mcpsnap-no-such-name"
	unknownURI     = "mcpsnap://no-such-resource"
	unknownMethod  = "mcpsnap/no-such-method"
	unknownVersion = "2999-01-01"
)

// Questions say how far [Session.Ask] may go.
type Questions struct {
	// Repeatable are the sample calls that may be made again.
	Repeatable []contract.Call
	// Changed says that a sample call may have changed what the server has.
	// Unchanged are the calls after which none did, so that their links must hold.
	Changed   bool
	Unchanged []contract.Call
	// Fetch allows reading some resources, and getting some prompts.
	Fetch bool
}

// Ask puts to the server what real clients do, and keeps the outcome in the
// transcript. A question may stop a faulty server, so only [Session.TryOlder]
// and Close can follow. Nothing is asked of a server that failed a sample call.
func (s *Session) Ask(ctx context.Context, snap *contract.Snapshot, q Questions) {
	if slices.ContainsFunc(snap.Calls, func(c contract.Call) bool { return c.Failure != "" }) {
		s.spent = true
	}
	a := s.asker(ctx)
	// It may be the last call's very job to end the server.
	if q.Changed && a.ready() && !a.survives(&outgoing{}) {
		return
	}
	a.askBasics()
	a.askCapabilities(snap)
	a.askUnknownNames(snap)
	a.repeat(q.Repeatable)
	if q.Fetch {
		a.fetchOffered(snap, q)
	}
	a.askHTTP()
}

// askLegacy is Ask for the legacy session of a server that has both eras.
func (s *Session) askLegacy(ctx context.Context) {
	a := s.asker(ctx)
	a.askBasics()
	for _, kind := range []listKind{promptList, resourceList} {
		if s.declares(kind.capability) {
			a.ask(&outgoing{method: kind.method, purpose: transcript.Declared})
		}
	}
	a.askHTTP()
}

// askBasics asks what holds for any server, whatever it offers.
func (a *asker) askBasics() {
	if !modern(a.protocol) && a.askPlainly("ping", transcript.Ping, "") {
		a.cheap = "ping"
	}
	a.askPlainly(a.cheap, transcript.StringID, `"mcpsnap"`)
	a.askPlainly(a.cheap, transcript.ZeroID, "0")
	if !modern(a.protocol) && a.declares("tools") {
		// The TypeScript and Python clients list so.
		if m := (&outgoing{method: toolList.method, purpose: transcript.NoParams}); !a.ask(m) || m.err != nil {
			a.ask(&outgoing{method: toolList.method, purpose: transcript.Fence})
		}
	}
	if !modern(a.protocol) || !a.overHTTP() { // where a modern client sends no notifications
		a.tell(transcript.LateCancellation, methodCancelled, `"requestId":"mcpsnap"`)
		a.tell(transcript.UnknownNotification, "notifications/"+unknownMethod)
	}
	a.askUnknown(&outgoing{method: unknownMethod, purpose: transcript.UnknownMethod})
}

// askCapabilities tries what the server declares and a listing has not used, and
// what it does not declare.
func (a *asker) askCapabilities(snap *contract.Snapshot) {
	for _, kind := range []listKind{toolList, promptList, resourceList} {
		if !a.declares(kind.capability) {
			a.askUnknown(&outgoing{method: kind.method, purpose: transcript.Undeclared})
		}
	}
	a.askCompletion(snap)
	if modern(a.protocol) {
		a.askToListen()
		return
	}
	if a.declares("logging") {
		// Others may share a server that is reached over HTTP, so its level stays as it is.
		level := "info"
		if a.overHTTP() {
			level = unknownName
		}
		a.askUnknown(&outgoing{method: "logging/setLevel", purpose: transcript.Declared}, param("level", quote(level)))
	}
	if jsonv.Of(a.capabilities).Get("resources").Get("subscribe").IsTrue() && len(snap.Resources) > 0 && !a.deaf {
		uri := param("uri", quote(jsonv.Of(snap.Resources[0]).Get("uri").Text()))
		subscribe := &outgoing{method: "resources/subscribe", purpose: transcript.Declared}
		if a.askSlowly(subscribe, uri) {
			a.askSlowly(&outgoing{method: "resources/unsubscribe", purpose: transcript.Declared}, uri)
		}
	}
}

// askCompletion asks for the values of the first argument that any prompt has.
func (a *asker) askCompletion(snap *contract.Snapshot) {
	purpose := transcript.Declared
	if !a.declares("completions") {
		purpose = transcript.Undeclared
	}
	for _, raw := range snap.Prompts {
		prompt := jsonv.Of(raw)
		if argument := prompt.Get("arguments").Child("0").Get("name").Text(); argument != "" && !a.deaf {
			a.askSlowly(&outgoing{method: "completion/complete", purpose: purpose},
				fmt.Sprintf(`"ref":{"type":"ref/prompt","name":%s}`, quote(prompt.Get("name").Text())),
				fmt.Sprintf(`"argument":{"name":%s,"value":""}`, quote(argument)))
			return
		}
	}
}

// askToListen opens the stream on which a modern server tells of changes. A
// server that serves it leaves the request open, so it is cancelled.
func (a *asker) askToListen() {
	if !jsonv.Of(a.capabilities).Get("tools").Get("listChanged").IsTrue() || !a.ready() {
		return
	}
	m := a.start(a.ctx, &outgoing{method: "subscriptions/listen", purpose: transcript.Declared}, `"notifications":{"toolsListChanged":true}`)
	if a.survives(m) && !happened(m.done) {
		a.conn.abort(m.id, errClosed)
		a.tell(transcript.GivingUp, methodCancelled, fmt.Sprintf(`"requestId":%d`, m.id))
	}
}

func (a *asker) askUnknownNames(snap *contract.Snapshot) {
	if a.declares("tools") {
		a.askUnknown(a.about(transcript.UnknownTool, contract.CallTool, unknownName, json.RawMessage("{}")))
	}
	if len(snap.Prompts) > 0 { // SDKs declare prompts even for none, and Python's is slow to refuse one.
		a.askUnknown(a.about(transcript.UnknownPrompt, contract.GetPrompt, unknownName, json.RawMessage("{}")))
	}
	if a.declares("resources") && !a.deaf {
		a.askSlowly(a.about(transcript.UnknownResource, contract.ReadResource, unknownURI, nil))
	}
}

// about returns a request for a tool, prompt or resource, and its params. Nil
// arguments are left out.
func (s *Session) about(purpose transcript.Purpose, method contract.Method, name string, args json.RawMessage) (*outgoing, string) {
	m := &outgoing{method: string(method), purpose: purpose, call: &call{name: name, args: args}}
	params := param("name", quote(name))
	if method == contract.ReadResource {
		params = param("uri", quote(name))
	}
	if i := slices.IndexFunc(s.tools, func(t contract.Tool) bool { return t.Name == name }); i >= 0 && method == contract.CallTool {
		m.call.tool = s.tools[i].Raw
	}
	if args != nil && method != contract.ReadResource {
		params += "," + param("arguments", args)
	}
	return m, params
}

// repeat makes one sample call again without its empty arguments, and one twice
// at once. With no such call, two requests of another kind overlap.
func (a *asker) repeat(calls []contract.Call) {
	calls = slices.DeleteFunc(slices.Clone(calls), func(c contract.Call) bool {
		return c.Method != contract.CallTool || len(c.Result) > largeResult || c.Failed() || a.record.longest(c.Name) > a.patience()/4
	})
	if i := slices.IndexFunc(calls, func(c contract.Call) bool { return len(jsonv.Of(c.Sent).Members()) == 0 }); i >= 0 {
		m, params := a.about(transcript.NoArguments, contract.CallTool, calls[i].Name, nil)
		if !a.ask(m, params) || m.err != nil || string(m.result.get("isError").raw) == "true" {
			// The tool may fail by now in any case.
			a.askSlowly(a.about(transcript.Fence, contract.CallTool, calls[i].Name, json.RawMessage("{}")))
		}
	}
	if !a.ready() {
		return
	}
	var pair []*outgoing
	for range 2 {
		if len(calls) == 0 {
			pair = append(pair, a.start(a.ctx, &outgoing{method: a.cheap, purpose: transcript.Overlap}))
			continue
		}
		args, _ := compactObject(calls[0].Sent) // It has been sent once.
		m, params := a.about(transcript.Overlap, contract.CallTool, calls[0].Name, args)
		pair = append(pair, a.start(a.ctx, m, params))
	}
	a.await(pair...)
}

// askSlowly is ask for a request that may wait for a backend. If that takes long,
// nothing is held against the server, and it is asked no more. It reports whether
// the request succeeded.
func (a *asker) askSlowly(m *outgoing, params ...string) bool {
	if !a.ready() {
		return false
	}
	a.opts.Progress("the answer to " + m.method)
	ctx, cancel := context.WithTimeout(a.ctx, a.wait+time.Second)
	defer cancel()
	_, err := a.request(ctx, m, params...)
	if _, tooLarge := as[limitError](err); tooLarge || ctx.Err() != nil {
		a.spent = true
	} else if !m.reached() {
		a.survives(m)
	}
	a.heedLimit(m)
	return err == nil
}
