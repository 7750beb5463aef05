// Package messages says, as JSON Schemas, what the spec requires of the protocol's
// messages. The checks compatibility and protocol hold a server to them.
package messages

import (
	"sync"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

// A Shape returns the schema of a message or of a part of one, parsed at its first
// use. It leaves out what rules of their own judge, such as the schemas of a tool.
type Shape func() *schema.Doc

func newShape(source string) Shape {
	return sync.OnceValue(func() *schema.Doc { return schema.New(jsonv.Of([]byte(source))) })
}

// The pieces that shapes are put together from.
const (
	aString   = `{"type":"string"}`
	aNumber   = `{"type":"number"}`
	aBoolean  = `{"type":"boolean"}`
	anyObject = `{"type":"object"}`
	anObject  = `{"type":"object","properties":{`
	aListOf   = `{"type":"array","items":`
	someTexts = aListOf + aString + `}`

	metaMember  = `"_meta":` + anyObject
	iconsMember = `"icons":` + aListOf + anObject + `"src":` + aString + `,"mimeType":` + aString +
		`,"sizes":` + someTexts + `,"theme":{"enum":["light","dark"]}},"required":["src"]}}`
)
