package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/winnow/winnow/analyze"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     int    `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		junitCounts
		Cases    []junitCase `xml:"testcase"`
		Warnings string      `xml:"system-err,omitempty"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	Classname string        `xml:"classname,attr"`
	File      string        `xml:"file,attr,omitempty"`
	Time      int           `xml:"time,attr"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Skipped   *junitProblem `xml:"skipped"`
	Warnings  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit makes a test of each transcript, with at most one problem, since most readers show no second.
func writeJUnit(w io.Writer, outcome analyze.Outcome) error {
	var suites junitSuites
	counts := junitCounts{Name: "winnow check", Tests: len(outcome.Verdicts) + len(outcome.Skipped), Skipped: len(outcome.Skipped)}
	for _, verdict := range outcome.Verdicts {
		var problems, warnings []string
		for _, v := range verdict.Violations {
			lines := explain(verdict, v)
			lines[0] += " (" + v.Rule + ")"
			if v.Level == analyze.Warned {
				warnings = append(warnings, "warning: "+strings.Join(lines, "\n"))
			} else {
				problems = append(problems, lines...)
			}
		}
		test := junitCase{Name: safeLine(verdict.Source), Classname: "winnow", File: safeLine(checkoutPath(verdict.Path)), Warnings: strings.Join(warnings, "\n")}
		if len(problems) > 0 {
			problem := &junitProblem{safeLine(verdict.Violations[0].Message), verdict.Violations[0].Rule, strings.Join(problems, "\n")}
			if verdict.Level == analyze.Unjudged {
				test.Error, counts.Errors = problem, counts.Errors+1
			} else {
				test.Failure, counts.Failures = problem, counts.Failures+1
			}
		}
		suites.Suite.Cases = append(suites.Suite.Cases, test)
	}
	for _, file := range outcome.Skipped {
		test := junitCase{Name: safeLine(file.Path), Classname: "winnow", File: safeLine(checkoutPath(file.Path))}
		test.Skipped = &junitProblem{Message: safeLine(file.Reason)}
		suites.Suite.Cases = append(suites.Suite.Cases, test)
	}
	for _, warning := range outcome.Warnings {
		suites.Suite.Warnings += "warning: " + safeLine(warning) + "\n"
	}
	suites.junitCounts, suites.Suite.junitCounts = counts, counts
	text, err := xml.MarshalIndent(suites, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
