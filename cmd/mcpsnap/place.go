package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpsnap/mcpsnap/contract"
	"github.com/mcpsnap/mcpsnap/internal/config/yamlfile"
	"github.com/mcpsnap/mcpsnap/internal/report"
	"github.com/mcpsnap/mcpsnap/internal/suite"
)

// placeSources gives each lint a file of the repository for what has no line of
// its own, since code scanning drops a result that has none.
func (inv *invocation) placeSources(sources []source, runs []suite.Result) []suite.Result {
	if inv.format == report.SARIF {
		for i, s := range sources {
			if s.path == "" || runs[i].Dir == "" { // or else it is a golden folder
				runs[i].Source = inv.placeOf(s)
			}
		}
	}
	return runs
}

// placeOf returns a server's line in the config, or else the first file that the
// command line names, or else the one that describes the project.
func (inv *invocation) placeOf(s source) contract.Place {
	if s.job.Name != "" {
		file := cmp.Or(inv.config, yamlfile.Find())
		return contract.Place{File: file, Line: yamlfile.Line(file, s.job.Name)}
	}
	if s.path != "" && s.path != "-" {
		return contract.Place{File: s.path}
	}
	arguments := s.job.Command[min(1, len(s.job.Command)):] // the program itself is built or installed
	for _, file := range slices.Concat(arguments, []string{yamlfile.Find(), "package.json", "pyproject.toml", "go.mod", "README.md"}) {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && filepath.IsLocal(file) {
			return contract.Place{File: file}
		}
	}
	return contract.Place{}
}
