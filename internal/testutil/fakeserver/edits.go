package fakeserver

import (
	"bytes"
	"errors"
	"flag"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// edits are the flags that change how one method is answered. Each maps methods
// to JSON.
type edits struct {
	set, envelope, refuse, before, after map[string]raw
	ignore, exitOn, late, drop           string
}

func (e *edits) define(flags *flag.FlagSet) {
	for name, byMethod := range map[string]*map[string]raw{"set": &e.set, "envelope": &e.envelope, "refuse": &e.refuse, "before": &e.before, "after": &e.after} {
		*byMethod = map[string]raw{}
		flags.Func(name, "", func(value string) error {
			method, data, ok := strings.Cut(value, "=")
			if !ok {
				return errors.New("want METHOD=JSON")
			}
			(*byMethod)[method] = raw(data)
			return nil
		})
	}
	flags.StringVar(&e.ignore, "ignore", "", "")
	flags.StringVar(&e.late, "late", "", "")
	flags.StringVar(&e.drop, "drop", "", "")
	flags.StringVar(&e.exitOn, "exit-on", "", "")
}

// patched returns an object with the members of patch set, or dropped for "$drop".
func patched(object, patch raw) raw {
	if patch == nil {
		return object
	}
	v := jsonv.Of(object)
	for _, m := range jsonv.Of(patch).Members() {
		if m.Value.Text() == "$drop" {
			m.Value = nil
		}
		v = v.With(m.Key, m.Value)
	}
	return v.Raw()
}

// answer sends a response, between the messages that the flags put around it.
func (r *request) answer(response raw) {
	extra := func(messages raw) {
		if bytes.Contains(messages, []byte("$token")) && r.Params.Meta.Progress == nil {
			return
		}
		messages = bytes.ReplaceAll(bytes.ReplaceAll(messages, []byte("$token"), r.Params.Meta.Progress), []byte("$id"), r.ID)
		for _, m := range jsonv.Of(slices.Concat(raw("["), messages, raw("]"))).Items() {
			_ = r.out.send(m.Raw())
		}
	}
	extra(r.edits.before[r.Method])
	_ = r.out.send(patched(response, r.edits.envelope[r.Method]))
	extra(r.edits.after[r.Method])
}
