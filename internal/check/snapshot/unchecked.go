package snapshot

import "github.com/mcpsnap/mcpsnap/contract"

// Skipped is the rule for a suite whose test was skipped. Only the command can
// see that, so the check itself never reports it.
var Skipped = &contract.Rule{
	ID: "suite-skipped", Check: contract.CheckSnapshot, Severity: contract.Warning, Final: true,
	Reason: "Its server was not checked, and its goldens were not updated.",
	Fix:    "Give the test what it needs. Where every suite must run, as in CI, set this rule to error.",
}
