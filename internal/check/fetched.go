package check

import (
	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/transcript"
)

// fetched returns the results that capture got on its own account, as calls.
func fetched(seen transcript.Transcript) (calls []*Call) {
	for _, e := range seen.Exchanges {
		if e.Purpose == transcript.Fetch && e.Result != nil && jsonv.Of(e.Answer).Get("error").Kind() <= jsonv.Null {
			call := contract.Call{Method: contract.Method(e.Method), Name: e.Name, Answer: contract.Answer{Result: e.Result}}
			calls = append(calls, &Call{Call: call, Result: jsonv.Of(e.Result)})
		}
	}
	return calls
}
