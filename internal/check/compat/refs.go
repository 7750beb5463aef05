package compat

import (
	"errors"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/schema"
)

var refDangling = &rule{
	Rule: contract.Rule{
		ID: "ref-dangling", Check: checkName, Severity: failure,
		Reason: "A $ref names something that the schema does not hold.",
		Fix:    "Put the definition in this schema's own $defs, or write it in place. Each schema of each tool stands alone.",
		Evidence: evidence{
			{Client: typescript, Severity: failure, Effect: uncompiledEffect, Source: typescript1Source, Date: readDate},
			{Client: cursor, Severity: warning, Effect: "is reported to lose the tools", Source: "davideast/stitch-mcp#184", Date: "2026-05-14"},
			{Client: spec, Severity: warning, Effect: "asks for a schema that can be evaluated", Source: specSource, Date: specDate},
		},
	},
	written: func(p *pass, n node) { reportRef(p, n, schema.ErrDangling) },
}

var refRemote = &rule{
	Rule: contract.Rule{
		ID: "ref-remote", Check: checkName, Severity: failure,
		Reason: "A $ref names another document, which neither a client nor a model will see.",
		Fix:    "Copy the definition into this schema's $defs.",
		Evidence: evidence{
			{Client: typescript, Severity: failure, Effect: uncompiledEffect, Source: typescript1Source, Date: readDate},
			{Client: spec, Severity: warning, Effect: "forbids clients to fetch it", Source: specSource, Date: specDate},
		},
	},
	written: func(p *pass, n node) { reportRef(p, n, schema.ErrRemote) },
}

func reportRef(p *pass, n node, fault error) {
	if n.part.uses == nil {
		return // the schema has no references
	}
	if _, err := n.part.Resolve(n.Value); errors.Is(err, fault) {
		clients := hit{typescript: n.compiled(), cursor: n.compiled()}
		p.reportFor(clients, n.place(), "%s has $ref %s, which %v", n.where(), schema.Ref(n.Value).Brief(), err).Fault = schema.Ref(n.Value).Text()
	}
}
