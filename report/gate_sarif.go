package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/winnow/winnow/analyze"
)

// mostSARIFResults is what GitHub accepts in one run.
const mostSARIFResults = 25_000

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version,omitempty"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations [1]struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	} `json:"invocations"`
	Results []sarifResult `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

// sarifNotification is about the run, and raises no alert.
type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Full  sarifText `json:"fullDescription"`
	Help  sarifText `json:"help"`
}

type sarifResult struct {
	RuleID    string    `json:"ruleId"`
	Level     string    `json:"level"`
	Message   sarifText `json:"message"`
	Locations [1]struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	} `json:"locations"`
	Fingerprints struct {
		Line string `json:"primaryLocationLineHash"`
	} `json:"partialFingerprints"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

func gateSARIF(outcome analyze.Outcome, version string) sarifLog {
	run := sarifRun{Results: []sarifResult{}}
	run.Invocations[0].Successful = outcome.Level != analyze.Unjudged
	driver := &run.Tool.Driver
	driver.Name, driver.Version = "winnow", version
	for _, rule := range analyze.GateRules() {
		help := rule.Summary + " Run winnow analyze on the file to see where its tokens go."
		driver.Rules = append(driver.Rules, sarifRule{rule.Name, sarifText{rule.Summary}, sarifText{rule.Summary}, sarifText{help}})
	}
	// In a message, brackets make a link and braces a placeholder.
	literal := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	notify := func(level, text string) {
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, sarifNotification{level, sarifText{literal.Replace(safeLine(text))}})
	}
	for _, warning := range outcome.Warnings {
		notify("warning", warning)
	}
	for _, file := range first(outcome.Skipped, mostSARIFResults) {
		notify("note", "skipped "+file.Path+": "+file.Reason)
	}
	seen := map[[sha256.Size]byte]int{}
	for _, verdict := range outcome.Verdicts {
		uri := sarifURI(verdict)
		for _, v := range verdict.Violations {
			result := sarifResult{RuleID: v.Rule, Level: severity(v.Level), Message: sarifText{literal.Replace(strings.Join(explain(verdict, v), "\n"))}}
			place, line := &result.Locations[0].Physical, max(v.Line, 1)
			place.Artifact.URI, place.Region = uri, sarifRegion{line, 1, line, 2}
			// The figures and the line are left out, so that an alert stays the same one while they change.
			hash := sha256.Sum256(fmt.Appendf(nil, "%q", []string{uri, strings.TrimPrefix(verdict.Source, verdict.Path), v.Rule, v.Tool, v.ID}))
			seen[hash]++
			result.Fingerprints.Line = fmt.Sprintf("%x:%d", hash[:8], seen[hash])
			run.Results = append(run.Results, result)
		}
	}
	slices.SortStableFunc(run.Results, func(a, b sarifResult) int { return strings.Compare(a.Level, b.Level) }) // errors first
	run.Results = first(run.Results, mostSARIFResults)
	return sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

// sarifURI is the verdict's file. GitHub refuses a result with no place, so what has none is put at the checkout's root.
func sarifURI(verdict analyze.Verdict) string {
	address := url.URL{Path: cmp.Or(checkoutPath(verdict.Path), ".")}
	if filepath.IsAbs(address.Path) {
		address.Scheme, address.Path = "file", "/"+strings.TrimPrefix(address.Path, "/")
	}
	return strings.NewReplacer("[", "%5B", "]", "%5D").Replace(address.String())
}
