package mcptest

import (
	"fmt"
	"strings"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/golden"
	"github.com/mcpsnap/mcpsnap/internal/config"
)

// A CallOption adjusts one sample call.
type CallOption interface{ applyToCall(*sampleCall) }

type callOption func(*sampleCall)

func (o callOption) applyToCall(c *sampleCall) { o(c) }

// A sampleCall is a call in the making.
type sampleCall struct {
	config.Call
	checks []resultCheck
	suite  *settings
}

// A SharedOption applies to one sample call when given to that call, and to all
// of them when given to the suite.
type SharedOption interface {
	Option
	CallOption
}

type sharedOption struct {
	option
	callOption
}

// Call lists a sample call of a tool. Calls are made in order on one fresh
// server. Each result is a golden, and must conform to the tool's output schema.
// The arguments are any value that marshals to a JSON object, or nil.
func Call(tool string, arguments any, options ...CallOption) Option {
	return sample(contract.CallTool, tool, arguments, options)
}

// Prompt is [Call] for prompts/get.
func Prompt(name string, arguments any, options ...CallOption) Option {
	return sample(contract.GetPrompt, name, arguments, options)
}

// Resource is [Call] for resources/read.
func Resource(uri string, options ...CallOption) Option {
	return sample(contract.ReadResource, uri, nil, options)
}

func sample(method contract.Method, name string, arguments any, options []CallOption) Option {
	return option(func(s *settings) {
		c := sampleCall{suite: s}
		c.Method, c.Name, c.Arguments = method, name, s.marshal("the arguments of "+name, arguments)
		for _, o := range options {
			o.applyToCall(&c)
		}
		s.Calls, s.checks = append(s.Calls, c.Call), append(s.checks, c.checks)
	})
}

// From is an argument that takes its value from the result of an earlier call,
// such as From("add-note", "note.id"). That call is named by its tool, by its
// label, or by both as "tool.label".
func From(call, path string) any {
	return map[string]string{config.FromKey: call, config.PathKey: path}
}

// Label tells apart several calls of one tool, in subtests and file names.
// Without labels, the second and later ones are numbered.
func Label(label string) CallOption { return callOption(func(c *sampleCall) { c.Label = label }) }

// ExpectError marks a call that must fail: with isError, a JSON-RPC error or HTTP 403.
func ExpectError() CallOption { return callOption(func(c *sampleCall) { c.WantError = true }) }

// Repeat says whether the call is made twice, so that an update sees what varies.
// By default that is done for prompts, resources and read-only tools.
func Repeat(repeat bool) CallOption { return callOption(func(c *sampleCall) { c.Repeat = &repeat }) }

// Probe varies sample calls at the edges of their input schemas, to find where a
// handler and its schema disagree. Given to the suite it covers read-only tools.
// Given to a call it covers that tool, whatever the tool does. With [Upstreams], it
// also makes those fail, for every call that has a recording.
func Probe() SharedOption {
	return sharedOption{func(s *settings) { s.Probe = true }, func(c *sampleCall) { c.Probe = true }}
}

// MaskPath replaces the values at a path, such as "notes[].id" or "**.etag", in
// structured content and in JSON that is held in text.
func MaskPath(path string) SharedOption { return mask(golden.Mask{Path: path}) }

// MaskPattern replaces the text that a regular expression matches.
func MaskPattern(pattern string) SharedOption { return mask(golden.Mask{Pattern: pattern}) }

// MaskUUIDs replaces each UUID with <uuid-N>, where one value keeps one N.
func MaskUUIDs() SharedOption { return mask(golden.Mask{Preset: "uuid"}) }

// MaskTimestamps replaces each timestamp with its form, as in <timestamp as ISO 8601>.
func MaskTimestamps() SharedOption { return mask(golden.Mask{Preset: "timestamp"}) }

// Unordered sorts the list at a path, for a server that returns it in any order.
func Unordered(path string) SharedOption { return mask(golden.Mask{Unordered: path}) }

func mask(m golden.Mask) SharedOption {
	return sharedOption{
		func(s *settings) { s.Masks = append(s.Masks, m) },
		func(c *sampleCall) { c.Masks = append(c.Masks, m) },
	}
}

// spellMasks returns the options that make masks.
func spellMasks(masks []golden.Mask) string {
	var options []string
	for _, m := range masks {
		options = append(options, spellMask(m))
	}
	return strings.Join(options, ", ")
}

func spellMask(m golden.Mask) string {
	switch {
	case m.Preset == "uuid":
		return "mcptest.MaskUUIDs()"
	case m.Preset == "timestamp":
		return "mcptest.MaskTimestamps()"
	case m.Pattern != "":
		return fmt.Sprintf("mcptest.MaskPattern(%#q)", m.Pattern)
	case m.Unordered != "":
		return fmt.Sprintf("mcptest.Unordered(%q)", m.Unordered)
	}
	return fmt.Sprintf("mcptest.MaskPath(%q)", m.Path)
}
