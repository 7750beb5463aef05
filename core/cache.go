package core

import (
	"encoding/json"
	"fmt"
	"reflect"
	"sync"
)

// maxCustomSchemas bounds the cache of schemas that depend on more than a type. A
// program has only so many types, but it can make a schema for every request.
const maxCustomSchemas = 1024

// schemaKey identifies a schema by content, so that it makes no difference how
// often a program builds the same tool or the same schema afresh.
type schemaKey struct {
	role               role
	goType             reflect.Type // nil if the schema is supplied
	supplied, verbatim string
}

type schemaCache struct {
	mu      sync.Mutex
	limit   int // zero for none
	schemas map[schemaKey]func() (*schema, error)
}

var (
	typeSchemas   schemaCache
	customSchemas = schemaCache{limit: maxCustomSchemas}
)

// get returns the schema for key, and builds it once if it is not held.
func (c *schemaCache) get(key schemaKey, build func() (*schema, error)) (*schema, error) {
	c.mu.Lock()
	once := c.schemas[key]
	if once == nil {
		once = sync.OnceValues(build)
		c.add(key, once)
	}
	c.mu.Unlock()
	return once()
}

func (c *schemaCache) add(key schemaKey, once func() (*schema, error)) {
	if c.schemas == nil {
		c.schemas = map[schemaKey]func() (*schema, error){}
	}
	if c.limit > 0 && len(c.schemas) == c.limit {
		for victim := range c.schemas { // one at random
			delete(c.schemas, victim)
			break
		}
	}
	c.schemas[key] = once
}

// compile returns the compiled form of the supplied schema, or of the schema of t
// if supplied is nil.
func compile(r role, t reflect.Type, supplied any, verbatim []string) (s *schema, err error) {
	defer func() {
		if value := recover(); value != nil { // from a JSONSchema or MarshalJSON method
			err = fmt.Errorf("panic: %v", value)
		}
		if err != nil {
			s, err = nil, fmt.Errorf("%s: %w", r, err)
		}
	}()
	key, cache := schemaKey{role: r, goType: t}, &typeSchemas
	var raw json.RawMessage
	if supplied != nil {
		if raw, err = json.Marshal(supplied); err != nil {
			return nil, err
		}
		key.goType, key.supplied, cache = nil, string(raw), &customSchemas
	}
	if len(verbatim) > 0 {
		key.verbatim, cache = fmt.Sprintf("%q", verbatim), &customSchemas
	}
	return cache.get(key, func() (*schema, error) { return r.build(t, raw, verbatim) })
}
