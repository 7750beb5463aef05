package mcptest

import (
	"flag"
	"fmt"
	"os"
	"reflect"

	"github.com/mcpsnap/mcpsnap/internal/handoff"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

const updateFlag = "update"

// UpdateFlag returns the -update flag, which importing this package declares. It
// takes the place of a test's own flag.Bool("update", …), which would panic:
//
//	var update = mcptest.UpdateFlag()
func UpdateFlag() *bool {
	return reflect.ValueOf(flag.Lookup(updateFlag).Value).Convert(reflect.TypeFor[*bool]()).Interface().(*bool)
}

// mode returns what the environment, or else the flag, asks of the goldens.
func mode() (suite.Mode, error) {
	switch value := os.Getenv(handoff.UpdateEnv); value {
	case "1", "true", string(suite.Update):
		return suite.Update, nil
	case string(suite.Accept):
		return suite.Accept, nil
	case "", "0", "false":
	default:
		return suite.Compare, fmt.Errorf("%s must be 1 or accept, not %q", handoff.UpdateEnv, value)
	}
	// Only the flag itself counts: goldie takes its default from a variable
	// that is meant for other goldens than these.
	m := suite.Compare
	flag.Visit(func(f *flag.Flag) {
		if f.Name == updateFlag && *UpdateFlag() {
			m = suite.Update
		}
	})
	return m, nil
}
