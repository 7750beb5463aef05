package messages

const (
	anID = `{"type":["string","integer"]}`

	cacheMembers  = `"ttlMs":{"type":"integer","minimum":0},"cacheScope":{"enum":["public","private"]}`
	modernMembers = `"resultType":{"const":"complete"},` + cacheMembers

	identity = anObject + `"name":` + aString + `,"version":` + aString + `,"title":` + aString + `,"description":` + aString +
		`,"websiteUrl":` + aString + `,` + iconsMember + `},"required":["name","version"]}`
	changing     = anObject + `"listChanged":` + aBoolean + `,"subscribe":` + aBoolean + `}}`
	objectsByKey = `{"type":"object","additionalProperties":` + anyObject + `}`
	offerMembers = `"instructions":` + aString + `,"capabilities":` + anObject + `"tools":` + changing + `,"prompts":` + changing +
		`,"resources":` + changing + `,"logging":` + anyObject + `,"completions":` + anyObject +
		`,"experimental":` + objectsByKey + `,"extensions":` + objectsByKey + `,"tasks":` + anObject + `"list":` + anyObject +
		`,"cancel":` + anyObject + `,"requests":` + anObject + `"tools":` + anObject + `"call":` + anyObject + `}}}}}}}}`
	pageMembers = `"nextCursor":` + aString + `,"tools":{"type":"array"},"prompts":{"type":"array"},` +
		`"resources":{"type":"array"},"resourceTemplates":{"type":"array"},` + metaMember
)

// The handshake, pages, envelopes and notifications.
var (
	Initialize = newShape(anObject + offerMembers + `,"serverInfo":` + identity + `,` + metaMember + `},"required":["capabilities","serverInfo"]}`)
	Discover   = newShape(anObject + offerMembers + `,"supportedVersions":` + someTexts + `,` + metaMember + `},"required":["supportedVersions","capabilities"]}`)
	// The TypeScript client connects in spite of a fault in these.
	DiscoverExtras = newShape(anObject + modernMembers + `,"_meta":{"properties":{"io.modelcontextprotocol/serverInfo":` + identity +
		`}}},"required":["resultType","ttlMs","cacheScope"]}`)

	Page       = newShape(anObject + pageMembers + `}}`)
	ModernPage = newShape(anObject + pageMembers + `,` + modernMembers + `},"required":["resultType","ttlMs","cacheScope"]}`)
	Complete   = newShape(anObject + `"resultType":{"const":"complete"}},"required":["resultType"]}`)
	Cached     = newShape(anObject + cacheMembers + `},"required":["ttlMs","cacheScope"]}`)

	Empty      = newShape(anObject + metaMember + `},"additionalProperties":false}`)
	Completion = newShape(anObject + `"completion":` + anObject + `"values":{"type":"array","maxItems":100,"items":` + aString +
		`},"total":{"type":"integer"},"hasMore":` + aBoolean + `},"required":["values"]},` + metaMember + `},"required":["completion"]}`)

	Success = newShape(anObject + `"jsonrpc":true,"id":true,"result":true},"additionalProperties":false}`)
	Refusal = newShape(anObject + `"jsonrpc":true,"id":true,"error":` + anObject + `"code":{"type":"integer"},"message":` + aString +
		`},"required":["code","message"]}},"additionalProperties":false}`)
	Notification = newShape(anObject + `"jsonrpc":true,"id":` + anID + `,"method":true,"params":` + anObject + metaMember + `}}},"additionalProperties":false}`)

	Progress = newShape(anObject + `"progressToken":` + anID + `,"progress":` + aNumber + `,"total":` + aNumber +
		`,"message":` + aString + `},"required":["progressToken","progress"]}`)
	Log = newShape(anObject + `"level":{"enum":["debug","info","notice","warning","error","critical","alert","emergency"]},` +
		`"logger":` + aString + `},"required":["level","data"]}`)
	Update = newShape(anObject + `"uri":` + aString + `},"required":["uri"]}`)
)

// AppSettings is _meta.ui of an app.
var AppSettings = newShape(anObject + `"csp":` + anObject + `"connectDomains":` + someTexts + `,"resourceDomains":` + someTexts +
	`,"frameDomains":` + someTexts + `,"baseUriDomains":` + someTexts + `},"additionalProperties":false},"permissions":` + objectsByKey +
	`,"domain":` + aString + `,"prefersBorder":` + aBoolean + `,"resourceUri":` + aString + `,"visibility":` + aListOf + `{"enum":["model","app"]}}}}`)
