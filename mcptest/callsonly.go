package mcptest

// CallsOnly keeps the tools, prompts, resources and instructions out of the
// goldens, for a suite that exists for its sample calls while another records
// the same server whole. It leaves their lint to that suite, too.
func CallsOnly() Option { return option(func(s *settings) { s.CallsOnly = true }) }
