package equivalence

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/check"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schemadiff"
)

// The versions that brought output schemas, and let them be of any type. Versions
// are dates, and sort as text.
const (
	outputSchemasSince = "2025-06-18"
	anyOutputSince     = "2026-07-28"
)

// versionDrift compares the tools with those of the previous protocol version.
func versionDrift(s *check.Pass) []contract.Finding {
	if s.Previous == nil {
		return nil
	}
	version := s.Previous.Protocol
	on := "on protocol " + cmp.Or(version, "before "+s.Protocol)
	current, previous := named(s), named(s.Previous)
	var findings []contract.Finding
	for _, name := range slices.Sorted(maps.Keys(current)) {
		older, listed := previous[name]
		if !listed {
			findings = append(findings, drifted(protocolDrift, contract.Place{Tool: name}, "added", "this tool is not listed "+on))
			continue
		}
		if older == current[name] {
			continue
		}
		for _, part := range check.SchemaParts() {
			now, then := schemaOf(current[name], part), schemaOf(older, part)
			if part.In == contract.InInput || !isAdapted(now, then, version) {
				findings = append(findings, schemaDrift(name, part, now, then, on)...)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(previous)) {
		if _, listed := current[name]; !listed {
			findings = append(findings, drifted(protocolDrift, contract.Place{Tool: name}, "removed", "this tool is listed only "+on))
		}
	}
	return findings
}

// isAdapted reports that an output schema was withheld from a version that
// cannot carry it, or wrapped in an object of one property.
func isAdapted(now, then *schema.Doc, version string) bool {
	switch {
	case now == nil:
		return false
	case then == nil && version < outputSchemasSince:
		return true
	case version >= anyOutputSince || now.Root.Get("type").Text() == "object":
		return false
	}
	return then == nil || then.Root.Get("type").Text() == "object" && len(then.Root.Get("properties").Members()) == 1
}

func schemaDrift(tool string, part check.SchemaPart, now, then *schema.Doc, on string) []contract.Finding {
	root := part.Place(tool, "", "")
	switch {
	case now == nil && then == nil:
		return nil
	case then == nil:
		return []contract.Finding{drifted(protocolDrift, root, "added", string(part.In)+" schema is missing "+on)}
	case now == nil:
		return []contract.Finding{drifted(protocolDrift, root, "removed", string(part.In)+" schema is given only "+on)}
	}
	var findings []contract.Finding
	for _, d := range schemadiff.Diff(then, now, schemadiff.Sent) {
		if d.Kind != schemadiff.Note {
			place := part.Place(tool, d.Path, d.Pointer)
			findings = append(findings, drifted(protocolDrift, place, faultOf(d), place.Where()+" "+d.Text+", compared with the schema "+on))
		}
	}
	return findings
}
