package schema

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpsnap/mcpsnap/internal/ecma"
)

// A Pattern is the value of a "pattern" keyword.
type Pattern struct {
	source string
	engine func() (matchFunc, error)
}

type matchFunc func(string) (bool, error)

// CompilePattern reads a pattern as ECMAScript, as JSON Schema asks. One that
// only Go or Python understands is read their way: whether clients take it is
// another question than what its author meant.
func CompilePattern(source string) (*Pattern, error) {
	p := &Pattern{source, sync.OnceValues(func() (matchFunc, error) { return compileMatcher(source) })}
	if _, err := ecma.Check(source); err != nil {
		if _, err := p.engine(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func compileMatcher(source string) (matchFunc, error) {
	backtracking, err := regexp2.Compile(ecma.Respell(source), regexp2.ECMAScript|regexp2.Unicode)
	if err == nil {
		backtracking.MatchTimeout = patternTimeout
		return backtracking.MatchString, nil
	}
	if linear, goErr := regexp.Compile(source); goErr == nil {
		return func(s string) (bool, error) { return linear.MatchString(s), nil }, nil
	}
	if strings.Contains(source, "(?P<") { // Python has both these groups and lookaround
		return compileMatcher(strings.ReplaceAll(source, "(?P<", "(?<"))
	}
	return nil, err
}

// Match reports whether the pattern occurs in s. It fails past patternTimeout,
// and for valid ECMAScript that no engine in Go can run, such as \p{Emoji}.
func (p *Pattern) Match(s string) (bool, error) {
	match, err := p.engine()
	if err != nil {
		return false, fmt.Errorf("pattern %q is valid, but mcpsnap cannot run it", p.source)
	}
	matched, err := match(s)
	if err != nil {
		return false, fmt.Errorf("pattern %q ran past the limit of %v", p.source, patternTimeout)
	}
	return matched, nil
}

// enginePattern fits a Pattern to the library, which has no place for an error:
// one abandons the validation instead.
type enginePattern struct {
	*Pattern
	owner *validator
}

func (p enginePattern) String() string { return p.source }

func (p enginePattern) MatchString(s string) bool {
	start := time.Now()
	matched, err := p.Match(s)
	if p.owner.matchTime -= time.Since(start); err == nil && p.owner.matchTime < 0 {
		err = fmt.Errorf("pattern %q ran past the limit of time for all strings together", p.source)
	}
	if err != nil {
		panic(abandoned{err})
	}
	return matched
}

func (v *validator) patternEngine(source string) (jsonschema.Regexp, error) {
	p, err := CompilePattern(source)
	if err != nil {
		return nil, err
	}
	return enginePattern{p, v}, nil
}
