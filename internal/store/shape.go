package store

import (
	"path"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking/shape"
)

// shapeWord is the value of "golden" in the file of a call that records a shape.
const shapeWord = "shape"

// ToShapes returns a copy of calls in which each that asks for it has its answer
// and its repeat reduced to one shape. It comes before masks, which would
// otherwise number the ids of a list of any length.
func ToShapes(calls []contract.Call) []contract.Call {
	calls = slices.Clone(calls)
	for i, call := range calls {
		if !call.Shape || call.Failure != "" {
			continue
		}
		answers := []*jsonv.Value{outcome(call.Answer)}
		// A call that fails on some runs is unstable in any form.
		if call.Again != nil && call.Again.Failed() == call.Failed() && (call.Again.Error == nil) == (call.Error == nil) {
			answers, calls[i].Again = append(answers, outcome(*call.Again)), nil
		}
		setShape(&calls[i], shape.Of(answers...))
	}
	return calls
}

// KeepShapes completes the shapes among calls with what their goldens in f know:
// see [shape.Shape.Keep].
func (f Files) KeepShapes(calls []contract.Call, updating bool) {
	recorded := map[[2]string]contract.Answer{}
	for name, data := range f {
		if path.Dir(name) != callsDir {
			continue
		}
		if call, err := readCall(jsonv.Of(data)); err == nil && call.Shape {
			recorded[[2]string{string(call.Method), call.ID()}] = call.Answer
		}
	}
	for i, call := range calls {
		if was, ok := recorded[[2]string{string(call.Method), call.ID()}]; ok && call.Shape && call.Failure == "" {
			now := shape.Of(outcome(call.Answer))
			now.Keep(shape.Of(outcome(was)), updating)
			setShape(&calls[i], now)
		}
	}
}

// outcome returns an object of an answer's "result" or "error", free of noise.
func outcome(answer contract.Answer) *jsonv.Value {
	v, _ := parseAnswer(contract.Answer{Result: answer.Result, Error: answer.Error}) // Render reports JSON that is invalid
	return v
}

func setShape(call *contract.Call, s shape.Shape) {
	if v := s.Value(); v.Get("result") != nil || v.Get("error") != nil {
		call.Result, call.Error = v.Get("result").Raw(), v.Get("error").Raw()
	}
}
