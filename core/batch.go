package core

import (
	"context"
	"errors"
	"sync"
	"time"
)

// A BatchResult reports on each item of a batch, in the order of the items. It can
// be a tool's output as it is.
type BatchResult[Out any] struct {
	Succeeded []BatchSuccess[Out] `json:"succeeded"`
	Failed    []BatchFailure      `json:"failed"`
}

// A BatchSuccess is the outcome of an item that succeeded.
type BatchSuccess[Out any] struct {
	Index int `json:"index" jsonschema:"Position in the request, from 0."`
	Value Out `json:"value"`
}

// A BatchFailure is the outcome of an item that failed.
type BatchFailure struct {
	Index int `json:"index" jsonschema:"Position in the request, from 0."`
	// Message is Err as the registrar's FormatError words it.
	Message string `json:"error"`
	Err     error  `json:"-"`
}

// Batch calls do for each item, with at most limit calls at once. A limit of one or
// less runs the items in order.
//
// Each item settles on its own: an error or a panic fails that item alone, and
// Batch itself never fails, so that the model learns what was done even if nothing
// was. Once ctx is done, the items not yet started fail with its error. Inside a
// registered tool, each failure goes through FormatError and OnError.
func Batch[In, Out any](ctx context.Context, items []In, limit int, do func(context.Context, In) (Out, error)) BatchResult[Out] {
	values, errs := make([]Out, len(items)), make([]error, len(items))
	slots := make(chan struct{}, max(1, min(limit, len(items))))
	itemCtx := context.WithValue(ctx, batchKey{}, true)
	var running sync.WaitGroup
	for i, item := range items {
		slots <- struct{}{}
		if errs[i] = ctx.Err(); errs[i] != nil {
			<-slots
			continue
		}
		errs[i] = errUnfinished
		running.Go(func() {
			defer func() { <-slots }()
			defer catch(&errs[i])
			values[i], errs[i] = do(itemCtx, item)
		})
	}
	running.Wait()
	return collect(ctx, values, errs)
}

// batchKey marks the context of an item.
type batchKey struct{}

// errUnfinished is left in place by a function that calls runtime.Goexit.
var errUnfinished = errors.New("the item did not finish")

func collect[Out any](ctx context.Context, values []Out, errs []error) BatchResult[Out] {
	r := &reporter{start: time.Now()}
	if call, ok := ctx.Value(callKey{}).(*runningCall); ok {
		r = &call.reporter
	}
	result := BatchResult[Out]{Succeeded: []BatchSuccess[Out]{}, Failed: []BatchFailure{}}
	for i, err := range errs {
		if err == nil {
			result.Succeeded = append(result.Succeeded, BatchSuccess[Out]{Index: i, Value: values[i]})
			continue
		}
		result.Failed = append(result.Failed, BatchFailure{Index: i, Message: r.explain(ctx, err), Err: err})
		r.log(ctx, "batch item", err)
	}
	return result
}
