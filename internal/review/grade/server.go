package grade

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// serverChanges compares the server's name, instructions, protocol versions and capabilities.
func serverChanges(before, after *contract.Snapshot) []Change {
	changes := instructionsChanged.prose(contract.Place{In: contract.InInstructions}, "instructions", before.Instructions, after.Instructions)
	if before.Name != after.Name && before.Name != "" && after.Name != "" {
		message := valueChange("server name", jsonv.NewString(before.Name), jsonv.NewString(after.Name))
		changes = append(changes, metadataChanged.at(contract.Place{In: contract.InServer, Path: "name", Pointer: "/name"}, message))
	}
	if a, b := jsonv.Of(before.Capabilities), jsonv.Of(after.Capabilities); a != nil && b != nil {
		changes = append(changes, capabilityChanges(contract.Place{In: contract.InCapabilities, Pointer: "/capabilities"}, a, b)...)
	}
	return append(changes, protocolChanges(before.Protocols, after.Protocols)...)
}

// protocolChanges compares the versions served, if both sides record them.
func protocolChanges(before, after []string) []Change {
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	var changes []Change
	add := func(rule Rule, versions, others []string, words string) {
		for _, version := range versions {
			if !slices.Contains(others, version) {
				changes = append(changes, rule.at(contract.Place{In: contract.InServer, Path: version, Pointer: "/protocols"}, "protocol "+version+words))
			}
		}
	}
	add(protocolRemoved, before, after, " is no longer served")
	add(protocolAdded, after, before, " is now served")
	return changes
}

// NewServer is the change for a golden folder that was added.
func NewServer(name string) Change {
	return serverAdded.at(contract.Place{}, "server "+jsonv.NewString(name).Brief()+" added")
}

// capabilityChanges compares two objects of capabilities. A capability is an
// object or true; any other value is a setting of the one that holds it.
func capabilityChanges(parent contract.Place, a, b *jsonv.Value) []Change {
	declares := func(v *jsonv.Value) bool { return v.Kind() == jsonv.Object || v.IsTrue() }
	isOff := func(v *jsonv.Value) bool { return v == nil || v.Kind() == jsonv.Null || v.IsFalse() }
	var changes []Change
	for _, key := range keysOf(a, b) {
		was, now, place := a.Get(key), b.Get(key), parent
		place.Path, place.Pointer = jsonv.FieldPath(parent.Path, key), jsonv.Pointer(parent.Pointer, key)
		subject := "capability " + place.Path
		switch {
		// These two hold capabilities, and are none themselves.
		case declares(was) && declares(now), parent.Path == "" && (key == "experimental" || key == "extensions"):
			changes = append(changes, capabilityChanges(place, was, now)...)
		case declares(was) && isOff(now) && key == "listChanged":
			// No request depends on it: the server merely stops announcing changes.
			changes = append(changes, metadataChanged.at(place, subject+" removed"))
		case declares(was) && isOff(now):
			changes = append(changes, capabilityRemoved.at(place, subject+" removed"))
		case isOff(was) && declares(now):
			changes = append(changes, capabilityAdded.at(place, subject+" added"))
		case !jsonv.Equal(was, now) && (!isOff(was) || !isOff(now)):
			changes = append(changes, metadataChanged.at(place, valueChange(subject, was, now)))
		}
	}
	return changes
}
