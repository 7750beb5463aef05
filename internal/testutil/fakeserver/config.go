package fakeserver

import (
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
)

const modernVersion = "2026-07-28"

const (
	legacyVersions = "2025-11-25,2025-06-18,2025-03-26,2024-11-05"
	knownFaults    = `hang hang-list hang-call page-error no-templates template-error no-prompts
		repeat-cursor endless-pages empty-cursor end-empty end-empty-error endless deep many-tools
		notify endless-notify ignore-discover refuse-initialize
		exit exit-on-discover stall-on-discover exit-on-call stdout-log stdout-json-log linger grandchild
		unreadable template-as-resource resources-undeclared needs-arguments wrong-code accept-unknown app-csp-listed
		refuse-newer initialize-once same-version answer-notifications falsy-id overlap-hangs needs-params text-ids
		401 404 html redirect any-origin any-header bare-401 no-metadata undying-session notification-200 text-plain unfinished-event delete-fails`
)

// A config holds the flags.
type config struct {
	file, mode, echoEnv string
	log, pids, urlFile  string
	protocols, faults   []string
	page                int
	delay               time.Duration
	token               string
	sse, sessions       bool
	edits               edits
}

func parseFlags(args []string) (c config, err error) {
	flags := flag.NewFlagSet("fakeserver", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&c.file, "file", "", "")
	flags.StringVar(&c.mode, "mode", "plain", "")
	flags.StringVar(&c.echoEnv, "echo-env", "FAKE_SECRET", "")
	flags.StringVar(&c.log, "log", "", "")
	flags.StringVar(&c.pids, "pids", "", "")
	flags.StringVar(&c.urlFile, "http", "", "")
	flags.IntVar(&c.page, "page", 0, "")
	flags.DurationVar(&c.delay, "delay", 0, "")
	flags.BoolVar(&c.sse, "sse", false, "")
	flags.BoolVar(&c.sessions, "sessions", false, "")
	flags.StringVar(&c.token, "token", "", "")
	c.edits.define(flags)
	protocols := flags.String("protocols", "all", "")
	flags.Func("fault", "", func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			if !slices.Contains(strings.Fields(knownFaults), name) {
				return fmt.Errorf("unknown fault %q", name)
			}
			c.faults = append(c.faults, name)
		}
		return nil
	})
	if err := flags.Parse(args); err != nil {
		return c, err
	}
	if *protocols == "all" && slices.ContainsFunc([]string{"ignore-discover", "exit-on-discover", "stall-on-discover", "refuse-initialize", "refuse-newer"}, c.has) {
		*protocols = "legacy"
	}
	names := strings.NewReplacer("all", modernVersion+","+legacyVersions, "legacy", legacyVersions, "modern", modernVersion)
	c.protocols = strings.Split(names.Replace(*protocols), ",")
	return c, nil
}

func (c config) has(fault string) bool { return slices.Contains(c.faults, fault) }

// appendLine adds a line to a file, if one is named.
func appendLine(name, line string) {
	if name == "" {
		return
	}
	f, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		panic(err)
	}
	fmt.Fprintln(f, line)
	_ = f.Close()
}
