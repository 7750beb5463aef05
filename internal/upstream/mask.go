package upstream

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/store"
)

// Masks are for results, and go less far in traffic.
//
// In a request, they hide what the server made up, such as a nonce. They spare
// what the server was given, by the call's arguments or an earlier response. That
// is the same in every replay, and tells requests for different things apart.
//
// In a response, they hide only plain text, such as an email address. The server
// has to parse the ids, times and numbers, which a recording holds still anyway.

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^<>]*>`) })

// applyMasks masks each of the values as the data of a result, and notes the masks
// that match.
func (s *Session) applyMasks(masks []store.Mask, values ...*jsonv.Value) []*jsonv.Value {
	calls := make([]contract.Call, len(values))
	for i, v := range values {
		calls[i].Result = jsonv.NewObject(member("structuredContent", v)).Raw()
	}
	calls, faults := store.ApplyMasks(calls, masks, nil)
	for _, mask := range masks {
		if !slices.ContainsFunc(faults, func(f store.MaskFault) bool { return f.Path == mask.String() }) {
			s.usedMasks[mask] = true
		}
	}
	masked := make([]*jsonv.Value, len(values))
	for i, call := range calls {
		masked[i] = jsonv.Of(call.Result).Get("structuredContent")
	}
	return masked
}

// maskRequest applies masks to a request, but spares the values that are given.
func (s *Session) maskRequest(r request, masks []store.Mask, given func(value string) bool) request {
	hiding := slices.DeleteFunc(slices.Clone(masks), func(m store.Mask) bool { return m.Unordered != "" })
	sorting := slices.DeleteFunc(slices.Clone(masks), func(m store.Mask) bool { return m.Unordered == "" })
	// The path goes in a list, so that the mask for all of a result leaves it alone.
	values := []*jsonv.Value{jsonv.NewArray(jsonv.NewString(r.path))}
	for _, m := range r.rest.Members() {
		values = append(values, m.Value)
	}
	if len(hiding) > 0 {
		for i, masked := range s.applyMasks(hiding, values...) {
			values[i] = merge(values[i], masked, func(value, _ string) bool { return given(value) })
		}
	}
	if len(sorting) > 0 {
		copy(values[1:], s.applyMasks(sorting, values[1:]...))
	}
	members := slices.Clone(r.rest.Members())
	for i := range members {
		members[i].Value = values[i+1]
	}
	r.path, r.rest = values[0].Child("0").Text(), jsonv.NewObject(members...)
	return r
}

// looseKey returns a key for r that is blind to all that the masks match.
func (s *Session) looseKey(r request, masks []store.Mask) string {
	r = s.maskRequest(r, masks, func(string) bool { return false })
	return placeholder().ReplaceAllString(keyOf(r, r.fields()), "<>")
}

// maskResponse applies masks to the text in a response's body. It spares what the
// server sends back in a request, where a placeholder would not match.
func (s *Session) maskResponse(response *jsonv.Value, masks []store.Mask, sentBack func(value string) bool) *jsonv.Value {
	masks = slices.DeleteFunc(slices.Clone(masks), func(m store.Mask) bool { return m.Path == "" && m.Pattern == "" })
	body := bodyOf(response)
	if len(masks) == 0 || body.Key == "" || body.Key == binaryBody {
		return response
	}
	return response.With(body.Key, merge(body.Value, s.applyMasks(masks, body.Value)[0], func(value, placeholder string) bool {
		isID := strings.ContainsAny(placeholder, "0123456789")
		isTyped := strings.Contains(placeholder, " ") || strings.Trim(value, "0123456789+-.:/ TZ") == ""
		return isID || isTyped || strings.Contains(value, "://") || strings.Contains(value, "${") || sentBack(value)
	}))
}

// merge returns plain with the placeholders that masked has for its strings and
// numbers, but for those values that spare says to keep.
func merge(plain, masked *jsonv.Value, spare func(value, placeholder string) bool) *jsonv.Value {
	switch plain.Kind() {
	case jsonv.Object:
		members := slices.Clone(plain.Members())
		for i, m := range members {
			members[i].Value = merge(m.Value, masked.Get(m.Key), spare)
		}
		return jsonv.NewObject(members...)
	case jsonv.Array:
		items := slices.Clone(plain.Items())
		for i, item := range masked.Items()[:min(len(items), len(masked.Items()))] {
			items[i] = merge(items[i], item, spare)
		}
		return jsonv.NewArray(items...)
	case jsonv.Number:
		if masked.Kind() == jsonv.String && !spare(plain.String(), masked.Text()) {
			return masked
		}
	case jsonv.String:
		if masked.Kind() == jsonv.String && masked.Text() != plain.Text() {
			return jsonv.NewString(mergeText(plain.Text(), masked.Text(), spare))
		}
	}
	return plain
}

// mergeText is merge for one string. It finds the value of each placeholder by the
// text around it.
func mergeText(plain, masked string, spare func(value, placeholder string) bool) string {
	between, placeholders := placeholder().Split(masked, -1), placeholder().FindAllString(masked, -1)
	rest, aligned := strings.CutPrefix(plain, between[0])
	var out strings.Builder
	out.WriteString(between[0])
	for i, p := range placeholders {
		var value string
		if next := between[i+1]; !aligned {
			break
		} else if i == len(placeholders)-1 {
			value, aligned = strings.CutSuffix(rest, next)
		} else {
			value, rest, aligned = strings.Cut(rest, next)
		}
		if isStandIn(value) || spare(value, p) {
			p = value
		}
		out.WriteString(p + between[i+1])
	}
	if !aligned { // as when the string holds JSON, which masks write anew
		return masked
	}
	return out.String()
}

// UsesMask reports whether a mask has matched in a request, or in a response when
// that was recorded.
func (s *Session) UsesMask(mask store.Mask) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if pattern, err := regexp.Compile(mask.Pattern); err == nil && mask.Pattern != "" {
		for _, name := range append(pattern.SubexpNames(), "masked") {
			if name != "" && s.inResponses("<"+name+">") {
				return true
			}
		}
	}
	return s.usedMasks[mask]
}
