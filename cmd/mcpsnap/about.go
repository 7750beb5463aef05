package main

import (
	"context"
	_ "embed" // the usage text
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"text/tabwriter"

	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/review/grade"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// The commands here tell of mcpsnap itself.

//go:embed usage.txt
var usage string

func help(context.Context, *invocation) error {
	var flags strings.Builder
	table := tabwriter.NewWriter(&flags, 0, 0, 2, ' ', 0)
	new(invocation).flagSet().VisitAll(func(f *flag.Flag) {
		if value, text := flag.UnquoteUsage(f); text != "" {
			fmt.Fprintf(table, "  -%s %s\t%s\n", f.Name, value, text)
		}
	})
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Print(strings.Replace(usage, "FLAGS\n", flags.String(), 1))
	return err
}

func rules(_ context.Context, inv *invocation) error {
	switch len(inv.operands) {
	case 0:
		return report.WriteRules(os.Stdout, suite.Rules(), inv.reportOptions())
	case 1:
		for _, change := range grade.Rules() {
			if change.ID == inv.operands[0] {
				return report.WriteChangeRule(os.Stdout, change, inv.reportOptions())
			}
		}
		rule, err := suite.FindRule(inv.operands[0])
		if err != nil {
			return err
		}
		return report.WriteRule(os.Stdout, rule, inv.reportOptions())
	}
	return errors.New("rules takes at most one ID")
}

func printVersion(context.Context, *invocation) error {
	_, err := fmt.Println("mcpsnap", version())
	return err
}

// release is the version that packaging/build stamps into its binaries.
var release string

// version is that of the package, or of the module which the binary was built from.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
