package schemadiff

import (
	"slices"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// An evidence stands for values that one side may admit and the other refuses.
// A nil *evidence is a proof that there are none.
type evidence struct {
	// values yields candidates, and may be nil.
	values values
	// sure is set if such values exist, whether or not one can be built.
	sure bool
}

func (e *evidence) candidates() values {
	if e.values == nil {
		return only()
	}
	return e.values
}

// merge returns the evidence of all its arguments.
func merge(all ...*evidence) *evidence {
	all = slices.DeleteFunc(all, func(e *evidence) bool { return e == nil })
	if len(all) == 0 {
		return nil
	}
	return &evidence{
		values: flatMap(slices.Values(all), func(e *evidence) values { return take(e.candidates(), 8) }),
		sure:   slices.ContainsFunc(all, func(e *evidence) bool { return e.sure }),
	}
}

// anyValue returns all the values of s as evidence.
func (r *reader) anyValue(s *shape) *evidence {
	if r.isEmpty(s) {
		return nil
	}
	return &evidence{r.samples(s), s.isSimple()}
}

// isSimple reports that s has only keywords whose combinations isEmpty judges in
// full. Such a shape that is not seen to be empty is sure to have values.
func (s *shape) isSimple() bool {
	return len(s.conditions)+len(s.patterns)+len(s.formats)+len(s.keys) == 0
}

// outside returns the values of from that fit none of the targets. Unless they
// can be counted, the caller says whether there are sure to be some.
func (r *reader) outside(from *shape, targets []*shape, sure bool) *evidence {
	refused := func(v *jsonv.Value) bool { return !r.fitsAny(targets, v) }
	all, ok := r.enumerate(from)
	if !ok {
		return &evidence{keep(take(r.samples(from), 2*fewNumbers), refused), sure && from.isSimple()}
	}
	return listedEvidence(slices.Collect(keep(only(all...), refused)))
}

func listedEvidence(list []*jsonv.Value) *evidence {
	if len(list) == 0 {
		return nil
	}
	return &evidence{only(list...), true}
}

// inside turns evidence about a member or an item into evidence about its
// container s. The pin gives the containers that hold a value there.
func (r *reader) inside(e *evidence, s *shape, pin func(*jsonv.Value) *shape) *evidence {
	if e == nil {
		return nil
	}
	if e.values == nil {
		return e
	}
	sure := e.sure && s.isSimple() && (s.Kind == jsonv.Array || s.size.max == unlimited)
	return &evidence{flatMap(take(e.values, 8), func(v *jsonv.Value) values { return take(r.samples(pin(v)), 3) }), sure}
}
