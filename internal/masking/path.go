package masking

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/jsonv"
)

type stepKind uint8

const (
	byKey    stepKind = iota // id or ["a.b"]
	byIndex                  // [0], or [-1] for the last
	anyChild                 // *, [] or [*]
	anyDepth                 // **: this value and all inside it
)

type step struct {
	kind  stepKind
	key   string
	index int
}

// A path picks values of an answer. One of no steps picks its data.
type path []step

func parsePath(text string) (path, error) {
	if text == "" {
		return nil, errors.New("the path is empty")
	}
	rest := text
	if rest == "$" || strings.HasPrefix(rest, "$.") || strings.HasPrefix(rest, "$[") {
		rest = rest[1:]
	} else if rest[0] != '[' && rest[0] != '.' {
		rest = "." + rest
	}
	var p path
	for rest != "" {
		var s step
		var err error
		switch {
		case strings.HasPrefix(rest, ".."): // JSONPath's spelling of **
			s, rest = step{kind: anyDepth}, rest[1:]
		case strings.HasPrefix(rest, ".["):
			s, rest, err = parseBracket(rest[2:])
		case rest[0] == '.':
			s, rest, err = parseName(rest[1:])
		case rest[0] == '[':
			s, rest, err = parseBracket(rest[1:])
		default:
			err = fmt.Errorf(`expected "." or "[" before %q`, rest)
		}
		if err != nil {
			return nil, fmt.Errorf("path %q: %w", text, err)
		}
		p = append(p, s)
	}
	return p, nil
}

func parseName(text string) (s step, rest string, err error) {
	end := strings.IndexAny(text+".", ".[")
	switch name := text[:end]; {
	case name == "":
		err = errors.New(`a name must follow "."`)
	case name == "*":
		s.kind = anyChild
	case name == "**":
		s.kind = anyDepth
	case strings.ContainsAny(name, `*]"`):
		err = fmt.Errorf(`"*" stands for a whole name, and an odd name is quoted: [%q]`, name)
	default:
		s.key = name
	}
	return s, text[end:], err
}

func parseBracket(text string) (s step, rest string, err error) {
	end := 0
	if strings.HasPrefix(text, `"`) {
		for end = 1; end < len(text) && text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		end = min(end, len(text))
	}
	tail, rest, closed := strings.Cut(text[end:], "]")
	inside := text[:end] + tail
	quoted := jsonv.Of([]byte(inside))
	index, notIndex := strconv.Atoi(inside)
	switch {
	case !closed:
		err = errors.New(`"[" is not closed`)
	case inside == "", inside == "*":
		s.kind = anyChild
	case quoted.Kind() == jsonv.String:
		s.key = quoted.Text()
	case notIndex == nil:
		s = step{kind: byIndex, index: index}
	default:
		err = fmt.Errorf(`[%s] is none of [], [*], [0] and ["name"]`, inside)
	}
	return s, rest, err
}

// name returns the last key that the path spells out, or "".
func (p path) name() string {
	for _, s := range slices.Backward(p) {
		if s.kind == byKey {
			return s.key
		}
	}
	return ""
}

// follow returns what the path leads to from each of the given nodes.
func (p path) follow(nodes ...*node) []*node {
	for _, s := range p {
		var next []*node
		var seen map[*node]bool
		if s.kind == anyDepth {
			seen = map[*node]bool{}
		}
		for _, n := range nodes {
			next = s.follow(next, n, seen)
		}
		nodes = next
	}
	return nodes
}

func (s step) follow(found []*node, from *node, seen map[*node]bool) []*node {
	n := from.inner()
	index, isIndex := s.index, s.kind == byIndex
	if s.kind == byKey && n.form == array { // notes.0.id
		i, err := strconv.Atoi(s.key)
		index, isIndex = i, err == nil
	}
	switch {
	case s.kind == anyChild:
		return append(found, n.children...)
	case s.kind == anyDepth && !seen[n]:
		seen[n] = true
		found = append(found, from)
		for _, child := range n.children {
			found = s.follow(found, child, seen)
		}
	case isIndex && n.form == array && -len(n.children) <= index && index < len(n.children):
		return append(found, n.children[(index+len(n.children))%len(n.children)])
	case s.kind == byKey && n.form == object:
		if i := slices.IndexFunc(n.children, func(child *node) bool { return child.key.raw.Text() == s.key }); i >= 0 {
			return append(found, n.children[i])
		}
	}
	return found
}

// inData returns what the path picks in the data of an answer. A search at any
// depth takes in the result's _meta.
func (p path) inData(t *tree) []*node {
	roots := t.data
	if len(p) > 0 && p[0].kind == anyDepth {
		roots = slices.Concat(roots, path{{key: "result"}, {key: "_meta"}}.follow(t.root))
	}
	return p.follow(roots...)
}

// inEnvelope returns what a path picks that starts with a member of the result
// or error, or with "result" or "error" itself.
func (p path) inEnvelope(t *tree) []*node {
	if len(p) == 0 || p[0].kind != byKey {
		return nil
	}
	starts := t.root.children
	if len(p) > 1 {
		starts = append(slices.Clip(starts), t.root)
	}
	return p.follow(starts...)
}

// Pick returns the one value that a path picks in an answer.
func Pick(answer *jsonv.Value, text string) (*jsonv.Value, error) {
	p, err := parsePath(text)
	if err != nil {
		return nil, err
	}
	t := newTree(answer)
	found := p.inData(t)
	if found == nil {
		found = p.inEnvelope(t)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("the result has nothing at %s%s", text, t.somePaths())
	}
	if slices.ContainsFunc(found, func(n *node) bool { return !jsonv.Equal(n.raw, found[0].raw) }) {
		return nil, fmt.Errorf("the result has %d values at %s; choose one with an index, such as [0]", len(found), text)
	}
	return found[0].raw, nil
}

// somePaths names the first few paths at which an answer has a value.
func (t *tree) somePaths() string {
	const most = 8
	var paths []string
	t.walk(func(at location, n *node) {
		if n.form == leaf && !n.protocol && len(paths) < most && !slices.Contains(paths, at.path) {
			paths = append(paths, at.path)
		}
	})
	if paths == nil {
		return ""
	}
	return "; it has " + strings.Join(paths, ", ")
}
