package secret

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

// Goldens of format 1 hid other things than today's do: they hold credentials
// that are now kept out, and have stand-ins in names and numbers that are now
// left alone. That is no change of the server, and the old credentials must
// not be quoted as one.

// Restate returns old, a snapshot of format 1, with the spelling of now wherever
// the two differ only in what is hidden. The nil Set does not know the values,
// and takes it on trust that a stand-in stands for what the other side shows.
func (s *Set) Restate(old, now *contract.Snapshot) *contract.Snapshot {
	lists, results := restater{s, true}, restater{s, s != nil}
	out := *old
	out.Name, out.Instructions = lists.text(old.Name, now.Name), lists.text(old.Instructions, now.Instructions)
	out.Info, out.Capabilities = lists.json(old.Info, now.Info), lists.json(old.Capabilities, now.Capabilities)
	out.Tools = restateAll(lists, old.Tools, now.Tools, func(t contract.Tool) string { return t.Name }, func(a, b contract.Tool) contract.Tool {
		return contract.Tool{Name: b.Name, Raw: lists.json(a.Raw, b.Raw)}
	})
	entryName := func(raw json.RawMessage) string {
		v := jsonv.Of(raw)
		return cmp.Or(v.Get("uri").Text(), v.Get("uriTemplate").Text(), v.Get("name").Text())
	}
	out.Prompts = restateAll(lists, old.Prompts, now.Prompts, entryName, lists.json)
	out.Resources = restateAll(lists, old.Resources, now.Resources, entryName, lists.json)
	out.Templates = restateAll(lists, old.Templates, now.Templates, entryName, lists.json)
	out.Calls = restateAll(lists, HideCarried(old.Calls), now.Calls, contract.Call.ID, func(a, b contract.Call) contract.Call {
		a.Name, a.Arguments = b.Name, results.json(a.Arguments, b.Arguments)
		a.Result, a.Error = results.json(a.Result, b.Result), results.json(a.Error, b.Error)
		return a
	})
	return &out
}

// restateAll restates each entry of old that has a partner in now.
func restateAll[T any](r restater, old, now []T, name func(T) string, restate func(a, b T) T) []T {
	names, byName := each(now, name), map[string]int{}
	for i, n := range names {
		byName[n] = i
	}
	// Names that differ by a stand-in are few, so these are searched one by one.
	hidden := slices.DeleteFunc(slices.Clone(names), func(n string) bool { return !standIn().MatchString(n) })
	return each(old, func(a T) T {
		wanted, candidates := name(a), hidden
		if standIn().MatchString(wanted) {
			candidates = names
		}
		if _, ok := byName[wanted]; !ok {
			if i := slices.IndexFunc(candidates, func(n string) bool { return r.same(wanted, n) }); i >= 0 {
				wanted = candidates[i]
			}
		}
		if i, ok := byName[wanted]; ok {
			return restate(a, now[i])
		}
		return a
	})
}

type restater struct {
	set *Set
	// mayReveal lets the new side show what the old one hid.
	mayReveal bool
}

func (r restater) json(old, now json.RawMessage) json.RawMessage {
	if a, b := jsonv.Of(old), jsonv.Of(now); a != nil && b != nil {
		return r.value(a, b).Raw()
	}
	return old
}

func (r restater) value(old, now *jsonv.Value) *jsonv.Value {
	isScalar := func(v *jsonv.Value) bool { return v.Kind() == jsonv.String || v.Kind() == jsonv.Number }
	switch {
	case old.Kind() == jsonv.String && now.Kind() == jsonv.String:
		return jsonv.NewString(r.text(old.Text(), now.Text()))
	case old.Kind() != now.Kind() && isScalar(old) && isScalar(now):
		if a, b := cmp.Or(old.Text(), old.String()), cmp.Or(now.Text(), now.String()); a != b && r.same(a, b) {
			return now
		}
	case old.Kind() == jsonv.Array && len(old.Items()) == len(now.Items()):
		i := -1
		return old.Map(func(item *jsonv.Value) *jsonv.Value { i++; return r.value(item, now.Items()[i]) })
	case old.Kind() == jsonv.Object:
		return jsonv.NewObject(restateAll(r, old.Members(), now.Members(), func(m jsonv.Member) string { return m.Key }, func(a, b jsonv.Member) jsonv.Member {
			return jsonv.Member{Key: b.Key, Value: r.value(a.Value, b.Value)}
		})...)
	}
	return old
}

func (r restater) text(old, now string) string {
	if old == now || r.same(old, now) {
		return now
	}
	if a, b := jsonv.Of([]byte(old)), jsonv.Of([]byte(now)); len(a.Members())+len(a.Items()) > 0 && b != nil {
		if restated := r.value(a, b); !jsonv.Equal(restated, a) {
			return restated.String()
		}
	}
	return old
}

var (
	// standIn matches those of a [Set], and has their source as a group.
	standIn = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\{(\w+)[^{}]*\}|<(URL|[\w-]+ header|-[\w-]+|argument \d+)(?: [^<>]*)?>`)
	})
	// carriedNumber matches what [Carried] adds to the second credential of a kind.
	carriedNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(<[A-Za-z][\w -]*?) \d+>`) })
)

// same reads two texts side by side. Where one has a stand-in, the other must
// have one of the same source, or else a hidden value.
func (r restater) same(old, now string) bool {
	const mark = "\x00" // around the source of a stand-in
	marked := func(text string) string {
		return carriedNumber().ReplaceAllString(standIn().ReplaceAllString(text, mark+"$1$2"+mark), "$1>")
	}
	// skip takes the stand-in from the start of one text, and its value from the other.
	skip := func(hiding, showing string) (_, _ string, ok bool) {
		_, hiding, _ = strings.Cut(hiding[len(mark):], mark)
		end := len(showing)
		if next, _, _ := strings.Cut(hiding, mark); next != "" {
			end = strings.Index(showing[min(shortest, end):], next) + shortest
		}
		if end < shortest || end > len(showing) {
			return "", "", false
		}
		value := showing[:end]
		return hiding, showing[end:], !strings.Contains(value, mark) && (r.set == nil || r.set.Known(value) != value)
	}
	old, now = marked(old), marked(now)
	for old != "" || now != "" {
		var ok bool
		switch oldHides, nowHides := strings.HasPrefix(old, mark), strings.HasPrefix(now, mark); {
		case oldHides && nowHides:
			var a, b string
			a, old, _ = strings.Cut(old[len(mark):], mark)
			b, now, _ = strings.Cut(now[len(mark):], mark)
			ok = a == b
		case nowHides:
			now, old, ok = skip(now, old)
		case oldHides && r.mayReveal:
			old, now, ok = skip(old, now)
		default:
			if ok = old != "" && now != "" && old[0] == now[0]; ok {
				old, now = old[1:], now[1:]
			}
		}
		if !ok {
			return false
		}
	}
	return true
}
