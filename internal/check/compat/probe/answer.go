package probe

import (
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// An outcome is what a server did with a call. Graver ones compare greater.
type outcome int

const (
	taken            outcome = iota // it gave a final result
	declined                        // it gave an ordinary error, or nothing to judge by
	handlerRefused                  // the handler found fault with the arguments
	validatorRefused                // a validator or decoder refused them
	badOutput                       // the handler ran, and its own result was refused
	failed                          // it gave an internal or masked error, and no cause
	crashed                         // it told of a crash, and lives on
	unanswered                      // it panicked, hung or died
	blocked                         // it is rate-limited, or no longer lets us in
)

// The JSON-RPC error codes that say what went wrong.
const (
	invalidParams = "-32602"
	internalError = "-32603"
)

// A reply is an answer, read.
type reply struct {
	outcome outcome
	// text is what the server said, and payload what a result carries.
	text, payload string
	// breach says how a result that the server did send breaks its output schema.
	breach string
}

// isMasked reports an exception of which only the SDK's wrapper is left.
func (r reply) isMasked() bool { return r.text != "" && wrapper().FindString(r.text) == r.text }

func read(tool *check.Tool, a contract.Answer) reply {
	if a.Failure != "" {
		return reply{outcome: failureOutcome(a.Failure), text: a.Failure}
	}
	if refusal := jsonv.Of(a.Error); refusal != nil {
		text := refusal.Get("message").Text()
		return reply{outcome: errorOutcome(tool, refusal.Get("code").String(), text), text: text}
	}
	result := jsonv.Of(a.Result)
	var texts []string
	for _, block := range result.Get("content").Items() {
		texts = append(texts, block.Get("text").Text())
	}
	r := reply{outcome: taken, text: strings.TrimSpace(strings.Join(texts, "\n"))}
	switch resultType := result.Get("resultType").Text(); {
	case result.Get("isError").IsTrue():
		r.outcome = errorOutcome(tool, "", r.text)
	case unmarkedError(r.text) && !strings.Contains(r.text, "\n") && runtimeWords(r.text):
		r.outcome = crashed // a catch-all made a result of it
	case result.Kind() != jsonv.Object, resultType != "" && resultType != "complete", unmarkedError(r.text):
		r.outcome = declined
	default:
		structured := result.Get("structuredContent")
		r.payload, r.breach = r.text+structured.String(), breachOf(tool.Output, structured)
	}
	return r
}

// breachOf returns the first way in which a result breaks the output schema, as a
// client would find it. A schema that gives no verdict is for other rules to report.
func breachOf(output *schema.Doc, structured *jsonv.Value) string {
	if output.Root.Kind() != jsonv.Object {
		return ""
	}
	if structured == nil {
		return "there is no structuredContent"
	}
	if violations, _ := output.Validate(structured); len(violations) > 0 {
		return describe(violations[0])
	}
	return ""
}

// errorOutcome goes by the words before the code, since SDKs give one code to
// every error that a handler returns.
func errorOutcome(tool *check.Tool, code, text string) outcome {
	message := strings.TrimPrefix(text, wrapper().FindString(text))
	isWrapped := message != text
	switch {
	case outputWords(message), refusedByOutputModel(tool, message):
		return badOutput
	case runtimeWords(message), isWrapped && bareKey(message):
		return crashed
	case isWrapped && message == "": // masked, or a bare assert
		return failed
	case timeWords(message):
		return declined
	case validatorWords(message):
		return validatorRefused
	case blockedWords(message):
		return blocked
	case notFoundWords(message):
		return declined
	case code == invalidParams, strings.Contains(message, "error "+invalidParams), refusalWords(message), parserWords(message):
		return handlerRefused
	case accidentNames(message):
		return crashed
	case code == internalError, strings.Contains(message, "error "+internalError):
		return failed
	}
	return declined
}

// refusedByOutputModel reports that pydantic refused a value for a model of the
// tool's result. Only the output schema then has that model's name, or its field.
func refusedByOutputModel(tool *check.Tool, message string) bool {
	m := modelError().FindStringSubmatch(message)
	if m == nil {
		return false
	}
	model, field := m[1], m[2]
	has := func(doc *schema.Doc) (hasModel, hasField bool) {
		doc.Walk(func(n *schema.Node) bool {
			hasModel = hasModel || n.Get("title").Text() == model && n.Get("properties") != nil
			hasField = hasField || n.Keyword == "properties" && n.Key == field
			return true
		})
		return hasModel, hasField
	}
	inputModel, inputField := has(tool.Input)
	outputModel, outputField := has(tool.Output)
	return !inputModel && (outputModel || outputField && !inputField)
}

func failureOutcome(failure string) outcome {
	summary, _, _ := strings.Cut(failure, "\n")
	switch {
	case !badRequest(summary):
		return unanswered
	case blockedWords(summary):
		return blocked
	}
	return handlerRefused
}
