package core_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpsnap/mcpsnap/core"
)

func Example() {
	type Shelf struct{ Titles []string }
	type In struct {
		Prefix string `json:"prefix" jsonschema:"How the title starts." minLength:"1"`
	}
	type Out struct {
		Titles []string `json:"titles"`
	}
	findBooks := &core.Tool[In, Out, *Shelf]{
		Name:        "find-books",
		Description: "Finds books by the start of their title.",
		Hints:       core.ReadOnly | core.Idempotent,
		Run: func(_ context.Context, shelf *Shelf, in In) (core.Result[Out], error) {
			var out Out
			for _, title := range shelf.Titles {
				if strings.HasPrefix(title, in.Prefix) {
					out.Titles = append(out.Titles, title)
				}
			}
			return core.Result[Out]{Data: out}, nil
		},
	}

	shelf := &Shelf{Titles: []string{"Emma", "Persuasion"}}
	registrar := core.Registrar[*Shelf]{
		TitlePrefix: "Library",
		NewContext:  func(context.Context, *mcp.CallToolRequest) (*Shelf, error) { return shelf, nil },
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "library"}, nil)
	if err := registrar.Register(server, findBooks); err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(ctx, far, nil); err != nil {
		log.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "reader"}, nil).Connect(ctx, near, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, prefix := range []string{"E", "Z", ""} {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "find-books", Arguments: In{prefix}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Content[0].(*mcp.TextContent).Text)
	}
	_ = session.Close()
	// Output:
	// {"titles":["Emma"]}
	// {"titles":[]}
	// invalid arguments:
	// - prefix: must have at least 1 character
}

func ExampleSchemaFor() {
	type Page struct {
		Sort string  `json:"sort" enum:"new,old"`
		Next *string `json:"next"`
	}
	schema, _ := json.Marshal(core.SchemaFor[Page]())
	fmt.Println(string(schema))
	// Output:
	// {"type":"object","properties":{"sort":{"type":"string","enum":["new","old"]},"next":{"type":"string"}},"required":["sort"],"additionalProperties":false}
}

func ExampleStrip() {
	stripped, _ := core.Strip(map[string]any{
		"owner":   map[string]any{"email": nil},
		"tags":    []string(nil),
		"payload": map[string]any{"email": nil},
	}, "payload")
	fmt.Println(string(stripped))
	// Output: {"payload":{"email":null},"tags":[]}
}

func ExampleBatch() {
	result := core.Batch(context.Background(), []string{"1", "two", "3"}, 4, func(_ context.Context, text string) (int, error) {
		return strconv.Atoi(text)
	})
	fmt.Println(result.Succeeded)
	fmt.Println(result.Failed[0].Index, result.Failed[0].Message)
	// Output:
	// [{0 1} {2 3}]
	// 1 strconv.Atoi: parsing "two": invalid syntax
}
