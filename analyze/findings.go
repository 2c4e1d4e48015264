package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
)

const (
	listedPlaces = 20
	// Waste is worth a finding from leastWaste tokens, if it is also one part in wasteShare of the context.
	leastWaste = 200
	wasteShare = 100
)

// Finding is one kind of waste or risk in a session, with all of its places.
type Finding struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
	Fix     string `json:"fix"`              // the command or setting that deals with it
	Advice  string `json:"advice,omitempty"` // more to know, where Fix is a command
	// Settings is JSON to paste where Advice or Fix says.
	Settings string `json:"settings,omitempty"`
	// Subject is the tool or source that Fix or Advice is about, if there is one.
	Subject string `json:"subject,omitempty"`
	Tokens  int    `json:"tokens"` // at stake
	// PreventedTokens is the input that following Advice from the start would have saved over the session, where that can be told.
	PreventedTokens  int     `json:"would_have_saved_tokens,omitempty"`
	PreventedDollars float64 `json:"would_have_saved_dollars,omitempty"`

	Place // the weightiest of Places
	// Places lists where it is, the weightiest first: the first twenty, or all with Options.Detail. Count says how many there are.
	Places []Place `json:"places"`
	Count  int     `json:"count"`
}

// Place is where in a transcript a finding is.
type Place struct {
	Step int    `json:"step"`
	Line int    `json:"line"`
	ID   string `json:"id,omitempty"`
	Tool string `json:"tool,omitempty"`
	Ref  string `json:"ref,omitempty"` // of its Result or Block, with Options.Detail
}

// Rule describes one kind of finding.
type Rule struct {
	Name    string // stable
	Summary string
}

// rule is a Rule with the means to check it.
type rule struct {
	Rule
	// urgent puts its findings ahead of all that are only waste.
	urgent bool
	// find takes time linear in the session, and leaves the name of the rule to its caller. Where it leaves Fix empty, Advice takes its place.
	// Rules run at the same time, so it must not change the session.
	find func(*session) []Finding
}

var rules = []*rule{
	&invalidHistory,
	&windowPressure,
	&oversizedResult,
	&staleResult,
	&duplicateResult,
	&supersededRead,
	&repeatedError,
	&unusedFields,
	&verboseSubagent,
	&unusedTools,
	&heavyInjection,
	&heavyInputs,
	&heavyThinking,
	&cacheBreak,
	&buriedFact,
}

// Rules lists every kind of finding.
func Rules() []Rule {
	described := make([]Rule, len(rules))
	for i, r := range rules {
		described[i] = r.Rule
	}
	return described
}

func (s *session) findings(allPlaces bool) []Finding {
	urgent, others := []Finding{}, []Finding{}
	found, searches := make([][]Finding, len(rules)), []func(){}
	for i, r := range slices.Backward(rules) { // the last reads the most text, so it starts first
		searches = append(searches, func() { found[i] = r.find(s) })
	}
	s.runAll(searches...)
	for i, r := range rules {
		for _, f := range found[i] {
			f.Rule = r.Name
			if f.Fix == "" { // no command would help this file
				f.Fix, f.Advice = f.Advice, ""
			}
			if f.Count, f.Place = len(f.Places), f.Places[0]; !allPlaces {
				f.Places = slices.Clone(f.Places[:min(len(f.Places), listedPlaces)])
			}
			if r.urgent {
				urgent = append(urgent, f)
			} else {
				others = append(others, f)
			}
		}
	}
	slices.SortStableFunc(others, func(a, b Finding) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return append(urgent, others...)
}

// weightiest bounds the findings of a rule that has one for each subject.
func weightiest(findings []Finding) []Finding {
	const most = 3
	slices.SortFunc(findings, func(a, b Finding) int { return cmp.Or(b.Tokens-a.Tokens, strings.Compare(a.Subject, b.Subject)) })
	return findings[:min(len(findings), most)]
}

// worthReporting reports whether so many wasted tokens of the live context are worth a finding.
func (s *session) worthReporting(tokens int) bool {
	return tokens >= max(leastWaste, s.size.Tokens/wasteShare)
}

// prevent counts, as what a finding's advice would have saved, so many of a block's tokens in each request that held it.
func (s *session) prevent(f *Finding, block, tokens int) {
	b := &s.Blocks[block]
	f.PreventedTokens += tokens * s.stays[block].Requests()
	f.PreventedDollars = roundDollars(f.PreventedDollars + s.dollarsFor(block)*float64(tokens)/float64(max(b.Tokens, 1)))
}

// places sorts blocks with the largest first, and says where they are.
func (s *session) places(blocks []int) []Place {
	s.sortBySize(blocks)
	places := make([]Place, len(blocks))
	for n, i := range blocks {
		b := &s.Blocks[i]
		places[n] = Place{Step: s.stepOf(i), Line: b.Line, ID: display.Line(b.ID), Tool: display.Line(b.Tool), Ref: s.ref(i)}
	}
	return places
}

// label names a result in a sentence: Read (cmd/root.go).
func (s *session) label(result int) string {
	tool, call := shortQuote(s.Blocks[result].Tool), describeCall(s.Arguments(result))
	if len(call) > labelBytes && agent.IsPath(call) {
		call = "…" + call[strings.LastIndexAny(call, `/\`):]
	}
	if call == "" {
		return tool
	}
	return fmt.Sprintf("%s (%s)", tool, shortQuote(call))
}
