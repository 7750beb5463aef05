package main

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/config"
	"github.com/mcpsnap/mcpsnap/internal/jsonv"
	"github.com/mcpsnap/mcpsnap/internal/masking"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/review"
)

// The functions here read the values of flags.

func positive(into *int) func(string) error {
	return func(value string) (err error) {
		if *into, err = strconv.Atoi(value); err != nil || *into <= 0 {
			return errors.New("want a whole number above zero")
		}
		return nil
	}
}

func (inv *invocation) setTimeout(value string) (err error) {
	if inv.Timeout, err = time.ParseDuration(value); err != nil || inv.Timeout <= 0 {
		return errors.New("want a duration above zero, such as 30s or 2m")
	}
	return nil
}

func (inv *invocation) setCapabilities(value string) error {
	v, err := jsonv.Parse([]byte(value))
	inv.Capabilities = v.Raw()
	return err
}

func (inv *invocation) setFormat(value string) (err error) {
	inv.format, err = report.ParseFormat(value)
	return err
}

func (inv *invocation) setFailOn(value string) error {
	inv.failOn = review.Threshold(value)
	if !slices.Contains([]review.Threshold{review.FailOnBreaking, review.FailOnReview, review.FailOnAny, review.FailOnNone}, inv.failOn) {
		return errors.New("want breaking, review, any or none")
	}
	return nil
}

func (inv *invocation) setRule(value string) error {
	id, level, ok := strings.Cut(value, "=")
	if !ok {
		return errors.New("want ID=error, ID=warning or ID=off")
	}
	inv.Overlay(config.Settings{Rules: map[string]contract.Severity{id: contract.Severity(level)}})
	return nil
}

// addCall leaves the arguments to be checked with those from other sources.
func (inv *invocation) addCall(value string) error {
	var c config.Call
	name, arguments, hasArguments := strings.Cut(value, "=")
	if c.Method, c.Name = contract.CallTool, strings.TrimSpace(name); c.Name == "" {
		return errors.New(`want TOOL or TOOL={"a":1}`)
	}
	if hasArguments {
		c.Arguments = []byte(arguments)
	}
	inv.calls = append(inv.calls, c)
	return nil
}

func (inv *invocation) markProbes() error {
	for _, tool := range inv.probeTools {
		if !slices.ContainsFunc(inv.calls, func(c config.Call) bool { return c.Name == tool }) {
			return fmt.Errorf("-probe-tool %s needs a -call of that tool; in a config, put probe: true on the call", tool)
		}
	}
	for i, c := range inv.calls {
		inv.calls[i].Probe = slices.Contains(inv.probeTools, c.Name)
	}
	return nil
}

func (inv *invocation) addMask(value string) error {
	mask := masking.Mask{Preset: value}
	if key, text, keyed := strings.Cut(value, "="); keyed {
		mask = masking.FromParts(key, text)
	}
	if mask == (masking.Mask{}) || mask.Preset != "" && mask.Validate() != nil {
		return errors.New("want uuid, timestamp, path=PATH, pattern=REGEXP or unordered=PATH")
	}
	inv.Masks = append(inv.Masks, mask)
	return mask.Validate()
}

// maskFlags returns the flags that make masks.
func maskFlags(masks []masking.Mask) string {
	var flags []string
	for _, m := range masks {
		key, text := masking.Parts(m)
		if key != "" {
			text = "'" + key + "=" + strings.ReplaceAll(text, "'", `'\''`) + "'"
		}
		flags = append(flags, "-mask "+text)
	}
	return strings.Join(flags, " ")
}

// parseHeaders comes after the flag package is done, as that quotes a value
// which it refuses.
func (inv *invocation) parseHeaders() error {
	inv.header = http.Header{}
	for _, line := range inv.headers {
		name, value, ok := strings.Cut(line, ":")
		if name = strings.TrimSpace(name); !ok || name == "" || strings.ContainsAny(name, " =") {
			return errors.New("-header wants 'NAME: VALUE'")
		}
		inv.header.Add(name, strings.TrimSpace(value))
	}
	return nil
}
