package messages

import "github.com/mcpsnap/mcpsnap/internal/jsonv"

const (
	aRole = `{"enum":["user","assistant"]}`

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

// The entries of lists, the results of requests, and the blocks in those.
var (
	Tool = newShape(anObject + namedMembers + `,"annotations":` + anObject + `"title":` + aString +
		`,"readOnlyHint":` + aBoolean + `,"destructiveHint":` + aBoolean + `,"idempotentHint":` + aBoolean + `,"openWorldHint":` + aBoolean + `}},` +
		`"execution":` + anObject + `"taskSupport":{"enum":["required","optional","forbidden"]}}}},"required":["name"]}`)
	Prompt = newShape(anObject + namedMembers + `,"arguments":` + aListOf + anObject +
		`"name":` + aString + `,"description":` + aString + `,"required":` + aBoolean + `},"required":["name"]}}},"required":["name"]}`)
	Resource = newShape(resourceSource)
	Template = newShape(anObject + resourceMembers + `,"uriTemplate":` + aString + `},"required":["name","uriTemplate"]}`)

	ToolResult = newShape(anObject + `"content":` + aListOf + blockSource + `},"isError":` + aBoolean + `,` + metaMember +
		`},"required":["content"]}`)
	PromptResult = newShape(anObject + `"description":` + aString + `,"messages":` + aListOf + anObject +
		`"role":` + aRole + `,"content":` + blockSource + `},"required":["role","content"]}},` + metaMember + `},"required":["messages"]}`)
	ReadResult = newShape(anObject + `"contents":` + aListOf + contentsSource + `},` + metaMember + `},"required":["contents"]}`)

	textBlock     = newShape(anObject + `"text":` + aString + `,` + blockMembers + `},"required":["text"]}`)
	mediaBlock    = newShape(anObject + `"data":` + aString + `,"mimeType":` + aString + `,` + blockMembers + `},"required":["data","mimeType"]}`)
	embeddedBlock = newShape(anObject + `"resource":` + contentsSource + `,` + blockMembers + `},"required":["resource"]}`)
)

// Block returns the shape of a content block, or nil for an unknown type.
func Block(block *jsonv.Value) Shape {
	switch block.Get("type").Text() {
	case "text":
		return textBlock
	case "image", "audio":
		return mediaBlock
	case "resource":
		return embeddedBlock
	case "resource_link":
		return Resource
	}
	return nil
}
