package schema

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// PatternTimeout is the longest that one pattern may take over one string.
const PatternTimeout = time.Second

// A Pattern is a compiled "pattern" keyword.
type Pattern struct {
	source string
	ecma   *regexp2.Regexp
	re2    *regexp.Regexp
}

// CompilePattern reads a pattern as ECMAScript, as JSON Schema asks. One that
// only Go understands is read as Go reads it: whether clients take a pattern is
// another question than what its author meant.
func CompilePattern(source string) (*Pattern, error) {
	// regexp2 knows Unicode properties only by their bare values.
	bare := strings.NewReplacer("{Script=", "{", "{sc=", "{", "{General_Category=", "{", "{gc=", "{")
	plain := source
	if strings.Contains(source, "=") {
		plain = bare.Replace(source)
	}
	ecma, err := regexp2.Compile(plain, regexp2.ECMAScript|regexp2.Unicode)
	if err == nil {
		ecma.MatchTimeout = PatternTimeout
		return &Pattern{source: source, ecma: ecma}, nil
	}
	if re2, goErr := regexp.Compile(plain); goErr == nil {
		return &Pattern{source: source, re2: re2}, nil
	}
	return nil, err
}

// Match reports whether the pattern occurs in s. It fails past PatternTimeout.
func (p *Pattern) Match(s string) (bool, error) {
	if p.re2 != nil {
		return p.re2.MatchString(s), nil
	}
	matched, err := p.ecma.MatchString(s)
	if err != nil {
		return false, fmt.Errorf("pattern %q ran past the limit of %v", p.source, PatternTimeout)
	}
	return matched, nil
}

// enginePattern fits a Pattern to the validator, which has no place for an
// error: a timeout abandons the validation instead.
type enginePattern struct{ *Pattern }

func (p enginePattern) String() string { return p.source }

func (p enginePattern) MatchString(s string) bool {
	matched, err := p.Match(s)
	if err != nil {
		panic(abandoned{err})
	}
	return matched
}

func patternEngine(source string) (jsonschema.Regexp, error) {
	p, err := CompilePattern(source)
	if err != nil {
		return nil, err
	}
	return enginePattern{p}, nil
}
