package grade

import "github.com/mcpsnap/mcpsnap/contract"

// A Rule is one kind of change.
type Rule struct {
	// ID is permanent: users write it in breaks.txt.
	ID    string
	Grade Grade
	// Meaning says, on one line, which edits fall under the rule.
	Meaning string
}

var (
	toolRemoved         = Rule{"tool-removed", Breaking, "A tool is gone, or has another name."}
	promptRemoved       = Rule{"prompt-removed", Breaking, "A prompt is gone, or has another name."}
	resourceRemoved     = Rule{"resource-removed", Breaking, "A resource is gone, or has another URI."}
	templateRemoved     = Rule{"template-removed", Breaking, "A resource template is gone, or has another URI template."}
	capabilityRemoved   = Rule{"capability-removed", Breaking, "The server no longer declares a capability."}
	argumentRemoved     = Rule{"argument-removed", Breaking, "An argument of a tool or prompt is no longer declared."}
	argumentRequired    = Rule{"argument-required", Breaking, "An argument is newly required, with a default or without."}
	inputTypeChanged    = Rule{"input-type-changed", Breaking, "An input refuses a type that it took."}
	inputValueRemoved   = Rule{"input-value-removed", Breaking, "An input enum lost a value."}
	inputNarrowed       = Rule{"input-narrowed", Breaking, "An input refuses values that it took, by any other keyword."}
	outputSchemaRemoved = Rule{"output-schema-removed", Breaking, "A tool no longer has an output schema."}
	outputFieldRemoved  = Rule{"output-field-removed", Breaking, "An output field is no longer declared."}
	outputFieldOptional = Rule{"output-field-optional", Breaking, "An output field may now be missing."}
	outputTypeChanged   = Rule{"output-type-changed", Breaking, "An output may have a type that it could not, null included."}
	outputWidened       = Rule{"output-widened", Breaking, "An output may hold values that it could not, by any other keyword."}
	hintRiskier         = Rule{"hint-riskier", Breaking, "A hint moved toward risk, after the spec's defaults."}
	schemaBroken        = Rule{"schema-broken", Breaking, "A schema became invalid, has a $ref that cannot be followed, or lost its object root."}
	callFails           = Rule{"call-fails", Breaking, "A sample call that worked now fails."}
	callNeedsInput      = Rule{"call-needs-input", Breaking, "A sample call now stops for input, or asks more questions."}
	resultEmptied       = Rule{"result-emptied", Breaking, "A sample result has lost all its content."}
	resultFieldRemoved  = Rule{"result-field-removed", Breaking, "The JSON in a sample result has lost a field."}
	resultTypeChanged   = Rule{"result-type-changed", Breaking, "A field in a sample result has another type, or a time another form."}
	taskSupportNarrowed = Rule{"task-support-narrowed", Breaking, "A tool must now be called as a task, or no longer can be."}
	protocolRemoved     = Rule{"protocol-removed", Breaking, "The server no longer serves a protocol version."}

	serverAdded         = Rule{"server-added", Review, "There is a new golden folder."}
	toolAdded           = Rule{"tool-added", Review, "There is a new tool, whose text a model will read."}
	promptAdded         = Rule{"prompt-added", Review, "There is a new prompt."}
	descriptionChanged  = Rule{"description-changed", Review, "A description changed, and with it what a model does."}
	titleChanged        = Rule{"title-changed", Review, "A title changed."}
	instructionsChanged = Rule{"instructions-changed", Review, "The server's instructions changed."}
	defaultChanged      = Rule{"default-changed", Review, "A default changed, and with it what a call without the argument does."}
	metadataChanged     = Rule{"metadata-changed", Review, "Something else that judges no value changed, such as _meta, examples or an unknown field."}
	hintSafer           = Rule{"hint-safer", Review, "A hint moved toward safety, so clients will stop asking."}
	inputClosed         = Rule{"input-closed", Review, "An input object with declared properties now limits other ones."}
	outputValueAdded    = Rule{"output-value-added", Review, "An output enum gained a value."}
	resultChanged       = Rule{"result-changed", Review, "A sample call has another answer."}
	callRemoved         = Rule{"call-removed", Review, "A sample call is gone from the goldens, so nothing holds its result."}
	schemaUndecided     = Rule{"schema-undecided", Review, "A schema changed in a way that was shown neither to break nor to be safe."}

	protocolAdded     = Rule{"protocol-added", Safe, "The server serves a new protocol version."}
	resourceAdded     = Rule{"resource-added", Safe, "There is a new resource."}
	templateAdded     = Rule{"template-added", Safe, "There is a new resource template."}
	capabilityAdded   = Rule{"capability-added", Safe, "The server declares a new capability."}
	argumentAdded     = Rule{"argument-added", Safe, "A tool or prompt has a new optional argument."}
	argumentOptional  = Rule{"argument-optional", Safe, "An argument is no longer required."}
	inputWidened      = Rule{"input-widened", Safe, "An input takes more values."}
	inputTightened    = Rule{"input-tightened", Safe, "An input is stricter in a way that fails no caller, as with a bound at ±(2^53−1)."}
	outputSchemaAdded = Rule{"output-schema-added", Safe, "A tool now has an output schema."}
	outputFieldAdded  = Rule{"output-field-added", Safe, "An output has a new field."}
	outputNarrowed    = Rule{"output-narrowed", Safe, "An output holds fewer values."}
	outputLoosened    = Rule{"output-loosened", Safe, "An output allows only more of what readers ignore, such as other properties."}
	schemaMended      = Rule{"schema-mended", Safe, "A schema that was broken no longer is."}
)

// Rules returns every rule that a change can fall under, the gravest first.
func Rules() []Rule {
	return []Rule{
		toolRemoved, promptRemoved, resourceRemoved, templateRemoved, capabilityRemoved,
		argumentRemoved, argumentRequired, inputTypeChanged, inputValueRemoved, inputNarrowed,
		outputSchemaRemoved, outputFieldRemoved, outputFieldOptional, outputTypeChanged, outputWidened,
		protocolRemoved, taskSupportNarrowed, callNeedsInput, resultEmptied, resultFieldRemoved, resultTypeChanged,
		hintRiskier, schemaBroken, schemaTooComplex, callFails,

		serverAdded, toolAdded, promptAdded, callRemoved,
		descriptionChanged, titleChanged, instructionsChanged, defaultChanged, metadataChanged,
		hintSafer, inputClosed, outputValueAdded, resultChanged, requestEdited, requestAdded, requestRemoved, schemaUndecided,

		protocolAdded, resourceAdded, templateAdded, capabilityAdded,
		argumentAdded, argumentOptional, inputWidened, inputTightened,
		outputSchemaAdded, outputFieldAdded, outputNarrowed, outputLoosened, schemaMended,
	}
}

func (r Rule) at(place contract.Place, message string) Change {
	return Change{Rule: r.ID, Grade: r.Grade, Place: place, Message: message}
}
