// Package probe finds where a tool and its input schema disagree. [Edges] varies
// a sample call at the edges of that schema, and holds each answer against what
// the schema says of the arguments.
package probe

import "github.com/mcpsnap/mcpsnap/contract"

var (
	allowedCrash = &contract.Rule{
		ID: "allowed-input-crashes", Check: contract.CheckCompatibility, Severity: contract.Error,
		Reason: "A model that keeps to the input schema can crash the handler, and is told nothing that helps it to correct the call.",
		Fix:    "Handle the value, or rule it out in the schema.",
	}
	allowedRefused = &contract.Rule{
		ID: "allowed-input-refused", Check: contract.CheckCompatibility, Severity: contract.Error,
		Reason: "The server validates more than its input schema says, so a model that keeps to the schema loses the call.",
		Fix:    "State the constraint in the schema, or drop it from the validator. Best, derive both from one definition.",
	}
	allowedBadOutput = &contract.Rule{
		ID: "probe-output-invalid", Check: contract.CheckCompatibility, Severity: contract.Error,
		Reason: "For some valid arguments, the handler's result breaks the tool's output schema, so the server or the client fails the call.",
		Fix:    "Return a result that fits the output schema in this case too, widen that schema, or answer with an error that says what is wrong.",
	}
	forbiddenCrash = &contract.Rule{
		ID: "forbidden-input-crashes", Check: contract.CheckCompatibility, Severity: contract.Error,
		Reason: "Models do send arguments that break the schema, and these reach code that relies on it.",
		Fix:    validateFirst,
		BySDK:  validateBySDK,
	}
	forbiddenTaken = &contract.Rule{
		ID: "forbidden-input-taken", Check: contract.CheckCompatibility, Severity: contract.Error,
		Reason: "The server does not enforce its input schema, so a model's mistake gets an answer and no correction.",
		Fix:    validateFirst + " If the value is fine, allow it in the schema.",
		BySDK:  validateBySDK,
	}
	incomplete = &contract.Rule{
		ID: "probe-incomplete", Check: contract.CheckCompatibility, Severity: contract.Warning,
		Reason: "Some or all of the tool's arguments were not probed, so they may hide faults.",
		Fix:    "Give the tool a sample call that keeps to its schema and can be repeated, and fix its other findings first.",
	}
)

// The fixes for two cases in which a rule's own would mislead.
const (
	leftOutFix = "If the argument is always needed, make it required. If the tool needs one of several, say so in their descriptions, " +
		"and answer with an error that names them: some clients refuse an either-or at the root of a schema."
	maskedFix = "Handle the value, or rule it out in the schema. If the error is deliberate, give it a message. " +
		"Under fastmcp's mask_error_details, raise a ToolError: no other message reaches the model."
)

const validateFirst = "Validate the arguments against the schema before the handler runs."

var validateBySDK = contract.SDKFixes{
	Go:         "mcp.AddTool and core do so, and Server.AddTool does not.",
	MCPGo:      "Pass server.WithInputSchemaValidation() to server.NewMCPServer.",
	TypeScript: "McpServer.registerTool does so, and a handler given to setRequestHandler must parse the arguments itself.",
	Python:     "@mcp.tool validates what the type hints say, and nothing that json_schema_extra adds.",
}

// Rules returns the rules of [Edges].
func Rules() []*contract.Rule {
	return []*contract.Rule{allowedCrash, allowedRefused, allowedBadOutput, forbiddenCrash, forbiddenTaken, incomplete}
}
