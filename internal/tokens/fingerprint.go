package tokens

import (
	"hash/maphash"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// A fingerprint stands for a JSON value, whatever the order of its members.
type fingerprint struct {
	hash uint64
	size int // the bytes of its compact JSON, leaving escapes aside
}

// fingerprints takes those of a whole tree in one pass.
type fingerprints struct {
	seed  maphash.Seed
	large map[*jsonv.Value]fingerprint // of the objects that could be repeats
}

func (f *fingerprints) of(v *jsonv.Value) fingerprint {
	if p, ok := f.large[v]; ok {
		return p
	}
	return f.take(v)
}

func (f *fingerprints) take(v *jsonv.Value) fingerprint {
	p := fingerprint{hash: uint64(v.Kind()), size: 1}
	switch v.Kind() {
	case jsonv.Object:
		for _, m := range v.Members() {
			key, value := f.text(m.Key), f.take(m.Value)
			p.hash += f.pair(key.hash, value.hash)
			p.size += key.size + value.size + len(":,")
		}
		if p.size >= minDefinition {
			if f.large == nil {
				f.large = map[*jsonv.Value]fingerprint{}
			}
			f.large[v] = p
		}
	case jsonv.Array:
		for _, item := range v.Items() {
			value := f.take(item)
			p.hash = f.pair(p.hash, value.hash)
			p.size += value.size + len(",")
		}
	case jsonv.String:
		return f.text(v.Text())
	default:
		literal := v.String()
		return fingerprint{f.pair(p.hash, f.text(literal).hash), len(literal)}
	}
	return p
}

func (f *fingerprints) text(s string) fingerprint {
	return fingerprint{maphash.String(f.seed, s), len(s) + len(`""`)}
}

func (f *fingerprints) pair(a, b uint64) uint64 {
	return maphash.Comparable(f.seed, [2]uint64{a, b})
}
