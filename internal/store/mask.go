package store

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking"
)

// A MaskFault is a mask that matched nothing, or else one that is Invalid.
type MaskFault struct {
	contract.Place
	Message string
	Invalid bool
}

// A Mask takes something that changes from run to run out of an answer.
type Mask = masking.Mask

// ApplyMasks returns a copy of calls whose answers, repeats included, are
// masked: by all, and for calls[i] by own[i], where there is one. An id has one
// placeholder, such as <uuid-1>, in all calls. The faults are for masks that
// are invalid or match nothing.
func ApplyMasks(calls []contract.Call, all []Mask, own [][]Mask) ([]contract.Call, []MaskFault) {
	calls = slices.Clone(calls)
	var set maskSet
	unanswered := func(c contract.Call) bool { return c.Failure != "" }
	shared := set.add(all, contract.Place{}, slices.ContainsFunc(calls, unanswered))
	jobs := make([]masking.Call, len(calls))
	for i, call := range calls {
		if i < len(own) {
			jobs[i].Masks = set.add(own[i], resultPlace(call), unanswered(call))
		}
		jobs[i].Masks = append(jobs[i].Masks, shared...)
	}
	if len(set.entries) == 0 {
		return calls, set.faults
	}
	for i, call := range calls {
		jobs[i].First, jobs[i].Again = maskable(&call.Answer), maskable(call.Again)
	}
	masking.Apply(jobs)
	for i, job := range jobs {
		calls[i].Answer = masked(calls[i].Answer, job.First)
		if calls[i].Again != nil {
			again := masked(*calls[i].Again, job.Again)
			calls[i].Again = &again
		}
	}
	return calls, append(set.faults, set.unused()...)
}

func resultPlace(call contract.Call) contract.Place {
	return contract.Place{Tool: call.Name, Label: call.Label, In: contract.InResult}
}

// maskable returns an answer as masks see it, or nil if there is nothing to mask.
func maskable(answer *contract.Answer) *jsonv.Value {
	if answer == nil || answer.Failure != "" {
		return nil
	}
	v, _ := parseAnswer(*answer) // Render reports JSON that is invalid
	if len(v.Members()) == 0 {
		return nil
	}
	return v
}

func masked(answer contract.Answer, v *jsonv.Value) contract.Answer {
	if len(v.Members()) > 0 {
		answer.Result, answer.Error = v.Get("result").Raw(), v.Get("error").Raw()
		answer.Questions = readQuestions(v.Get(questionsKey))
	}
	return answer
}

// A maskSet holds the masks of one run, and the faults for invalid ones.
type maskSet struct {
	entries []maskEntry
	faults  []MaskFault
}

type maskEntry struct {
	*masking.Matcher
	place   contract.Place
	excused bool // a call that it might have matched got no answer
}

func (s *maskSet) add(masks []Mask, place contract.Place, excused bool) (compiled []*masking.Matcher) {
	for _, mask := range masks {
		place.Path = mask.String()
		m, err := masking.Compile(mask)
		if err != nil {
			s.faults = append(s.faults, MaskFault{place, err.Error(), true})
			continue
		}
		compiled = append(compiled, m)
		s.entries = append(s.entries, maskEntry{m, place, excused})
	}
	return compiled
}

func (s *maskSet) unused() (faults []MaskFault) {
	for _, e := range s.entries {
		if !e.Used && !e.excused {
			faults = append(faults, MaskFault{e.place, fmt.Sprintf("the mask %q matches nothing", e.place.Path), false})
		}
	}
	return faults
}

// Pick returns the one value at a path in an unmasked result, so that a later
// call can use it. Paths are those of a [Mask].
func Pick(result json.RawMessage, path string) (json.RawMessage, error) {
	v, err := jsonv.Parse(result)
	if err != nil {
		return nil, fmt.Errorf("there is no result to take %s from: %w", path, err)
	}
	picked, err := masking.Pick(jsonv.NewObject(member("result", v)), path)
	return picked.Raw(), err
}
