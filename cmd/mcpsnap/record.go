package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// setRecord takes -record, or -record=CALL for one call alone.
func (inv *invocation) setRecord(value string) error {
	switch value {
	case "":
		return errors.New("name a sample call, or give -record alone")
	case "false":
		inv.Record, inv.RecordOnly = false, nil
	case "true":
		inv.Record = true
	default:
		inv.Record, inv.RecordOnly = true, append(inv.RecordOnly, strings.Split(value, ",")...)
	}
	return nil
}

// checkRecorded returns an error if -record found nothing to record, or not all that it names.
func (inv *invocation) checkRecorded(runs []suite.Result) error {
	var recorded []string
	for _, r := range runs {
		if r.Failure != "" {
			return nil // it may be the server that was meant
		}
		recorded = append(recorded, r.Recorded...)
	}
	for _, name := range inv.RecordOnly {
		if !slices.Contains(recorded, name) {
			return fmt.Errorf("-record=%s names no sample call of a server with upstreams; a call with a label is TOOL.LABEL", name)
		}
	}
	if inv.Record && recorded == nil {
		return errors.New("nothing was recorded, since no server names its upstreams; add upstreams to mcpsnap.yaml, or mcptest.Upstreams to the test")
	}
	return nil
}
