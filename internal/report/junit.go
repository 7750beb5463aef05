package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

func (n *junitCounts) add(c junitCase) {
	n.Tests++
	if c.Failure != nil {
		n.Failures++
	}
	if c.Error != nil {
		n.Errors++
	}
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases   []junitCase `xml:"testcase"`
	Summary string      `xml:"system-out"`
}

type junitCase struct {
	Name    string      `xml:"name,attr"`
	Class   string      `xml:"classname,attr"`
	Error   *junitFault `xml:"error"`
	Failure *junitFault `xml:"failure"`
	Skipped *junitSkip  `xml:"skipped"`
	Output  string      `xml:"system-out,omitempty"`
}

type junitSkip struct {
	Message string `xml:"message,attr"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// junit returns the document as JUnit XML: a suite for each server, whose
// cases are named as the subtests under go test are.
func (d document) junit() junitSuites {
	all := junitSuites{Name: "mcpsnap"}
	for _, p := range d.pages {
		suite := junitSuite{Name: oneLine(p.name), Cases: p.junitCases(), Summary: spansText(p.verdict(), false)}
		for _, c := range suite.Cases {
			suite.add(c)
			all.add(c)
		}
		all.Suites = append(all.Suites, suite)
	}
	return all
}

func writeXML(w io.Writer, suites junitSuites) error {
	text, err := xml.MarshalIndent(suites, "", "  ")
	if err != nil {
		return fmt.Errorf("writing the report as XML: %w", err)
	}
	return writeString(w, xml.Header+defuse(string(text))+"\n")
}

func (p page) junitCases() []junitCase {
	var cases []junitCase
	for _, check := range p.checks {
		if !slices.ContainsFunc(p.items, func(it *item) bool { return it.check == check }) {
			cases = append(cases, junitCase{Name: check, Class: oneLine(p.name)})
		}
	}
	caseName := func(it *item) string { return oneLine(join("/", it.check, it.Subject())) }
	for _, items := range groupBy(p.items, caseName) {
		var stories []string
		for _, it := range items {
			stories = append(stories, spanText(levelWords[it.level].label, false)+it.story())
		}
		c := junitCase{Name: caseName(items[0]), Class: oneLine(p.name)}
		text := strings.Join(stories, "\n\n")
		switch i := slices.IndexFunc(items, func(it *item) bool { return it.fails }); {
		case i < 0 && p.skipped:
			c.Skipped = &junitSkip{items[0].title()}
		case i < 0:
			c.Output = text
		case items[i].level == levelFailure:
			c.Error = &junitFault{items[i].title(), oneLine(items[i].id()), text}
		default:
			c.Failure = &junitFault{items[i].title(), oneLine(items[i].id()), text}
		}
		cases = append(cases, c)
	}
	return cases
}
