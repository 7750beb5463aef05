package upstream

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/schema"
	"github.com/mcpsnap/mcpsnap/internal/secret"
	"github.com/mcpsnap/mcpsnap/internal/upstream"
)

var (
	argumentIgnored = &contract.Rule{
		ID: "argument-ignored", Check: contract.CheckUpstream, Severity: contract.Warning,
		Reason: "The model believes that the argument had its effect, such as filtering a list or making something private.",
		Fix:    "Pass the argument on, or take it out of the schema. If it matters only with other data, accept this finding.",
	}
	argumentUnescaped = &contract.Rule{
		ID: "argument-unescaped", Check: contract.CheckUpstream, Severity: contract.Warning,
		Reason: "Whoever steers the model can send the server's credentials to an endpoint that no tool offers.",
		Fix:    "Escape the value before it goes into the path, or refuse such values with a pattern in the schema.",
	}
)

// marker is a word that no request has by chance.
const marker = "mcpsnap-probe"

// arguments probes each string, number and boolean among the call's arguments.
func (p *prober) arguments() (findings []contract.Finding) {
	const most = 50
	arguments, seen := jsonv.Of(p.call.Sent), map[string]bool{}
	arguments.Walk(func(keys []string, v *jsonv.Value) {
		// The first item of a list stands for all. A credential's value does not show in a request.
		path := arguments.AnyItemPathTo(keys)
		if len(keys) == 0 || len(v.Members())+len(v.Items()) > 0 || seen[path] || len(seen) == most || secret.MeansCredential(keys[len(keys)-1]) {
			return
		}
		seen[path] = true
		a := argument{p, arguments, slices.Clone(keys), v}
		place := contract.Place{Tool: p.call.Name, Label: p.call.Label, In: contract.InArguments, Path: path, Pointer: jsonv.Pointer("/arguments", keys...)}
		if tried := a.ignoredValues(); tried != nil {
			findings = append(findings, argumentIgnored.At(place, fmt.Sprintf(
				"argument %s changes neither a request nor the result: %s gives the same as %s", path, either(tried), v.Brief())))
		} else if signs, detail := a.unescapedSigns(); signs != nil {
			f := argumentUnescaped.At(place, fmt.Sprintf("a %s in argument %s changes which endpoint is asked", either(signs), path))
			f.Detail, f.Fault = detail, strings.Join(signs, ",")
			findings = append(findings, f)
		}
	})
	return findings
}

// An argument is one value among those of a call.
type argument struct {
	*prober
	all   *jsonv.Value
	keys  []string
	value *jsonv.Value
}

// tryWith makes the call with another value, unless the schema forbids that.
func (a argument) tryWith(value *jsonv.Value) (contract.Answer, upstream.Trial, bool) {
	varied := replaceAt(a.all, a.keys, value)
	if violations, _ := a.tool.Input.Validate(varied); len(violations) > 0 || jsonv.Equal(value, a.value) {
		return contract.Answer{}, upstream.Trial{}, false
	}
	return a.try(varied.Raw(), upstream.NoFault)
}

func replaceAt(v *jsonv.Value, keys []string, value *jsonv.Value) *jsonv.Value {
	if len(keys) == 0 {
		return value
	}
	inner := replaceAt(v.Child(keys[0]), keys[1:], value)
	if v.Kind() == jsonv.Object {
		return v.With(keys[0], inner)
	}
	items := slices.Clone(v.Items())
	i, _ := strconv.Atoi(keys[0]) // it leads to an item
	items[i] = inner
	return jsonv.NewArray(items...)
}

// ignoredValues returns the other values that it has tried, if none made a difference.
func (a argument) ignoredValues() (tried []string) {
	const enough = 3
	for _, value := range a.otherValues() {
		if len(tried) == enough || slices.Contains(tried, value.Brief()) {
			continue
		}
		if answer, trial, ok := a.tryWith(value); !ok {
			continue
		} else if trial.Key != a.usualTrial.Key || !sameAnswer(answer, a.usual) {
			return nil
		}
		tried = append(tried, value.Brief())
	}
	return tried
}

// otherValues returns candidates, of which the schema may allow only some. They lie
// far apart, since a limit or a filter that is changed a little may select the same.
func (a argument) otherValues() (values []*jsonv.Value) {
	switch a.value.Kind() {
	case jsonv.Bool:
		return []*jsonv.Value{jsonv.NewBool(!a.value.IsTrue())}
	case jsonv.Number:
		values = append(values, jsonv.NewNumber("1"), jsonv.NewNumber("0"))
		if n := a.value.Rat(); n != nil && n.IsInt() {
			for _, step := range []int64{1, -1} {
				values = append(values, jsonv.NewNumber(new(big.Int).Add(n.Num(), big.NewInt(step)).String()))
			}
		}
	case jsonv.String:
		values = append(values, jsonv.NewString(marker))
		// A date, an id or an address keeps its form if one digit or letter changes.
		text := a.value.Text()
		for _, set := range []string{"0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"} {
			if i := strings.LastIndexAny(text, set); i >= 0 {
				next := set[(strings.IndexByte(set, text[i])+1)%len(set)]
				values = append(values, jsonv.NewString(text[:i]+string(next)+text[i+1:]))
				break
			}
		}
	}
	// Any list in the schema that has the value may be the one that it is chosen from.
	var listed []*jsonv.Value
	a.tool.Input.Root.Walk(func(_ []string, s *jsonv.Value) {
		if list := schema.Listed(s); slices.ContainsFunc(list, func(v *jsonv.Value) bool { return jsonv.Equal(v, a.value) }) {
			listed = append(listed, list...)
		}
	})
	return append(listed, values...)
}

// unescapedSigns returns those that lead to another endpoint when they are put in a
// value that is part of a path, and shows what each was turned into.
func (a argument) unescapedSigns() (signs []string, detail string) {
	value := a.value.Text()
	if value == "" || !slices.ContainsFunc(a.usualTrial.Requests, func(e contract.Exchange) bool { return strings.Contains(e.Path, value) }) {
		return nil, ""
	}
	variations := []struct {
		sign, value string
		reached     func(contract.Exchange) bool
	}{
		{"/", value + "/" + marker, func(e contract.Exchange) bool { return strings.Contains(e.Path, "/"+marker) }},
		{"?", value + "?" + marker + "=1", func(e contract.Exchange) bool { return jsonv.Of(e.Request).Get("query").Get(marker) != nil }},
		// Either the client or the API resolves the dots. A server that cleans the
		// value itself is left with the marker where the value was.
		{"..", "../" + marker, func(e contract.Exchange) bool {
			return strings.Contains(e.Path, "/"+marker) && !slices.ContainsFunc(a.usualTrial.Requests, func(usual contract.Exchange) bool {
				return strings.ReplaceAll(e.Path, marker, value) == usual.Path
			})
		}},
	}
	var lines []string
	for _, varied := range variations {
		// A value that has slashes already, as a file's path does, is meant to.
		if varied.sign == "/" && strings.Contains(value, "/") {
			continue
		}
		_, trial, _ := a.tryWith(jsonv.NewString(varied.value))
		for _, e := range trial.Requests {
			if varied.reached(e) {
				signs, lines = append(signs, `"`+varied.sign+`"`), append(lines, fmt.Sprintf("%q sends %s", varied.value, e.Endpoint()))
				break
			}
		}
	}
	return signs, strings.Join(lines, "\n")
}
