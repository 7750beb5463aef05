package probe

import (
	"regexp"
	"strings"
	"sync"
)

// Most SDKs catch what a handler throws and pass on only its message, so a crash
// and a deliberate error arrive in the same form. They are told apart by who wrote
// the message: a language's runtime always uses the same few sentences. Where a
// person might use the same words, a pattern asks for the whole sentence.

// start matches where a message begins, after whatever a catch-all put before it.
const start = `(^|: )`

var (
	// wrapper is what the Python SDK and fastmcp put before an exception's message.
	wrapper = pattern(`^Error (executing tool \S+|calling tool '[^']*')(: ?|$)`)

	runtimeWords = wording(
		// Go, Rust, core
		`\bpanic(:|ked| recovered)|runtime error: |interface conversion: |assignment to entry in nil map|^internal error$`,
		// JavaScript
		`Cannot (read|set) propert|Cannot destructure|Cannot use 'in' operator|Cannot convert undefined or null|Reduce of empty array`,
		`is not (a function|a constructor|(async )?iterable)|Cannot access '\w+' before initialization|Assignment to constant variable`,
		`Maximum call stack|Converting circular structure|cannot be converted to a BigInt|\w\(\) (digits )?argument must be between`,
		start+`(Invalid (array length|typed array length: \S+|string length|time value|count value: \S+)|[\w$]+ is not defined)$`,
		`The "\w+" argument must be of type .* Received`,
		// Python: ZeroDivisionError, then ValueError and StatisticsError on no data
		start+`((float |complex )?(floor )?division by zero|integer (division or )?modulo by zero|float modulo( by zero)?|math domain error)$`,
		`<class 'decimal\.\w+'>|cannot be raised to a negative power|range\(\) arg 3 must not be zero|slice step cannot be zero`,
		`(max|min)\(\) (arg is an empty sequence|iterable argument is empty)|reduce\(\) of empty|Cannot choose from an empty sequence`,
		`(mean|variance|stdev) requires at least \w+ data point|no (median|mode) for empty data|(not enough|too many) values to unpack`,
		// Python: IndexError, UnboundLocalError, NameError, RecursionError, OverflowError
		`(list|string|tuple|pop|range object)( assignment)? index out of range|pop from (an )?empty \w+|list\.remove\(x\): x not in list`,
		`cannot access (local|free) variable|referenced before assignment|name '\w+' is not defined|raised StopIteration`,
		`maximum recursion depth exceeded|changed size during iteration|cannot convert float (NaN|infinity) to integer`,
		// Python: TypeError and AttributeError
		`Traceback \(most recent|'NoneType'|object has no (attribute|len\(\))|object is not (subscriptable|iterable|callable)|not '?NoneType`,
		`unsupported operand type|not supported between instances of|can only concatenate|unhashable type|indices must be integers`,
		`missing \d+ required (positional|keyword-only) argument|got an unexpected keyword argument|cannot be interpreted as an integer`,
		// Python: the message of a KeyError is the key alone.
		`^(Error: )?'[^'\s]*'$|\bKeyError(: |\()('[^'\s]*'|-?\d+|None)`,
		// Java, .NET
		`\b(NullPointer|NullReference|ClassCast|InvalidCast|\w*IndexOutOf\w+)Exception\b`,
	)
	// bareKey is a KeyError for a key that is no string. Without a wrapper, it could be an error code.
	bareKey = wording(`^(-?\d+(\.\d+)?|None|True|False)$`)
	// accidentNames are exceptions that code does not raise on purpose. TypeError,
	// RangeError and KeyError are not among them, since it often does.
	accidentNames = wording(`\b(Reference|Attribute|ZeroDivision|UnboundLocal|Name|Recursion)Error\b`)

	// parserWords are a standard parser's complaint about a text, which no one caught.
	parserWords = wording(`^(invalid literal for int\(\)|could not convert string to float|Invalid isoformat string|time data '|Unexpected end of JSON input)`)

	outputWords = wording(
		`validating tool output|marshaling output|the tool ran, but its result`, // go-sdk, core
		`Output validation error|Unexpected return type from tool`,              // the TypeScript and Python SDKs
		`^\d+ validation errors? for \w+Output\n`,                               // pydantic, on the model that the SDK makes
	)
	// modelError gives the pydantic model that refused a value, and the field.
	modelError = pattern(`^\d+ validation errors? for (\w+)\n(\w*)`)

	validatorWords = wording(
		`validating "arguments"|^invalid arguments:\n|json: cannot unmarshal|required argument "`,      // go-sdk, core, mcp-go
		`Input validation error|Invalid arguments for tool|"code": ?"(invalid_\w+|too_small|too_big)"`, // the TypeScript and Python SDKs, zod
		`\d+ validation errors? for \w+Arguments|\d+ validation errors? for call\[`,                    // pydantic
	)
	// go-sdk infers a bare string for a time.Time, and leaves the rest to the decoder.
	timeWords     = wording(`\btime\.Time\b|^parsing time `)
	notFoundWords = wording(`(?i)not found|no such|does not exist|doesn't exist|\bENOENT\b|already exists`)
	refusalWords  = wording(
		`(?i)\b(is|are) required|missing (required|argument|parameter)|must (not )?(be|have|contain|match)|can(not|'t) be (empty|blank|negative|zero|null)`,
		`(?i)invalid (argument|param|input)|validation (error|failed)`,
	)
	unmarkedError = wording(`^(?i:error|invalid)\b`)
	blockedWords  = wording(`(?i)rate.limit|too many requests|answered HTTP 4(01|03|04|29)`)
	badRequest    = wording(`answered HTTP 4\d\d`)
)

// pattern returns the expression that matches any of some, compiled on first use.
func pattern(sources ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?:" + strings.Join(sources, ")|(?:") + ")") })
}

func wording(sources ...string) func(string) bool {
	re := pattern(sources...)
	return func(text string) bool { return re().MatchString(text) }
}
