package store

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store/textform"
)

var (
	methods     = []contract.Method{contract.CallTool, contract.GetPrompt, contract.ReadResource}
	resultOrder = order{"resultType", "isError", "description", "content", textform.StructuredKey, "contents", "messages"}
	errorOrder  = order{"code", "message"}
)

// subjectKey returns the member of a call's file that names what was called.
func subjectKey(method contract.Method) string {
	switch method {
	case contract.GetPrompt:
		return "prompt"
	case contract.ReadResource:
		return "resource"
	}
	return "tool"
}

// callFiles returns the name of each call's file.
func callFiles(calls []contract.Call) []string {
	requests := make([]fileRequest, len(calls))
	for i, call := range calls {
		requests[i] = callFile(call.Method, call.Name, call.Label)
	}
	return assignFiles(requests)
}

func (f Files) putCalls(calls []contract.Call) error {
	for i, name := range callFiles(calls) {
		folded, err := foldCall(calls[i])
		if err != nil {
			return fmt.Errorf("call %q: %w", calls[i].ID(), err)
		}
		if err := f.put(name, folded); err != nil {
			return err
		}
	}
	return nil
}

func foldCall(call contract.Call) (*jsonv.Value, error) {
	arguments, err := parseOptional(call.Arguments)
	if err != nil {
		return nil, err
	}
	answer, err := foldAnswer(call.Answer)
	if err != nil {
		return nil, err
	}
	var wantError, golden *jsonv.Value
	if call.Shape {
		golden = jsonv.NewString(shapeWord)
	}
	if call.WantError {
		wantError = jsonv.NewBool(true)
	}
	request := textform.Fold(jsonv.NewObject(
		member(subjectKey(call.Method), jsonv.NewString(call.Name)),
		member("label", jsonv.OptionalString(call.Label)),
		member("arguments", orderData(arguments)),
		member("wantError", wantError),
		member("golden", golden),
	))
	return jsonv.NewObject(append(request.Members(), answer.Members()...)...), nil
}

// parseAnswer returns an object of "result", "error" or "failure", and then any
// questions, free of noise.
func parseAnswer(answer contract.Answer) (*jsonv.Value, error) {
	result, resultErr := parseOptional(answer.Result)
	rpcError, errorErr := parseOptional(answer.Error)
	summary, _, _ := strings.Cut(answer.Failure, "\n")
	return jsonv.NewObject(
		member("result", denoiseResult(result)),
		member("error", rpcError),
		member("failure", jsonv.OptionalString(summary)),
		member(questionsKey, parseQuestions(answer.Questions)),
	), errors.Join(resultErr, errorErr)
}

// foldAnswer returns the members of a call's file that hold its answer.
func foldAnswer(answer contract.Answer) (*jsonv.Value, error) {
	v, err := parseAnswer(answer)
	v = edit(v, "error", func(rpcError *jsonv.Value) *jsonv.Value { return errorOrder.apply(rpcError, asData) })
	v = edit(v, "result", func(result *jsonv.Value) *jsonv.Value { return resultOrder.apply(result, asData) })
	return edit(textform.Fold(questionsFirst(v)), "result", showJSON), err
}

// showJSON turns the text blocks of a folded result that hold JSON into JSON.
func showJSON(result *jsonv.Value) *jsonv.Value {
	structured := result.Get(textform.StructuredKey).String()
	show := func(text *jsonv.Value) *jsonv.Value {
		held := textform.Fold(orderData(textform.HeldJSON(textform.Unfold(text).Text())))
		switch {
		case held == nil:
			return text
		case held.String() == structured:
			return textform.Wrap(textform.Same, jsonv.NewString(textform.StructuredKey))
		}
		return textform.Wrap(textform.JSON, held)
	}
	return editBlocks(result, func(block *jsonv.Value) *jsonv.Value {
		return blockOrder.apply(edit(block, "text", show), asIs)
	})
}

// readCall undoes foldCall.
func readCall(folded *jsonv.Value) (contract.Call, error) {
	v := textform.Unfold(edit(folded, "result", restoreTwins))
	call := contract.Call{
		Label:     v.Get("label").Text(),
		Arguments: v.Get("arguments").Raw(),
		WantError: v.Get("wantError").IsTrue(),
		Shape:     v.Get("golden").Text() == shapeWord,
		Answer:    contract.Answer{Result: v.Get("result").Raw(), Error: v.Get("error").Raw(), Failure: v.Get("failure").Text()},
	}
	call.Questions = readQuestions(v.Get(questionsKey))
	for _, method := range methods {
		if name := v.Get(subjectKey(method)); name.Kind() == jsonv.String {
			call.Method, call.Name = method, name.Text()
			return call, nil
		}
	}
	return call, errors.New("it names no tool, prompt or resource")
}

func restoreTwins(result *jsonv.Value) *jsonv.Value {
	return editBlocks(result, func(block *jsonv.Value) *jsonv.Value {
		if block.Get("text").Get(textform.Same) == nil {
			return block
		}
		return block.With("text", textform.Wrap(textform.JSON, result.Get(textform.StructuredKey)))
	})
}
