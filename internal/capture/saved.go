package capture

import (
	"errors"
	"fmt"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// ParseSaved reads JSON that someone saved:
// a tools/list result, its whole JSON-RPC response, a bare array of
// tools, or a capture: an object with "initialize" beside the lists.
func ParseSaved(data []byte) (*contract.Snapshot, error) {
	if tooManyValues(data, false) {
		return nil, fmt.Errorf("it is past the limit of %d JSON values", MaxValues)
	}
	root, err := jsonv.Parse(data)
	if err != nil {
		return nil, err
	}
	if root.Kind() == jsonv.Array {
		root = jsonv.NewObject(jsonv.Member{Key: "tools", Value: root})
	}
	if root.Get("tools") == nil && root.Get("result") != nil {
		root = root.Get("result")
	}
	switch {
	case root.Get("tools") == nil && root.Get("error") != nil:
		return nil, fmt.Errorf("it holds an error and no tools: %s", root.Get("error").Brief())
	case root.Get("tools").Kind() != jsonv.Array:
		return nil, errors.New(`it is not a tool list: want an array of tools, or an object with one under "tools" or "result.tools"`)
	case len(root.Get("tools").Items()) > MaxEntries:
		return nil, fmt.Errorf("it is past the limit of %d tools", MaxEntries)
	case root.Get("nextCursor").Text() != "":
		return nil, errors.New("it holds only one page of the list: merge all pages and remove nextCursor, or name the server itself")
	}
	s := &contract.Snapshot{Origin: contract.ToolList}
	for _, tool := range root.Get("tools").Items() {
		s.Tools = append(s.Tools, contract.Tool{Name: tool.Get("name").Text(), Raw: tool.Raw()})
	}
	if hello := root.Get("initialize"); hello.Get("capabilities").Kind() == jsonv.Object {
		s.Origin = contract.Captured
		s.Protocol = hello.Get("protocolVersion").Text()
		s.Name = hello.Get("serverInfo").Get("name").Text()
		s.Info = hello.Get("serverInfo").Raw()
		s.Capabilities = hello.Get("capabilities").Raw()
		s.Instructions = hello.Get("instructions").Text()
		s.Prompts = root.Get("prompts").RawItems()
		s.Resources = root.Get("resources").RawItems()
		s.Templates = root.Get("resourceTemplates").RawItems()
	}
	return s, nil
}
