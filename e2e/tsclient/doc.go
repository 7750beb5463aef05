// Package tsclient holds the tests that run the official TypeScript clients,
// and fail where mcpsnap says something else of them than what they do.
//
// They need Node, the build tag e2e, and in MCPSNAP_NPM a folder in which
// @modelcontextprotocol/sdk and @modelcontextprotocol/client are installed.
package tsclient
