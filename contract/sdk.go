package contract

// An SDK is the library that a server is written with, or else just its
// language. It is empty if neither is known.
type SDK string

// The languages, each followed by its SDKs.
const (
	Go          SDK = "Go"
	GoSDK       SDK = "go-sdk"
	MCPGo       SDK = "mcp-go"
	Core        SDK = "core"
	TypeScript  SDK = "TypeScript"
	TypeScript1 SDK = "TypeScript SDK v1"
	TypeScript2 SDK = "TypeScript SDK v2"
	Python      SDK = "Python"
	PythonMCP   SDK = "Python's mcp"
	FastMCP     SDK = "fastmcp"
)

// Language returns Go, TypeScript, Python or nothing.
func (s SDK) Language() SDK {
	switch s {
	case GoSDK, MCPGo, Core:
		return Go
	case TypeScript1, TypeScript2:
		return TypeScript
	case PythonMCP, FastMCP:
		return Python
	}
	return s
}

// SDKFixes say how a fix is made with each SDK, in sentences that follow it. An
// SDK that has none gets those of its language.
type SDKFixes struct {
	Go, GoSDK, MCPGo, Core               string `json:",omitempty"`
	TypeScript, TypeScript1, TypeScript2 string `json:",omitempty"`
	Python, PythonMCP, FastMCP           string `json:",omitempty"`
}
