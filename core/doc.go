// Package core is a runtime for the tools of an MCP server built on go-sdk.
//
// A [Tool] is a typed function with a name and [Hints]. A [Registrar] adds tools
// to a server, and gives each the same treatment: schemas that agree with
// encoding/json, arguments checked against the advertised schema, results without
// nulls that always satisfy theirs, and errors and panics as results that a model
// can read. While it runs, a tool can [Ask] the user and report [Progress].
//
// [SchemaFor], [InputSchemaFor], [Strip], [SuccessResult] and [ErrorResult] also
// serve tools that are added with mcp.AddTool.
package core
