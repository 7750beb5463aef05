package footprint_test

import (
	"fmt"
	"log"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/footprint"
)

var notes = &contract.Snapshot{
	Instructions: "Search before you add a note.",
	Tools: []contract.Tool{{Name: "find-notes", Raw: []byte(`{
		"name": "find-notes",
		"description": "Finds notes whose text contains the search term.",
		"inputSchema": {
			"type": "object",
			"properties": {"searchText": {"type": "string"}},
			"$defs": {"Color": {"enum": ["red", "green", "blue"]}}
		}
	}`)}},
}

func ExampleEncoding() {
	counter, err := footprint.Encoding("cl100k_base")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(counter.Count("Hello, world!"))
	// Output: 4
}

func ExampleMeasure() {
	m := footprint.Measure(notes, nil)
	fmt.Println("total:", m.Total)
	for _, tool := range m.Ranked() {
		fmt.Printf("%s: %d, of which the input schema is %d\n", tool.Name, tool.Total, tool.Input)
	}
	// Output:
	// total: 60
	// find-notes: 51, of which the input schema is 30
}

func ExampleWaste() {
	for _, w := range footprint.Waste(notes, nil) {
		fmt.Printf("%s: %s costs %d tokens\n", w.Kind, w.Name, w.Tokens)
	}
	// Output: unused-definition: Color costs 12 tokens
}

func ExampleCheck() {
	m := footprint.Measure(notes, nil)
	for _, f := range footprint.Check(notes, m, footprint.Options{Budget: 50}) {
		fmt.Println(f.Message)
	}
	// Output: tools and instructions cost 60 tokens, 10 over the budget of 50; costliest: "find-notes" (51), the instructions (7)
}
