package upstream

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/text"
)

// writeResponse puts a response in the form that a recording has, but for its
// addresses and credentials. JSON keeps its order, which a server may pass on.
func writeResponse(method string, r reply) *jsonv.Value {
	body, contentType := writeBody(r.body, r.header.Get("Content-Type"), false)
	if method == http.MethodHead {
		contentType = r.header.Get("Content-Type")
	}
	return jsonv.NewObject(
		member("status", jsonv.NewNumber(strconv.Itoa(r.status))),
		member("headers", writeHeaders(r.header, contentType, mattersInResponse(method, r.status))),
		body,
	)
}

// readResponse undoes writeResponse.
func readResponse(response *jsonv.Value) reply {
	body := bodyOf(response)
	r := reply{statusOf(response), http.Header{}, bodyBytes(body)}
	for _, m := range response.Get("headers").Members() {
		r.header[http.CanonicalHeaderKey(m.Key)] = texts(m.Value)
	}
	if body.Key != "" && r.header["Content-Type"] == nil {
		r.header.Set("Content-Type", impliedType(body.Key))
	}
	return r
}

// statusOf returns 0 for a status that is no whole number.
func statusOf(response *jsonv.Value) int {
	status, _ := strconv.Atoi(cmp.Or(response.Get("status").String(), "200"))
	return status
}

// Status returns that of an exchange's response.
func Status(e contract.Exchange) int { return statusOf(jsonv.Of(e.Response)) }

// checkExchange returns what is wrong with one that a person may have written.
func (in *StandIn) checkExchange(e contract.Exchange, response *jsonv.Value) error {
	switch status := statusOf(response); {
	case in.apis[e.Upstream] == nil:
		names := slices.Sorted(maps.Keys(in.apis))
		return fmt.Errorf("there is no upstream %q%s", e.Upstream, cmp.Or(text.Hint(e.Upstream, names), "; the server has "+strings.Join(names, ", ")))
	case !strings.HasPrefix(e.Path, "/") || strings.Contains(e.Path, "?"):
		return errors.New(`the path must start with / and have no query; write that as "query": {"name": "value"}`)
	case response != nil && response.Kind() != jsonv.Object:
		return errors.New(`the response must be an object, such as {"status": 200, "json": {}}`)
	case status < 200 || status > 599:
		return errors.New("the status must be a number from 200 to 599")
	}
	return cmp.Or(
		checkMessage("request", jsonv.Of(e.Request), "query", "headers", jsonBody, formBody, partsBody, textBody, binaryBody),
		checkMessage("response", response, "status", "headers", jsonBody, formBody, textBody, binaryBody),
	)
}

func checkMessage(what string, message *jsonv.Value, known ...string) error {
	for _, m := range message.Members() {
		switch kind := m.Value.Kind(); {
		case !slices.Contains(known, m.Key):
			return fmt.Errorf("unknown key %q in the %s%s", m.Key, what, cmp.Or(text.Hint(m.Key, known), "; it takes "+strings.Join(known, ", ")))
		case impliedType(m.Key) != "" && m.Key != bodyOf(message).Key:
			return fmt.Errorf("the %s has two bodies, %s and %s", what, bodyOf(message).Key, m.Key)
		case (m.Key == "query" || m.Key == "headers" || m.Key == formBody) && kind != jsonv.Object:
			return fmt.Errorf("the %s of the %s must be an object", m.Key, what)
		case (m.Key == textBody || m.Key == binaryBody) && kind != jsonv.String:
			return fmt.Errorf("the %s of the %s must be a string", m.Key, what)
		case m.Key == binaryBody:
			if _, err := base64.StdEncoding.DecodeString(m.Value.Text()); err != nil {
				return fmt.Errorf("the base64 of the %s: %w", what, err)
			}
		}
	}
	return nil
}
