package contract

// A Check is a group of rules. Its name is that of its subtest.
type Check string

// The checks, in the order in which they are reported.
const (
	CheckSnapshot      Check = "snapshot"
	CheckNullability   Check = "nullability"
	CheckAnnotations   Check = "annotations"
	CheckEquivalence   Check = "schema-equivalence"
	CheckTokens        Check = "token-budget"
	CheckCompatibility Check = "compatibility"
	CheckProtocol      Check = "protocol"
	CheckCalls         Check = "calls"
	CheckUpstream      Check = "upstream"
)

// A Severity is what a finding does to a run.
type Severity string

// An Error fails the run. A Warning is printed, and fails only a strict run.
// A rule that is Off finds nothing.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Off     Severity = "off"
)

// A Rule is one kind of fault.
type Rule struct {
	// ID is permanent: users write it in their configs and in accepted.txt.
	ID    string
	Check Check
	// Severity is the default, which users can change.
	Severity Severity
	// Reason says, in a sentence or two, what the fault does to whom.
	Reason string
	// Fix says what to do about it, where a finding has no better advice.
	// It names no language or library.
	Fix string
	// BySDK says how, for a server whose SDK is known.
	BySDK SDKFixes
	// Evidence lists the clients that the fault is known to affect.
	Evidence []Evidence
	// Final marks a fault that accepted.txt cannot excuse.
	Final bool
}

// Evidence is what one client is known to do about a fault.
type Evidence struct {
	// Client is the name that users give to choose or drop the client.
	Client string
	// Effect completes a sentence whose subject is the client.
	Effect string
	// Severity is how grave the fault is for this client alone.
	Severity Severity
	// Source is where the effect is documented or was seen.
	Source string
	// Date is when the source was written or read, as YYYY-MM or YYYY-MM-DD.
	Date string
}

// A Finding is one fault at one place.
type Finding struct {
	Rule     *Rule
	Severity Severity
	Place
	// Fault tells which of its rule's faults this is, where one place can hold
	// different ones: "maximum", or "type:null". Commas part several. A line of
	// accepted.txt excuses only the fault that it names, so the words are
	// permanent, and a rule gives them for all of its findings or for none.
	Fault string
	// Message says what is wrong, on one line. It names the part and the
	// path, but not the tool: "output notes[].due admits null".
	Message string
	// Detail holds further lines, such as a diff or a stack.
	Detail string
	// Reason and Fix start as those of the rule. A check may give more exact ones.
	Reason, Fix string
	// BySDK goes with a Fix that is not the rule's. It is nil in the findings
	// that a check returns, whose Fix then ends with the words for the server's SDK.
	BySDK *SDKFixes `json:"-"`
}

// At returns a finding of r, at the rule's default severity.
func (r *Rule) At(place Place, message string) Finding {
	return Finding{Rule: r, Severity: r.Severity, Place: place, Message: message, Reason: r.Reason, Fix: r.Fix}
}
