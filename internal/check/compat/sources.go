package compat

// The sources that several rules cite, each with the date of the copy that was
// read. A source without a date of its own has the day on which it was read.
const (
	readDate = "2027-01-02"

	specSource = "https://github.com/modelcontextprotocol/modelcontextprotocol/tree/b0f60ba"
	specDate   = "2026-08-22"

	// Both TypeScript clients are run by the tests in e2e/tsclient.
	typescript1Source = "https://www.npmjs.com/package/@modelcontextprotocol/sdk/v/1.32.3"
	typescript2Source = "https://www.npmjs.com/package/@modelcontextprotocol/client/v/2.6.0"

	pythonSource = "https://pypi.org/project/mcp/1.28.1/"

	claudeAPISource    = "https://platform.claude.com/docs/agents-and-tools/tool-use/define-tools"
	claudeAPIDate      = "2026-11-13"
	claudeCodeSource   = "https://code.claude.com/docs/en/mcp"
	claudeCodeDate     = "2026-10-22"
	claudeStrictSource = "https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules"
	claudeReviewSource = "https://claude.com/docs/connectors/building/review-criteria"

	openaiNameSource = "https://github.com/openai/openai-python/blob/main/src/openai/types/shared_params/function_definition.py"
	openaiNameDate   = "2026-08-21"
	// This guide was read only in others' quotations, which agree with each other.
	openaiStrictSource = "https://platform.openai.com/docs/guides/structured-outputs"
	openaiStrictDate   = "2026-11-13"

	codexSchemaSource     = "https://github.com/openai/codex/blob/339e981/codex-rs/tools/src/json_schema.rs"
	codexCompactionSource = "https://github.com/openai/codex/blob/339e981/codex-rs/tools/src/json_schema/compaction.rs"

	vscodeServerSource = "https://github.com/microsoft/vscode/blob/0052d68/src/vs/workbench/contrib/mcp/common/mcpServer.ts"
	vscodeChatSource   = "https://github.com/microsoft/vscode-copilot-chat/tree/31acd00"
	vscodeChatDate     = "2026-03-29"

	geminiAPISource = "https://github.com/googleapis/go-genai/blob/main/types.go"
	geminiSDKSource = "https://github.com/googleapis/python-genai/blob/main/google/genai/_mcp_utils.py"
	geminiCLISource = "https://github.com/google-gemini/gemini-cli/blob/main/packages/core/src/tools/mcp-tool.ts"
	geminiDate      = "2026-08-21"
)
