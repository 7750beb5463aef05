package config

import _ "embed" // the published schema

// Schema is the JSON Schema of mcpsnap.yaml.
//
//go:embed mcpsnap.schema.json
var Schema []byte

// SchemaURL is where editors find the JSON Schema of mcpsnap.yaml.
const SchemaURL = "https://raw.githubusercontent.com/mcpsnap/mcpsnap/main/internal/config/mcpsnap.schema.json"
