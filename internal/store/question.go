package store

import (
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

const questionsKey = "questions"

var questionOrder = order{"method", "params", "answer"}

// parseQuestions returns the questions of a call as a list, or nil for none. They
// are the same on every protocol version: what only carries a question is left out.
func parseQuestions(questions []contract.Question) *jsonv.Value {
	if len(questions) == 0 {
		return nil
	}
	items := make([]*jsonv.Value, len(questions))
	for i, q := range questions {
		params := edit(jsonv.Of(q.Params), "_meta", func(meta *jsonv.Value) *jsonv.Value { return without(meta, isProtocolMeta) })
		params = without(params, func(m jsonv.Member) bool {
			return m.Key == "_meta" && isEmpty(m.Value) || m.Key == "elicitationId" || m.Key == "mode" && m.Value.Text() == "form"
		})
		if isEmpty(params) {
			params = nil
		}
		items[i] = jsonv.NewObject(member("method", jsonv.NewString(q.Method)), member("params", params), member("answer", jsonv.Of(q.Answer)))
	}
	return jsonv.NewArray(items...)
}

// questionsFirst orders the questions of an answer, and puts them before its outcome.
func questionsFirst(answer *jsonv.Value) *jsonv.Value {
	answer = edit(answer, questionsKey, func(list *jsonv.Value) *jsonv.Value {
		return list.Map(func(q *jsonv.Value) *jsonv.Value { return questionOrder.apply(q, asData) })
	})
	return order{questionsKey}.apply(answer, asIs)
}

// readQuestions undoes parseQuestions.
func readQuestions(list *jsonv.Value) (questions []contract.Question) {
	for _, q := range list.Items() {
		questions = append(questions, contract.Question{Method: q.Get("method").Text(), Params: q.Get("params").Raw(), Answer: q.Get("answer").Raw()})
	}
	return questions
}
