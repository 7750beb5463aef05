package golden_test

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/golden"
)

func render(tool string) golden.Files {
	files, err := golden.Render(&contract.Snapshot{Name: "notes", Tools: []contract.Tool{{Name: "add", Raw: []byte(tool)}}})
	if err != nil {
		log.Fatal(err)
	}
	return files
}

func ExampleCompare() {
	stored := render(`{"name": "add", "description": "Adds a note."}`)
	fresh := render(`{"name": "add", "description": "Adds one note."}`)
	for _, finding := range golden.Compare(stored, fresh) {
		fmt.Println(finding.Message)
		fmt.Println(finding.Detail)
	}
	// Output:
	// tools/add.json differs in description
	// @@ line 1
	//   {
	//     "name": "add",
	// -   "description": "Adds a note.",
	// +   "description": "Adds one note.",
	//     "annotations": {
	//       "readOnlyHint": false,
}

func ExampleUpdate() {
	dir, err := os.MkdirTemp("", "goldens")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a temporary folder

	for range 2 {
		written, err := golden.Update(dir, render(`{"name": "add"}`))
		fmt.Println(written.Added, err)
	}
	// Output:
	// [server.json tools/add.json] <nil>
	// [] <nil>
}

func ExampleApplyMasks() {
	calls := []contract.Call{{Name: "add", Answer: contract.Answer{Result: []byte(
		`{"content": [{"text": "Added note k7f3a9."}], "structuredContent": {"id": "k7f3a9"}}`)}}}
	masked, _ := golden.ApplyMasks(calls, []golden.Mask{{Path: "id"}}, nil)
	fmt.Printf("%s\n", masked[0].Result)
	// Output:
	// {"structuredContent":{"id":"<id-1>"},"content":[{"text":"Added note <id-1>."}]}
}

func ExampleUnstable() {
	call := contract.Call{
		Name:   "list",
		Answer: contract.Answer{Result: []byte(`{"structuredContent": {"tags": ["a", "b"]}}`)},
		Again:  &contract.Answer{Result: []byte(`{"structuredContent": {"tags": ["b", "a"]}}`)},
	}
	for _, found := range golden.Unstable([]contract.Call{call}, time.Now()) {
		fmt.Printf("%s; add the mask: %s\n", found.Message, found.Mask)
	}
	// Output:
	// result tags came in another order when the call was repeated; add the mask: unordered tags
}
