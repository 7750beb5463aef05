// Notes is a small MCP server built on core. It keeps its notes in memory.
//
// It serves stdio by default. With -http it serves stateless streamable HTTP at
// /mcp to callers whose bearer token is the value of NOTES_TOKEN:
//
//	NOTES_TOKEN=secret notes -http :8080
//
// An address without a host means loopback.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	address := flag.String("http", "", "serve HTTP on this `address`, such as :8080 (loopback), instead of stdio")
	flag.Parse()
	if err := run(*address); err != nil {
		fmt.Fprintln(os.Stderr, "notes:", err)
		os.Exit(1)
	}
}

func run(address string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if address != "" {
		return serveHTTP(ctx, address, os.Getenv("NOTES_TOKEN"))
	}
	server, err := newServer()
	if err != nil {
		return err
	}
	if err := server.Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil {
		return err
	}
	return nil
}
