package compat

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/check/messages"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// unmasked reports whether a call has a result that is as the server sent it.
func (p *pass) unmasked(call *check.Call) bool {
	return call.Result != nil && p.Origin != contract.Goldens
}

var resultShape = &rule{
	Rule: contract.Rule{
		ID: "result-shape", Check: checkName, Severity: failure,
		Reason: "A member of the result is missing, null or of the wrong type.",
		Fix:    `Send the type that the spec gives, and "content": [] for no content. ` + nullFix,
		BySDK:  nullBySDK,
		Evidence: evidence{
			{Client: typescript, Severity: failure, Effect: "fails the call", Source: typescript2Source, Date: readDate},
			{Client: spec, Severity: failure, Effect: "forbids it", Source: specSource, Date: specDate},
		},
	},
	call: checkResultShape,
}

func checkResultShape(p *pass, call *check.Call) {
	if !p.unmasked(call) || call.Result.Kind() == jsonv.Object && !call.Complete() {
		return
	}
	found := func(keys []string, fault, message string) {
		// Before 2026-07-28 the TypeScript clients take missing content for none.
		forgiven := len(keys) == 0 && !p.modern() && call.Call.Method == contract.CallTool && call.Result.Kind() == jsonv.Object
		p.reportFor(hit{typescript: !forgiven}, call.Place(contract.InResult, keys...), "%s: %s", strings.TrimSpace("result "+call.Result.PathTo(keys)), message).Fault = fault
	}
	if p.modern() && call.Complete() && call.Result.Get("resultType").Text() == "" {
		found([]string{"resultType"}, "required", "is required from protocol 2026-07-28")
	}
	switch call.Call.Method {
	case contract.CallTool:
		shapeFaults(messages.ToolResult, call.Result, found)
		for i, block := range call.Result.Get("content").Items() {
			checkBlock(block, []string{"content", strconv.Itoa(i)}, found)
		}
		// With an output schema, the schema's own rules speak.
		judged := call.Output() != nil && (!call.IsError() || !isObjectRoot(call.Output().Root))
		if kind := call.Structured().Kind(); kind != jsonv.Absent && kind != jsonv.Object && !judged && p.olderGetsValue(call) {
			found([]string{"structuredContent"}, "type:"+kind.String(), "got "+kind.String()+", but protocols before 2026-07-28 want an object")
		}
	case contract.GetPrompt:
		shapeFaults(messages.PromptResult, call.Result, found)
		for i, message := range call.Result.Get("messages").Items() {
			checkBlock(message.Get("content"), []string{"messages", strconv.Itoa(i), "content"}, found)
		}
	case contract.ReadResource:
		shapeFaults(messages.ReadResult, call.Result, found)
		for i, contents := range call.Result.Get("contents").Items() {
			if !isBase64(contents.Get("blob").Text()) {
				found([]string{"contents", strconv.Itoa(i), "blob"}, "base64", "is not base64")
			}
		}
	}
}

// olderGetsValue reports whether an older client would get the structured content
// of a call as it is. The TypeScript SDK wraps it for such clients.
func (p *pass) olderGetsValue(call *check.Call) bool {
	return !p.modern() || p.Previous.Tool(call.Call.Name) != nil && p.SDK().Language() != contract.TypeScript
}

func checkBlock(block *jsonv.Value, at []string, found func(keys []string, fault, message string)) {
	expected := messages.Block(block)
	if expected == nil {
		return
	}
	shapeFaults(expected, block, func(keys []string, fault, message string) { found(slices.Concat(at, keys), fault, message) })
	if kind := block.Get("type").Text(); (kind == "image" || kind == "audio") && !isBase64(block.Get("data").Text()) {
		found(append(at, "data"), "base64", "is not base64")
	}
	if !isBase64(block.Get("resource").Get("blob").Text()) {
		found(append(at, "resource", "blob"), "base64", "is not base64")
	}
}

// isBase64 is as lenient as JavaScript's atob: padding and white space are free.
func isBase64(s string) bool {
	s = strings.Join(strings.Fields(s), "")
	encoding := base64.RawStdEncoding
	if strings.HasSuffix(s, "=") {
		encoding = base64.StdEncoding
	}
	_, err := encoding.DecodeString(s)
	return err == nil
}

var errorStructured = &rule{
	Rule: contract.Rule{
		ID: "error-structured", Check: checkName, Severity: warning,
		Reason: "An error result carries structuredContent that does not conform to the output schema.",
		Fix:    "Send errors as text, with no structuredContent.",
		Evidence: evidence{
			{Client: typescript, Severity: warning, Effect: "replaces the tool's message with a validation error in v1", Source: "cyanheads/git-mcp-server#40", Date: "2026-02-23"},
		},
	},
	call: func(p *pass, call *check.Call) {
		if !p.unmasked(call) || !call.IsError() || call.Output() == nil || call.Structured().Kind() != jsonv.Object {
			return
		}
		if violations, _ := call.Output().Validate(call.Structured()); len(violations) > 0 {
			p.report(call.Place(contract.InResult, "structuredContent"), "the error's structuredContent breaks the output schema: %s", violations[0].Message).Fault = violations[0].Fault
		}
	},
}

var textTwin = &rule{
	Rule: contract.Rule{
		ID: "text-twin-missing", Check: checkName, Severity: warning,
		Reason: "No text block repeats the structured content, so what a model learns depends on which of the two its client shows.",
		Fix:    "Put all of the answer in structuredContent, and the same JSON in a text block.",
		Evidence: evidence{
			{Client: claude, Severity: warning, Effect: "is reported to show the model only structuredContent in Claude Code", Source: "AeternaLabsHQ/pullmd#1", Date: "2026-04-28"},
			{Client: spec, Severity: warning, Effect: "asks for the JSON as text too, for older clients", Source: specSource, Date: specDate},
		},
	},
	call: func(p *pass, call *check.Call) {
		structured, texts := call.Structured(), call.Texts()
		if !p.unmasked(call) || !call.Complete() || call.IsError() || structured.Kind() <= jsonv.Null || call.Result.Get("content").Kind() != jsonv.Array {
			return
		}
		if slices.ContainsFunc(call.Result.Get("content").Items(), lacksText) {
			return // result-shape reports it
		}
		holdsFile := false
		if eachBase64(structured, func([]string, int) { holdsFile = true }); holdsFile {
			return // a copy would double its cost; structured-base64 speaks
		}
		// SDKs wrap a bare value in an object of one member, and send the value as the text.
		wrapped := len(structured.Members()) == 1 && repeats(texts, structured.Members()[0].Value)
		if !wrapped && !repeats(texts, structured) {
			p.reportFor(hit{claude: len(texts) > 0}, call.Place(contract.InResult, "content"), "no text block of the result repeats its structuredContent")
		}
	},
}

func lacksText(block *jsonv.Value) bool {
	return block.Get("type").Text() == "text" && block.Get("text").Kind() != jsonv.String
}

// repeats reports whether one of the texts is v, or each is an item of v.
func repeats(texts []string, v *jsonv.Value) bool {
	same := func(text string, v *jsonv.Value) bool {
		return v.Kind() == jsonv.String && v.Text() == text || jsonv.Equal(jsonv.Of([]byte(text)), v)
	}
	return slices.ContainsFunc(texts, func(text string) bool { return same(text, v) }) ||
		v.Kind() == jsonv.Array && slices.EqualFunc(texts, v.Items(), same)
}
