package fakeserver

import (
	"bytes"
	stdjson "encoding/json"
	"fmt"
	"os"

	"github.com/segmentio/encoding/json"
)

type raw = json.RawMessage

// A catalog is what a server advertises, in the format of -file.
type catalog struct {
	Initialize struct {
		ServerInfo   raw    `json:"serverInfo"`
		Capabilities raw    `json:"capabilities"`
		Instructions string `json:"instructions"`
	} `json:"initialize"`
	Tools     []raw          `json:"tools"`
	Prompts   []raw          `json:"prompts"`
	Resources []raw          `json:"resources"`
	Templates []raw          `json:"resourceTemplates"`
	Results   map[string]raw `json:"results"`
	Errors    map[string]raw `json:"errors"`
}

// A mode gives the catalog for a request. Its results answer that request.
type mode func(*request) *catalog

func newMode(c config) (mode, error) {
	if c.file != "" {
		data, err := os.ReadFile(c.file)
		if err != nil {
			return nil, err
		}
		content, err := parseCatalog(data)
		return func(*request) *catalog { return content }, err
	}
	switch c.mode {
	case "plain":
		return plain, nil
	case "random":
		return newStore().catalog, nil
	case "app":
		return app, nil
	case "echo":
		return echo, nil
	}
	return nil, fmt.Errorf("unknown mode %q", c.mode)
}

func parseCatalog(data []byte) (*catalog, error) {
	if data = bytes.TrimSpace(data); bytes.Contains(data, []byte("\n")) {
		var line bytes.Buffer
		if err := stdjson.Compact(&line, data); err != nil {
			return nil, err
		}
		data = line.Bytes()
	}
	c := &catalog{}
	if _, err := json.Parse(data, c, json.DontCopyRawMessage); err != nil {
		return nil, err
	}
	return c.complete(), nil
}

// complete fills in the server's description of itself where it is missing.
func (c *catalog) complete() *catalog {
	if c.Initialize.ServerInfo == nil {
		c.Initialize.ServerInfo = raw(`{"name":"fake","version":"1.0.0"}`)
	}
	if c.Initialize.Capabilities == nil {
		declared := map[string]struct{}{"tools": {}}
		if c.Prompts != nil {
			declared["prompts"] = struct{}{}
		}
		if c.Resources != nil || c.Templates != nil {
			declared["resources"] = struct{}{}
		}
		c.Initialize.Capabilities = encode(declared)
	}
	return c
}

func encode(value any) raw {
	data, err := json.Append(nil, value, json.SortMapKeys)
	if err != nil {
		panic(err)
	}
	return data
}

func rawf(format string, args ...any) raw { return fmt.Appendf(nil, format, args...) }

// tool defines a tool with at most one argument, a required string.
func tool(name, description, argument string, readOnly bool) raw {
	input := `{"type":"object","properties":{},"additionalProperties":false}`
	if argument != "" {
		input = fmt.Sprintf(`{"type":"object","properties":{%q:{"type":"string","description":"The %[1]s."}},"required":[%[1]q],"additionalProperties":false}`, argument)
	}
	return rawf(`{"name":%q,"title":"Fake %[1]s","description":%s,"inputSchema":%s,`+
		`"annotations":{"readOnlyHint":%t,"destructiveHint":false,"idempotentHint":%[4]t,"openWorldHint":false}}`,
		name, encode(description), input, readOnly)
}

func textResult(text string) raw {
	return rawf(`{"content":[{"type":"text","text":%s}]}`, encode(text))
}

func rpcError(code int, message string) raw {
	return rawf(`{"code":%d,"message":%s}`, code, encode(message))
}

func plain(r *request) *catalog {
	c := &catalog{
		Tools:     []raw{tool("greet", "Greets a person by name.", "name", true), tool("count", "Counts the notes.", "", true)},
		Prompts:   []raw{raw(`{"name":"welcome","description":"Welcomes a new user."}`)},
		Resources: []raw{raw(`{"uri":"note://first","name":"first","mimeType":"text/plain"}`)},
		Templates: []raw{raw(`{"uriTemplate":"note://{id}","name":"note"}`)},
		Results: map[string]raw{
			"greet":        textResult("Hello, " + r.argument("name") + "."),
			"count":        textResult("1"),
			"welcome":      raw(`{"messages":[{"role":"user","content":{"type":"text","text":"Welcome."}}]}`),
			"note://first": raw(`{"contents":[{"uri":"note://first","mimeType":"text/plain","text":"Buy milk."}]}`),
		},
	}
	c.Initialize.Instructions = "Greet people and count notes."
	return c.complete()
}

func app(r *request) *catalog {
	c := plain(r)
	c.Tools[1] = patched(c.Tools[1], raw(`{"_meta":{"ui":{"resourceUri":"ui://notes/chart.html"}}}`))
	c.Resources = append(c.Resources, raw(`{"uri":"ui://notes/chart.html","name":"chart","mimeType":"text/html;profile=mcp-app",`+
		`"_meta":{"ui":{"csp":{"connectDomains":["https://notes.example"]}}}}`))
	return c
}

func echo(r *request) *catalog {
	c := &catalog{
		Tools:   []raw{tool("echo", "Echoes"+r.echo, "", true), tool("fail", "Fails with"+r.echo, "", true)},
		Results: map[string]raw{"echo": textResult("Got" + r.echo)},
		Errors:  map[string]raw{"fail": rpcError(codeInternal, "Failed with"+r.echo)},
	}
	c.Initialize.Instructions = "Started with" + r.echo
	return c.complete()
}
