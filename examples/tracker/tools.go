package main

import (
	"context"
	"net/http"
	"net/url"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An Issue is one entry of the tracker.
type Issue struct {
	Key     string `json:"key"`
	Title   string `json:"title"`
	State   string `json:"state"`
	Private bool   `json:"private"`
}

// CountIn is the input of count-issues.
type CountIn struct {
	State string `json:"state" jsonschema:"open or closed"`
}

// Count is its output.
type Count struct {
	Total int `json:"total"`
}

// GetIn is the input of get-issue.
type GetIn struct {
	Key string `json:"key" jsonschema:"the key of the issue, such as T-1"`
}

// CreateIn is the input of create-issue.
type CreateIn struct {
	Title   string `json:"title" jsonschema:"one line that says what is wrong"`
	Private bool   `json:"private" jsonschema:"whether only the team may see the issue"`
}

func newServer(api *client) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "tracker", Version: "1.0.0"}, nil)

	mcp.AddTool(server, &mcp.Tool{
		Name: "count-issues", Description: "Counts the issues that are in a state.",
		Annotations: &mcp.ToolAnnotations{Title: "Count issues", ReadOnlyHint: true},
	}, func(ctx context.Context, _ *mcp.CallToolRequest, in CountIn) (*mcp.CallToolResult, Count, error) {
		var issues []Issue
		err := api.do(ctx, http.MethodGet, "/issues?state="+url.QueryEscape(in.State), nil, &issues)
		return nil, Count{len(issues)}, err
	})

	mcp.AddTool(server, &mcp.Tool{
		Name: "get-issue", Description: "Returns one issue, by its key.",
		Annotations: &mcp.ToolAnnotations{Title: "Get an issue", ReadOnlyHint: true},
	}, func(ctx context.Context, _ *mcp.CallToolRequest, in GetIn) (_ *mcp.CallToolResult, issue Issue, err error) {
		err = api.do(ctx, http.MethodGet, "/issues/"+url.PathEscape(in.Key), nil, &issue)
		return nil, issue, err
	})

	mcp.AddTool(server, &mcp.Tool{
		Name: "create-issue", Description: "Opens a new issue, and returns it.",
		Annotations: &mcp.ToolAnnotations{Title: "Create an issue", DestructiveHint: new(bool)},
	}, func(ctx context.Context, _ *mcp.CallToolRequest, in CreateIn) (_ *mcp.CallToolResult, issue Issue, err error) {
		err = api.do(ctx, http.MethodPost, "/issues", map[string]any{"title": in.Title, "private": in.Private}, &issue)
		return nil, issue, err
	})
	return server
}
