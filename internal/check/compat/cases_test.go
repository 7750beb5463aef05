package compat

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
)

// A ruleCase is a fault beside its nearest harmless neighbour.
type ruleCase struct {
	fault, nearMiss snapshot
	// want is the one finding of the fault: "severity rule tool: message".
	want string
}

func long(n int) string { return strings.Repeat("a", n) }

func listCases() []ruleCase {
	prompt := func(raw string) snapshot {
		return edited(listing(), func(s snapshot) { s.Prompts = []json.RawMessage{[]byte(raw)} })
	}
	ab, ba := `"properties":{"a":{},"b":{}}`, `"properties":{"b":{},"a":{}}`
	changing := func(s snapshot) { s.Capabilities = []byte(`{"tools":{"listChanged":true}}`) }
	return []ruleCase{
		{with(`"description":null`), with(`"description":"","other":null`), "error tool-shape fire: description: got null, want string"},
		{with(`"annotations":null`), with(`"annotations":{}`), "error tool-shape fire: annotations: got null, want object"},
		{with(`"annotations":{"readOnlyHint":"true"}`), with(`"annotations":{"own":"true"}`), "error tool-shape fire: annotations readOnlyHint: got string, want boolean"},
		{with(`"icons":[{}]`), with(`"icons":[{"src":"a.png"}]`), "error tool-shape fire: icons[0]: missing property 'src'"},
		{listing(`null`), listing(), "error tool-shape -: entry 1 of the tool list: got null, want object"},
		{prompt(`{"name":"p","arguments":null}`), prompt(`{"name":"p","arguments":[]}`), "error entry-shape -: prompts p.arguments: got null, want array"},
		{numbered(129), numbered(128), "warning too-many-tools -: the server lists 129 tools"},
		{numbered(513), numbered(128), "error too-many-tools -: the server lists 513 tools"},
		{relisted(named("a", "b"), named("b", "a")), relisted(named("b", "a"), named("b", "a")), "warning order-unstable -: the order of the tools changes between listings"},
		{previously(named("a", "b"), named("b", "a")), previously(named("a", "b"), named("b")), "warning order-unstable -: the order of the tools changes between listings"},
		{relisted(in(ab), in(ba)), relisted(in(ba), in(ba)), "warning order-unstable fire: the order inside the tool changes between listings"},
		{relisted(arg(`{"enum":["a","b"]}`), arg(`{"enum":["b","a"]}`)), goldens(relisted(in(ab), in(ba))), "warning order-unstable fire: the order inside the tool changes between listings"},
		{previously(in(ab), in(ba)), previously(arg(`{"title":"","type":"string"}`), arg(`{"type":"string","title":""}`)), "warning order-unstable fire: the order inside the tool changes between listings"},
		{relisted(with(`"title":"1"`), with(`"title":"2"`)), relisted(arg(`{"const":1}`), arg(`{"const":1.0}`)), "error list-unstable fire: the tool differs between two listings"},
		{edited(relisted(with(`"title":"1"`), with(`"title":"2"`)), changing), edited(relisted(named("a"), named("a")), changing), "warning list-unstable fire: the tool differs between two listings"},
		{previously(with(`"description":"In 71."`), with(`"description":"In 72."`)), previously(with(`"title":"Fire"`), named("fire")), "error list-unstable fire: the tool differs between two sessions"},
		{previously(arg(`{"default":1}`), arg(`{"default":2}`)), previously(arg(`{"default":1}`), arg(`{"default":1.0}`)), "error list-unstable fire: the tool differs between two sessions"},
		{relisted(named("a"), named("a", "b")), edited(relisted(named("a"), named("a", "b")), changing), "error list-unstable b: the tool is in only one of two listings"},
	}
}

func nameCases() []ruleCase {
	titled := func(s snapshot, title string) snapshot {
		return edited(s, func(s snapshot) { s.Info = []byte(`{"title":"` + title + `"}`) })
	}
	unnamed := func(s snapshot) snapshot { return edited(s, func(s snapshot) { s.Name = "" }) }
	return []ruleCase{
		{named("a", "b", "a", "a"), named("a", "A"), "error name-duplicate a: 3 tools have this name"},
		{named("a_b", "a.b"), named("a_b", "a-b"), `error name-collision a.b: the name becomes the same as that of "a_b"`},
		{named(long(54)+"b", long(54)+"bc"), named(long(53)+"b", long(53)+"c"), fmt.Sprintf("error name-collision %sb: the name becomes the same as that of \"%[1]sbc\"\n"+
			"warning name-too-long %[1]sbc: the name has 56 characters, and 60 with the server's name \"kiln\"", long(54))},
		{named("fire pot"), named("Fire_pot-2"), "error name-characters fire pot: the name contains ' '"},
		{named("pot:fire"), named("pot-fire"), "warning name-characters pot:fire: the name contains ':'"},
		{titled(named(long(47)), "The Kiln Keeper"), titled(named(long(47)), "Kiln"), "warning name-too-long " + long(47) + `: the name has 47 characters, and 65 with VS Code's prefix "mcp_the_kiln_keep_"`},
		{named(""), named("_"), "error name-characters -: entry 1 of the tool list has an empty name"},
		{named("pot.fire"), named("pot_fire"), "warning name-dot pot.fire: the name contains a dot"},
		{named("3d"), named("d3"), "warning name-start 3d: the name starts with '3'"},
		{named(long(55)), named(long(54)), "warning name-too-long " + long(55) + `: the name has 55 characters, and 59 with the server's name "kiln"`},
		{unnamed(named(long(47))), unnamed(named(long(46))), "warning name-too-long " + long(47) + ": the name has 47 characters"},
		{named(long(117)), named("a"), "warning name-too-long " + long(117) + `: the name has 117 characters, and 121 with the server's name "kiln"`},
		{named(long(118)), named("a"), "error name-too-long " + long(118) + `: the name has 118 characters, and 122 with the server's name "kiln"`},
		{in(`"properties":{"$filter":{}}`), arg(`{"properties":{"$filter":{}}}`), "error property-name fire: input $filter has a name that is not allowed"},
		{in(`"properties":{"` + long(65) + `":{}}`), in(`"properties":{"a.b-` + long(60) + `":{}}`), "error property-name fire: input " + long(65) + " has a name that is not allowed"},
	}
}

func schemaCases() []ruleCase {
	list := func() snapshot { return with(`"outputSchema":{"type":"array"}`) }
	header := func(typ, name string) string { return `{"type":` + typ + `,"x-mcp-header":"` + name + `"}` }
	const bytes = `{"type":["null","array"],"items":{"type":"integer","minimum":0,"maximum":255}}`
	const nullLast = `{"type":["array","null"],"items":{"type":"integer","minimum":0,"maximum":255}}`
	const colour = `{"type":"array","items":{"type":"integer","minimum":0,"maximum":255}}`
	return []ruleCase{
		{list(), out(`"title":""`), `error output-root fire: output has type "array" at its root`},
		{serving(goldens(list()), "2025-11-25"), serving(goldens(list()), "2026-07-28"), `error output-root fire: output has type "array" at its root`},
		{modern(previously(list(), list())), modern(list()), `error output-root fire: output has type "array" at its root`},
		{modern(previously(field(`true`), field(`true`))), modern(field(`true`)), "error boolean-property fire: output x has the schema true"},
		{modern(previously(list(), list())), modern(previously(list(), out(`"title":""`))), `error output-root fire: output has type "array" at its root`},
		{with(`"outputSchema":null`), with(`"outputSchema":{"type":"objekt"}`), "error output-root fire: output schema is null, not an object"},
		{with(`"outputSchema":{"anyOf":[{}]}`), out(`"anyOf":[{}]`), "error output-root fire: output has no type at its root"},
		{in(`"oneOf":[{}],"not":false`), arg(`{"oneOf":[{}]}`), "error root-combinator fire: input has oneOf and not at its root"},
		{in(`"properties":{},"if":{},"then":{}`), in(`"properties":{"if":{},"anyOf":{}}`), "warning root-combinator fire: input has if and then at its root"},
		{in(`"additionalProperties":false`), in(`"properties":{},"additionalProperties":false`), "warning properties-missing fire: input has no properties member"},
		{field(`true`), field(`{"properties":{"y":true}}`), "error boolean-property fire: output x has the schema true"},
		{arg(`false`), arg(`{}`), "error boolean-property fire: input x has the schema false"},
		{arg(`{"type":"array","items":true}`), arg(`{"additionalProperties":true}`), "warning boolean-schema fire: input x[] has the schema true"},
		{arg(`{"description":"` + long(4946) + `"}`), arg(`{"description":"` + long(4900) + `","title":"` + long(999) + `"}`), "warning input-too-large fire: input takes 5001 bytes, over the limit of 5000"},
		{arg(`{"anyOf":[{"type":"array"}]}`), field(`{"type":"array"}`), "error array-without-items fire: input x is an array with no schema for its items"},
		{arg(`{"type":"array","prefixItems":[{}],"items":false}`), arg(`{"type":"array","items":{}}`), "error array-without-items fire: input x is an array with no schema for its items"},
		{arg(`{"type":"array"}`), with(`"inputSchema":{"type":"array"}`), "error array-without-items fire: input x is an array with no schema for its items"},
		{arg(`{"type":["array","null"]}`), arg(`{"const":{"type":"array"}}`), "warning array-without-items fire: input x is an array with no schema for its items"},
		{in(`"properties":{"x":{"allOf":[{"$ref":"#/$defs/a"}]}},"$defs":{"a":{"type":"array"}}`), arg(`{"properties":{"type":{"const":"array"}}}`), "warning array-without-items fire: input x is an array with no schema for its items"},
		{arg(`{"enum":["a",""]}`), field(`{"enum":["a",""]}`), `warning enum-empty-string fire: input x has "" in its enum`},
		{arg(header(`"string"`, "a b")), arg(`{"properties":{"y":` + header(`"integer"`, "A-b") + `}}`), `error header-invalid fire: input x has x-mcp-header "a b", which is not an HTTP token`},
		{arg(header(`["null","string"]`, "A")), arg(header(`"boolean"`, "A")), `error header-invalid fire: input x has x-mcp-header "A", which is not on a plain string, integer or boolean`},
		{arg(`{"items":` + header(`"string"`, "A") + `}`), in(`"properties":{"x-mcp-header":{}}`), `error header-invalid fire: input x[] has x-mcp-header "A", which is not on a property that is reached through properties alone`},
		{in(`"properties":{"x":` + header(`"string"`, "A") + `,"y":` + header(`"string"`, "a") + `}`), field(header(`"number"`, "")), `error header-invalid fire: input y has x-mcp-header "a", which another property has too`},
		{field(bytes), field(colour), "error output-bytes fire: output x is declared as a list of bytes"},
		{goldens(field(nullLast)), field(nullLast), "error output-bytes fire: output x is declared as a list of bytes"},
		{arg(bytes), arg(colour), "warning input-bytes fire: input x is declared as a list of bytes"},
	}
}

func validatorCases() []ruleCase {
	dialect := func(name string) string { return `"$schema":"http://json-schema.org/` + name + `/schema#"` }
	return []ruleCase{
		{arg(`{"items":{"enum":["a","a"],"pattern":"^\\u0061$"}}`), arg(`{"dependentRequired":{},"items":{"pattern":"^\\u0061$"}}`), "error input-metaschema fire: input properties.x.items.enum is not valid in draft-07: array items[0,1] must be unique"},
		{in(dialect("draft-07") + `,"properties":{"x":{"items":[{}]}}`), arg(`{"items":[{}]}`), "error input-metaschema fire: input properties.x.items is not valid in 2020-12: got array, want boolean or object"},
		{in(dialect("draft-04") + `,"properties":{"x":{"minimum":0,"exclusiveMinimum":true}}`), in(dialect("draft-04") + `,"properties":{}`), "error input-metaschema fire: input properties.x.exclusiveMinimum is not valid in 2020-12: got boolean, want number"},
		{out(dialect("draft-07")), out(dialect("draft/2020-12")), `warning output-dialect fire: output declares $schema "http://json-schema.org/draft-07/schema#"`},
		{out(dialect("draft-04")), in(dialect("draft-07") + `,"properties":{}`), `error output-dialect fire: output declares $schema "http://json-schema.org/draft-04/schema#"`},
		{field(`{"nullable":true}`), field(`{"type":"string","nullable":true}`), "error output-keyword fire: output x has nullable without a type"},
		{field(`{"id":"a"}`), field(`{"properties":{"id":{}}}`), "error output-keyword fire: output x has id as a keyword, where $id or a property is meant"},
		{field(`{"prefixItems":[{}],"items":false}`), field(`{"prefixItems":[{}],"maxItems":1}`), "error output-tuple fire: output x has prefixItems with items: false"},
		{field(`{"prefixItems":[{"type":"string"}],"items":{"type":"number"}}`), field(`{"prefixItems":[{"type":"integer"}],"items":{"type":"number"}}`), "error output-tuple fire: output x has prefixItems with items of another type"},
		{field(`{"$ref":"#/$defs/a"}`), field(`{"$ref":"#"}`), `error ref-dangling fire: output x has $ref "#/$defs/a", which refers to nothing in the schema`},
		{arg(`{"$ref":"#/$defs/a"}`), in(`"properties":{"x":{"$ref":"#/properties/y"},"y":{}}`), `warning ref-dangling fire: input x has $ref "#/$defs/a", which refers to nothing in the schema`},
		{out(`"properties":{"x":{"$ref":"#/own/a"}},"own":{"a":{"$ref":"#/own/b"}}`), out(`"own":{"a":{"$ref":"#/own/b"}}`), `error ref-dangling fire: output x has $ref "#/own/b", which refers to nothing in the schema`},
		{field(`{"$ref":"other.json"}`), out(`"$id":"urn:a","properties":{"x":{"$ref":"urn:a"}}`), `error ref-remote fire: output x has $ref "other.json", which refers to another document`},
		{arg(`{"$ref":"other.json"}`), arg(`{"const":{"$ref":"other.json"}}`), `warning ref-remote fire: input x has $ref "other.json", which refers to another document`},
		{field(`{"pattern":"(?P<n>a)"}`), field(`{"pattern":"(?<n>a)(?=b)"}`), `error pattern-syntax fire: output x has the pattern "(?P<n>a)", which JavaScript refuses: (?P<name> must be written (?<name>`},
		{arg(`{"patternProperties":{"\\:":{}}}`), arg(`{"pattern":"("}`), `warning pattern-syntax fire: input x has the pattern "\\:", which JavaScript refuses: \: is not an escape`},
		{arg(`{"pattern":"(?<!a)b"}`), arg(`{"pattern":"[(?=]\\(?!"}`), "warning pattern-lookaround fire: input x has a pattern with lookaround"},
	}
}

func contradictionCases() []ruleCase {
	const closed = `{"type":"object","additionalProperties":false}`
	const marker = `{"type":"object","properties":{},"additionalProperties":false}`
	return []ruleCase{
		{arg(`{"type":"string","default":null}`), arg(`{"type":["string","null"],"default":null}`), "warning default-invalid fire: input x refuses its own default null: got null, want string"},
		{field(`{"minimum":0.5,"default":0}`), field(`{"minimum":0.5,"default":0.5}`), "warning default-invalid fire: output x refuses its own default 0: minimum: got 0, want 0.5"},
		{in(`"properties":{"x":{"$ref":"#/properties/y","default":1},"y":{"type":"string"}}`), arg(`{"$ref":"#","default":{}}`), "warning default-invalid fire: input x refuses its own default 1: got number, want string"},
		{arg(`{"type":"integer","enum":[1,"2","3"]}`), arg(`{"type":"integer","enum":[1,2.0]}`), `warning enum-invalid fire: input x refuses its own value "2": got string, want integer`},
		{arg(`{"maxLength":1,"const":"ab"}`), arg(`{"maxLength":1,"const":"é"}`), `warning enum-invalid fire: input x refuses its own value "ab": maxLength: got 2, want 1`},
		{in(`"properties":{"a":{}},"required":["b"]`), arg(`{"properties":{"a":{}},"oneOf":[{"required":["a"]}]}`), "warning required-undeclared fire: input b is required, but not declared"},
		{field(`{"allOf":[{"properties":{"a":{}}},{"required":["b"]}]}`), field(`{"allOf":[{"properties":{"a":{}}},{"required":["a"]}],"not":{"required":["b"]}}`), "warning required-undeclared fire: output x.b is required, but not declared"},
		{
			out(`"properties":{"p":{"properties":{"x":{}}}},"if":{},"then":{"properties":{"p":{"required":["y"]}}}`),
			out(`"properties":{"p":{"properties":{"x":{}}}},"if":{},"then":{"properties":{"p":{"required":["x"]}}},"not":{"properties":{"p":{"required":["y"]}}}`),
			"warning required-undeclared fire: output p.y is required, but not declared",
		},
		{arg(`{"required":["b"]}`), arg(`{"required":["b"],"additionalProperties":{}}`), "warning required-undeclared fire: input x.b is required, but not declared"},
		{arg(`{"minLength":3,"maxLength":2}`), arg(`{"minLength":2,"maxLength":2}`), "warning bounds-crossed fire: input x has minLength 3 and maxLength 2"},
		{arg(`{"exclusiveMinimum":1,"maximum":1.0}`), arg(`{"minimum":1,"maximum":1.0}`), "warning bounds-crossed fire: input x has exclusiveMinimum 1 and maximum 1.0"},
		{arg(closed), with(`"outputSchema":` + closed), "warning object-empty-only fire: input x admits only {}"},
		{arg(`{"type":"object","properties":{},"additionalProperties":false,"description":"Any labels."}`), arg(`{"properties":{"y":` + marker + `}}`), "warning object-empty-only fire: input x admits only {}"},
		{arg(marker), with(`"inputSchema":` + marker), "warning object-empty-only fire: input x admits only {}"},
		{arg(`{"type":"object","unevaluatedProperties":false}`), arg(`{"type":"object","unevaluatedProperties":false,"allOf":[{"properties":{"a":{}}}]}`), "warning object-empty-only fire: input x admits only {}"},
		{arg(`{"type":"object","additionalProperties":false,"required":["a"]}`), arg(`{"properties":null,"required":["a"]}`), "warning required-undeclared fire: input x.a is required, but not declared"},
		{arg(`{"type":"integer","exclusiveMinimum":1,"exclusiveMaximum":2}`), arg(`{"type":"number","exclusiveMinimum":1,"exclusiveMaximum":2}`), "warning bounds-crossed fire: input x has exclusiveMinimum 1 and exclusiveMaximum 2"},
		{arg(`{"type":"integer","minimum":-0.9,"maximum":-0.1,"default":0}`), arg(`{"type":"integer","minimum":-0.9,"maximum":0}`), "warning bounds-crossed fire: input x has minimum -0.9 and maximum -0.1"},
		{arg(`{"allOf":[{"type":"string"}],"enum":["a",1],"default":1}`), arg(`{"allOf":[{"type":"string"}],"enum":["a"]}`), "warning enum-invalid fire: input x refuses its own value 1: got number, want string"},
		{
			in(`"properties":{"x":{"pattern":"^(a+)+$","default":"` + long(35) + `!"},"y":{"type":"string","default":1}}`), arg(`{"type":"text","minimum":1,"default":0}`),
			`error value-unchecked fire: input x: its default "` + long(35) + `!" could not be checked: pattern "^(a+)+$" ran past the limit of 1s` +
				"\nwarning default-invalid fire: input y refuses its own default 1: got number, want string",
		},
		{arg(`{"anyOf":[` + closed + `,{"type":"null"}]}`), arg(`{"anyOf":[` + closed + `,{"properties":{"a":{}}}]}`), "warning object-empty-only fire: input x admits only {}"},
	}
}

func textCases() []ruleCase {
	describe := func(text string) snapshot { return with(`"description":"` + text + `"`) }
	instruct := func(text string) snapshot { return edited(listing(), func(s snapshot) { s.Instructions = text }) }
	sharing := func(size int) snapshot {
		input := `"inputSchema":{"type":"object","properties":{"x":{"$ref":"#/$defs/a"}},"$defs":{"a":{"title":"` + long(size) + `"}}}`
		return listing(toolWith(input), toolWith(strings.Replace(input, `"x"`, `"y"`, 1)+`,"name":"cool"`))
	}
	const wales = "\U0001F3F4\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F"
	return []ruleCase{
		{describe(long(4097)), describe(strings.Repeat("é", 4096)), "warning description-too-long fire: description: 4097 characters, over the limit of 4096"},
		{instruct(long(4097)), instruct(long(4096)), "warning description-too-long -: instructions: 4097 characters, over the limit of 4096"},
		{describe(`a\u200db`), describe("\U0001F469\u200D\U0001F4BB \u2764\uFE0F\u200D\U0001F525 1\uFE0F\u20E3 \u2139\uFE0F"), "warning hidden-text fire: description: the invisible character U+200D"},
		{describe("a\U000E0068\U000E0069"), describe(wales), `warning hidden-text fire: description: 2 invisible characters, which spell "hi"`},
		{describe("\U0001F600\uFE01\uFE02\uFE03"), describe("\u0645\u06CC\u200C\u062E\u200F"), "warning hidden-text fire: description: 2 invisible characters, the first U+FE02"},
		{instruct("a\u202Eb"), instruct("a\tb\r\n\u00A0"), "warning hidden-text -: instructions: the invisible character U+202E"},
		{field(`{"properties":{"a\u200b":{}},"required":["a\u200b"]}`), field(`{"properties":{"é":{}}}`), "warning hidden-text fire: output properties.x.properties[\"a\u200B\"]: the invisible character U+200B"},
		{structured(`{"a":"`+"\u2066"+`"}`, `{"a":"\u2066"}`), saying("a"), "warning hidden-text fire: result structuredContent.a: the invisible character U+2066"},
		{in(`"properties":{},"$defs":{"a":{}}`), in(`"properties":{"x":{"$ref":"#/$defs/a"}},"$defs":{"a":{}}`), "warning unused-definition fire: input spends 6 tokens on unused definitions: $defs.a"},
		{sharing(234), sharing(233), "warning repeated-definition fire: input $defs.a is sent 2 times, and the copies cost 250 tokens"},
		{out(`"properties":{"due":{"description":"The due"}}`), out(`"properties":{"due":{"description":"In UTC"}}`), "warning description-restates-name fire: output spends 23 tokens on descriptions that restate a name: due"},
	}
}

func resultCases() []ruleCase {
	block := func(raw string) snapshot { return result(`{"content":[` + raw + `,` + raw + `]}`) }
	via := func(method contract.Method, raw string) snapshot {
		return edited(result(raw), func(s snapshot) { s.Calls[0].Method = method })
	}
	bare := func() snapshot {
		return modern(result(`{"resultType":"complete","content":[` + textBlock("[]") + `],"structuredContent":[]}`))
	}
	passing := func(arguments string) snapshot {
		return edited(saying(""), func(s snapshot) { s.Calls[0].Arguments = []byte(arguments) })
	}
	failing := func(data string) snapshot {
		return answering(field(`{"type":"string"}`), `{"content":[],"isError":true,"structuredContent":`+data+`}`)
	}
	return []ruleCase{
		{result(`{"content":null}`), result(`{"content":[]}`), "error result-shape fire: result content: got null, want array"},
		{result(`{}`), result(`{"resultType":"input_required"}`), "error result-shape fire: result: missing property 'content'"},
		{block(`{"type":"text"}`), goldens(block(`{"type":"text"}`)), "error result-shape fire: result content[0]: missing property 'text' (and 1 more there)"},
		{block(`{"type":"image","mimeType":"a/b","data":"data:,"}`), block(`{"type":"image","mimeType":"a/b","data":"YQ"}`), "error result-shape fire: result content[0].data: is not base64 (and 1 more there)"},
		{result(`{"content":[{"type":"text"}],"structuredContent":{}}`), structured("{}", `{}`), "error result-shape fire: result content[0]: missing property 'text'"},
		{structured("null", `null`), structured("{}", `{}`), "error result-shape fire: result structuredContent: got null, but protocols before 2026-07-28 want an object"},
		{previously(bare(), named("fire")), bare(), "error result-shape fire: result structuredContent: got array, but protocols before 2026-07-28 want an object"},
		{modern(saying("")), edited(saying(""), func(s snapshot) { s.Protocol = "" }), "error result-shape fire: result resultType: is required from protocol 2026-07-28"},
		{via(contract.GetPrompt, `{"messages":null}`), via(contract.GetPrompt, `{"messages":[]}`), "error result-shape fire: result messages: got null, want array"},
		{via(contract.ReadResource, `{"contents":[{"uri":"a:b","blob":"?"}]}`), via(contract.ReadResource, `{"contents":[{"uri":"a:b","text":""}]}`), "error result-shape fire: result contents[0].blob: is not base64"},
		{failing(`{"x":1}`), failing(`{"x":"1"}`), "warning error-structured fire: the error's structuredContent breaks the output schema: got number, want string"},
		{structured("Done.", `{"a":1,"b":2}`), structured(`{"b": 2, "a": 1}`, `{"a":1,"b":2}`), "warning text-twin-missing fire: no text block of the result repeats its structuredContent"},
		{structured("Done.", `{"result":"ok"}`), structured("ok", `{"result":"ok"}`), "warning text-twin-missing fire: no text block of the result repeats its structuredContent"},
		{saying(`{"pots":null}`), saying(`{"status":null,"address":null,"due":null}`), "warning null-list fire: result content[].text.pots is null where a list seems to belong"},
		{saying(`[{"kit":[]},{"kit":null}]`), saying(`[{"kit":1},{"kit":null}]`), "warning null-list fire: result content[].text[].kit is null where a list seems to belong"},
		{saying(`null`), saying(`null and void`), "warning null-list fire: result content[].text is null where a list seems to belong"},
		{structured(`{"a":9007199254740993}`, `{"a":9007199254740993}`), saying(`{"a":9007199254740993}`), "warning integer-unsafe fire: result structuredContent.a is 9007199254740993"},
		{passing(`{"a":[-10000000000000000]}`), passing(`{"a":[9007199254740992,1e30]}`), "warning integer-unsafe fire: arguments a[] is -10000000000000000"},
		{arg(`{"enum":[9007199254740993]}`), arg(`{"maximum":9223372036854775807}`), "warning integer-unsafe fire: input x offers the value 9007199254740993"},
	}
}

// optInCases holds, by the word that asks for them, the cases of rules that are
// quiet by default. The empty word is for rules that are off.
func optInCases() map[string][]ruleCase {
	nested := func(levels int) snapshot {
		return arg(strings.Repeat(`{"properties":{"x":`, levels-1) + `{}` + strings.Repeat(`}}`, levels-1))
	}
	hints := func(members string) snapshot { return with(`"annotations":{` + members + `}`) }
	return map[string][]ruleCase{
		"": {
			{named(long(54)), named(long(53)), "warning name-unsearchable " + long(54) + ": the name has 65 characters as mcp__server__tool"},
			{arg(`{"pattern":"\\p{L}"}`), arg(`{"pattern":"\\\\p"}`), "warning pattern-unicode-property fire: input x has a pattern with a Unicode property"},
			{with(`"description":""`), named("fire"), "warning description-missing fire: the tool has no description"},
		},
		openaiStrict: {
			{named("fire"), in(`"additionalProperties":false`), "error strict-open-object fire: input does not set additionalProperties to false"},
			{arg(`{}`), in(`"properties":{"x":{}},"required":["x"]`), `error strict-optional fire: input does not require ["x"]`},
			{arg(`{"oneOf":[{}],"type":"string","format":"uri"}`), arg(`{"anyOf":[{"$ref":"#"}],"type":"string","format":"uuid","maxLength":1}`), `error strict-keyword fire: input x uses format "uri", oneOf`},
			{chained(11), chained(10), "error strict-size fire: input has 11 levels of objects, over the limit of 10"},
			{nested(11), nested(10), "error strict-size fire: input has 11 levels of objects, over the limit of 10"},
		},
		anthropicStrict: {
			{arg(`{"$ref":"#","minItems":2}`), arg(`{"allOf":[{}],"minItems":1}`), "error strict-keyword fire: input x uses minItems above 1, recursion"},
			{arg(`{"uniqueItems":true,"enum":[{}]}`), arg(`{"enum":["a",1,null]}`), "error strict-keyword fire: input x uses an object or list as a value, uniqueItems"},
			{arg(`{"pattern":"(a)\\1\\b"}`), arg(`{"pattern":"(a)[\\b]\\\\1"}`), "error strict-keyword fire: input x uses a backreference, a word boundary"},
			{arg(`{"type":"string","format":"byte"}`), arg(`{"type":"string","format":"uri"}`), `error strict-keyword fire: input x uses format "byte"`},
			{arg(`{"type":"string","anyOf":[{}]}`), arg(`{"title":"","anyOf":[{}]}`), "error strict-keyword fire: input x uses anyOf beside type or properties"},
			{arg(`{"allOf":[{},{"anyOf":[{}]}]}`), arg(`{"allOf":[{"anyOf":[{}]}]}`), "error strict-keyword fire: input x uses allOf around $ref or a combinator"},
			{arg(`{"$ref":"other.json"}`), arg(`{"$ref":"#/none"}`), "error strict-keyword fire: input x uses an external $ref"},
			{numbered(21), numbered(20), "error strict-request -: the server has 21 tools, over the limit of 20"},
		},
		geminiLegacy: {
			{arg(`{"type":["null","string"]}`), arg(`{"anyOf":[{"type":"null"},{"type":"string"}]}`), `error type-list fire: input x has the type ["null","string"]`},
			{arg(`{"enum":["a",1]}`), arg(`{"enum":["a","1"]}`), "error enum-not-string fire: input x has 1 in its enum"},
			{arg(`{"additionalProperties":{"additionalProperties":false}}`), in(`"properties":{"$schema":{}}`), "warning legacy-keyword fire: input x uses additionalProperties"},
			{in(`"properties":{"a-b":{}}`), in(`"properties":{"_a1":{}}`), "warning legacy-name fire: input a-b has a name that is not an identifier"},
			{arg(`{"$ref":"#","title":""}`), arg(`{"$ref":"#","description":""}`), "warning ref-siblings fire: input x has other keywords beside $ref"},
		},
		anthropicDirectory: {
			{named("fire"), hints(`"title":"Fire"`), "error directory-title fire: the tool has no title"},
			{hints(`"readOnlyHint":false`), hints(`"readOnlyHint":false,"destructiveHint":false`), "error directory-hint fire: annotations do not state destructiveHint"},
			{hints(``), hints(`"readOnlyHint":true`), "error directory-hint fire: annotations do not state readOnlyHint"},
			{arg(`{"enum":["GET","post"]}`), arg(`{"enum":["get","create","delete"]}`), "error directory-methods fire: input x offers both safe and unsafe HTTP methods"},
		},
		openaiDirectory: {
			{hints(`"readOnlyHint":true,"openWorldHint":false`), goldens(hints(``)), "error directory-hint fire: annotations do not state destructiveHint"},
		},
	}
}
