package probe

import (
	"regexp"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// An outcome is what a server did with a call. Graver ones compare greater.
type outcome int

const (
	taken            outcome = iota // it gave a final result
	declined                        // it gave an ordinary error, or nothing to judge by
	handlerRefused                  // the handler found fault with the arguments
	validatorRefused                // a validator or decoder refused them
	failed                          // it gave an internal error, and no known cause
	crashed                         // it told of a crash, and lives on
	unanswered                      // it panicked, hung or died
	blocked                         // it is rate-limited, or no longer lets us in
)

// The JSON-RPC error codes that say what went wrong.
const (
	invalidParams = "-32602"
	internalError = "-32603"
)

// The wordings by which errors are told apart.
var (
	crashWords = wording(
		`\bpanic(:|ked| recovered)|runtime error: |interface conversion: |^internal error$`,                           // Go, Rust, core
		`Cannot (read|set) propert|Cannot destructure|is not (a function|iterable)|Invalid (array length|time value)`, // JavaScript
		`Maximum call stack|Cannot convert undefined or null|Reduce of empty array`,
		`\b(Type|Reference|Range|Key|Index|Attribute|ZeroDivision|UnboundLocal)Error\b`,
		`Traceback \(most recent|'NoneType' object|object has no attribute|(list|string|tuple) index out of range|division by zero`, // Python
		`unsupported operand type|missing \d+ required positional argument`,
		`\b(NullPointer|NullReference|ClassCast|InvalidCast|\w*IndexOutOf\w+)Exception\b`, // Java, .NET
		`validating tool output|marshaling output|Output validation error|the tool ran, but its result`,
	)
	validatorWords = wording(
		`validating "arguments"|^invalid arguments:\n|json: cannot unmarshal|required argument "`,      // go-sdk, core, mcp-go
		`Input validation error|Invalid arguments for tool|"code": ?"(invalid_\w+|too_small|too_big)"`, // the TypeScript and Python SDKs, zod
		`\d+ validation errors? for \w+Arguments|\d+ validation errors? for call\[`,                    // pydantic
	)
	// go-sdk infers a bare string for a time.Time, and leaves the rest to the decoder.
	timeWords      = wording(`\btime\.Time\b|^parsing time `)
	notFoundWords  = wording(`(?i)not found|no such|does not exist|doesn't exist|\bENOENT\b|already exists`)
	objectionWords = wording(
		`(?i)\b(is|are) required|missing (required|argument|parameter)|must (not )?(be|have|contain|match)|can(not|'t) be (empty|blank|negative|zero|null)`,
		`(?i)invalid (argument|param|input)|validation (error|failed)`,
	)
	unmarkedError = wording(`^(?i:error|invalid)\b`)
	blockedWords  = wording(`(?i)rate.limit|too many requests|answered HTTP 4(01|03|04|29)`)
	badRequest    = wording(`answered HTTP 4\d\d`)
)

func wording(patterns ...string) func(string) bool {
	re := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?:" + strings.Join(patterns, ")|(?:") + ")") })
	return func(text string) bool { return re().MatchString(text) }
}

// A reply is an answer, read.
type reply struct {
	outcome outcome
	// text is what the server said, and payload what a result carries.
	text, payload string
}

func read(a contract.Answer) reply {
	if a.Failure != "" {
		return reply{outcome: failureOutcome(a.Failure), text: a.Failure}
	}
	if refusal := jsonv.Of(a.Error); refusal != nil {
		text := refusal.Get("message").Text()
		return reply{outcome: errorOutcome(refusal.Get("code").String(), text), text: text}
	}
	result := jsonv.Of(a.Result)
	var texts []string
	for _, block := range result.Get("content").Items() {
		texts = append(texts, block.Get("text").Text())
	}
	r := reply{outcome: taken, text: strings.TrimSpace(strings.Join(texts, "\n"))}
	switch resultType := result.Get("resultType").Text(); {
	case result.Get("isError").IsTrue():
		r.outcome = errorOutcome("", r.text)
	case result.Kind() != jsonv.Object, resultType != "" && resultType != "complete", unmarkedError(r.text):
		r.outcome = declined
	default:
		r.payload = r.text + result.Get("structuredContent").String()
	}
	return r
}

// errorOutcome goes by the words before the code, since SDKs give one code to
// every error that a handler returns.
func errorOutcome(code, text string) outcome {
	switch {
	case crashWords(text):
		return crashed
	case timeWords(text):
		return declined
	case validatorWords(text):
		return validatorRefused
	case blockedWords(text):
		return blocked
	case notFoundWords(text):
		return declined
	case code == invalidParams, strings.Contains(text, "error "+invalidParams), objectionWords(text):
		return handlerRefused
	case code == internalError, strings.Contains(text, "error "+internalError):
		return failed
	}
	return declined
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
