package mcptest

// CallsOnly keeps the tools, prompts, resources and instructions out of the
// goldens, for a suite that exists for its sample calls while another records
// the same server whole. All checks still run.
func CallsOnly() Option { return option(func(s *settings) { s.CallsOnly = true }) }
