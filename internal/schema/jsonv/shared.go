package jsonv

import "sync"

// A span identifies a slice by where it starts and how long it is.
type span struct {
	first  *byte
	length int
}

// shared holds, for each span that is being shared, a function that parses it once.
var shared sync.Map

// Share has all callers of Parse get one and the same tree for data, which
// must not change until release is called. It lets checks that are plain
// functions of raw JSON run together without each parsing it again.
func Share(data []byte) (release func()) {
	if len(data) == 0 {
		return func() {}
	}
	key := span{&data[0], len(data)}
	shared.Store(key, sync.OnceValues(func() (*Value, error) { return parse(data, nil) }))
	return func() { shared.Delete(key) }
}

// parseShared returns the function that Share made for data, or nil.
func parseShared(data []byte) func() (*Value, error) {
	if len(data) > 0 {
		if once, ok := shared.Load(span{&data[0], len(data)}); ok {
			return once.(func() (*Value, error))
		}
	}
	return nil
}
