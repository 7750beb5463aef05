package equivalence

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/schema/compare"
	"github.com/mcpsnap/mcpsnap/internal/schema/jsonv"
)

// The versions that brought output schemas, and let them be of any type. Versions
// are dates, and sort as text.
const (
	outputSchemasSince = "2025-06-18"
	anyOutputSince     = "2026-07-28"
)

// versionDrift compares the tools with those of the previous protocol version.
func versionDrift(s *contract.Snapshot) []contract.Finding {
	if s.Previous == nil {
		return nil
	}
	version := s.Previous.Protocol
	on := "on protocol " + cmp.Or(version, "before "+s.Protocol)
	current, previous := byName(s.Tools), byName(s.Previous.Tools)
	var findings []contract.Finding
	for _, name := range slices.Sorted(maps.Keys(current)) {
		raw, listed := previous[name]
		if !listed {
			findings = append(findings, ProtocolDrift.At(contract.Place{Tool: name}, "this tool is not listed "+on))
			continue
		}
		if bytes.Equal(raw, current[name]) {
			continue
		}
		a, b := jsonv.Of(current[name]), jsonv.Of(raw)
		for _, part := range contract.SchemaParts() {
			now, then := schemaOf(a, part), schemaOf(b, part)
			if part.In == contract.InInput || !isAdapted(now, then, version) {
				findings = append(findings, schemaDrift(name, part, now, then, on)...)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(previous)) {
		if _, listed := current[name]; !listed {
			findings = append(findings, ProtocolDrift.At(contract.Place{Tool: name}, "this tool is listed only "+on))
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

func schemaDrift(tool string, part contract.SchemaPart, now, then *schema.Doc, on string) []contract.Finding {
	root := part.Place(tool, "", "")
	switch {
	case now == nil && then == nil:
		return nil
	case then == nil:
		return []contract.Finding{ProtocolDrift.At(root, string(part.In)+" schema is missing "+on)}
	case now == nil:
		return []contract.Finding{ProtocolDrift.At(root, string(part.In)+" schema is given only "+on)}
	}
	var findings []contract.Finding
	for _, d := range compare.Diff(then, now, compare.Sent) {
		if d.Kind != compare.Note {
			place := part.Place(tool, d.Path, d.Pointer)
			findings = append(findings, ProtocolDrift.At(place, place.Where()+" "+d.Text+", compared with the schema "+on))
		}
	}
	return findings
}
