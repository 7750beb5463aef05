package compat

import (
	"sync"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// A shape is a JSON Schema for one of the protocol's messages. It leaves out
// what rules of their own judge, such as the schemas of a tool.
type shape func() *schema.Doc

func newShape(source string) shape {
	return sync.OnceValue(func() *schema.Doc { return schema.New(jsonv.Of([]byte(source))) })
}

// faults calls found for each way in which v departs from the shape.
func (s shape) faults(v *jsonv.Value, found func(keys []string, fault, message string)) {
	if v == nil {
		found(nil, "unchecked", "is not readable JSON")
		return
	}
	violations, err := s().Validate(v)
	if err != nil {
		found(nil, "unchecked", err.Error())
	}
	for _, violation := range violations {
		found(jsonv.PointerKeys(violation.Pointer), violation.Fault, violation.Message)
	}
}

// The pieces that shapes are put together from.
const (
	aString  = `{"type":"string"}`
	aBoolean = `{"type":"boolean"}`
	aRole    = `{"enum":["user","assistant"]}`
	anObject = `{"type":"object","properties":{`
	aListOf  = `{"type":"array","items":`

	metaMember  = `"_meta":{"type":"object"}`
	iconsMember = `"icons":` + aListOf + anObject + `"src":` + aString + `,"mimeType":` + aString +
		`,"sizes":` + aListOf + aString + `},"theme":{"enum":["light","dark"]}},"required":["src"]}}`
	audienceMember = `"annotations":` + anObject + `"audience":` + aListOf + aRole + `},` +
		`"priority":{"type":"number","minimum":0,"maximum":1},"lastModified":{"type":"string","format":"date-time"}}}`
	namedMembers    = `"name":` + aString + `,"title":` + aString + `,"description":` + aString + `,` + iconsMember + `,` + metaMember
	resourceMembers = namedMembers + `,"mimeType":` + aString + `,` + audienceMember
	blockMembers    = audienceMember + `,` + metaMember

	resourceSource = anObject + resourceMembers + `,"uri":` + aString + `,"size":{"type":"number"}},"required":["name","uri"]}`
	contentsSource = anObject + `"uri":` + aString + `,"mimeType":` + aString + `,"text":` + aString + `,"blob":` + aString + `,` + metaMember +
		`},"required":["uri"],"anyOf":[{"required":["text"]},{"required":["blob"]}]}`
	blockSource = anObject + `"type":{"enum":["text","image","audio","resource","resource_link"]}},"required":["type"]}`
)

var (
	shapeOfTool = newShape(anObject + namedMembers + `,"annotations":` + anObject + `"title":` + aString +
		`,"readOnlyHint":` + aBoolean + `,"destructiveHint":` + aBoolean + `,"idempotentHint":` + aBoolean + `,"openWorldHint":` + aBoolean + `}},` +
		`"execution":` + anObject + `"taskSupport":{"enum":["required","optional","forbidden"]}}}},"required":["name"]}`)
	shapeOfPrompt = newShape(anObject + namedMembers + `,"arguments":` + aListOf + anObject +
		`"name":` + aString + `,"description":` + aString + `,"required":` + aBoolean + `},"required":["name"]}}},"required":["name"]}`)
	shapeOfResource = newShape(resourceSource)
	shapeOfTemplate = newShape(anObject + resourceMembers + `,"uriTemplate":` + aString + `},"required":["name","uriTemplate"]}`)

	shapeOfToolResult = newShape(anObject + `"content":` + aListOf + blockSource + `},"isError":` + aBoolean + `,` + metaMember +
		`},"required":["content"]}`)
	shapeOfPromptResult = newShape(anObject + `"description":` + aString + `,"messages":` + aListOf + anObject +
		`"role":` + aRole + `,"content":` + blockSource + `},"required":["role","content"]}},` + metaMember + `},"required":["messages"]}`)
	shapeOfReadResult = newShape(anObject + `"contents":` + aListOf + contentsSource + `},` + metaMember + `},"required":["contents"]}`)

	shapeOfText     = newShape(anObject + `"text":` + aString + `,` + blockMembers + `},"required":["text"]}`)
	shapeOfMedia    = newShape(anObject + `"data":` + aString + `,"mimeType":` + aString + `,` + blockMembers + `},"required":["data","mimeType"]}`)
	shapeOfEmbedded = newShape(anObject + `"resource":` + contentsSource + `,` + blockMembers + `},"required":["resource"]}`)
)

// shapeOfBlock returns the shape of a content block, or nil for an unknown type.
func shapeOfBlock(block *jsonv.Value) shape {
	switch block.Get("type").Text() {
	case "text":
		return shapeOfText
	case "image", "audio":
		return shapeOfMedia
	case "resource":
		return shapeOfEmbedded
	case "resource_link":
		return shapeOfResource
	}
	return nil
}
