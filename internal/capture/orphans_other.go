//go:build !linux

package capture

// AdoptOrphans does nothing: only Linux lets a process adopt its descendants.
func AdoptOrphans() (killAll func()) { return func() {} }
