package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// A tool is worth a finding when leastUnused tokens, and one part in unusedShare of its JSON, are unused.
	leastUnused = 400
	unusedShare = 3
)

var unusedFields = rule{
	Rule: Rule{"unused-fields", "Much of a tool's JSON is fields that the model never uses."},
	find: func(s *session) (findings []Finding) {
		survey := s.fieldSurvey()
		for _, results := range survey.ResultsByTool() {
			if f, found := s.fieldsFinding(survey, results); found {
				findings = append(findings, f)
			}
		}
		return weightiest(findings)
	},
}

// fieldsFinding weighs what "winnow fields" would drop from one tool's results, given this session alone.
func (s *session) fieldsFinding(survey *fields.Survey, results []int) (Finding, bool) {
	isLive := func(b *transcript.Block) bool { return b.Live }
	weighsEnough := func(tokens int) bool { return tokens >= leastUnused && s.worthReporting(tokens) }
	if !weighsEnough(s.tokensOf(s.keep(results, isLive))) {
		return Finding{}, false
	}
	usage, records := survey.Usage(results)
	if len(records) == 0 {
		return Finding{}, false
	}
	choice, liveShare := fields.Choose(usage, 1), float64(s.tokensOf(s.keep(records, isLive)))/float64(s.tokensOf(records))
	unused := 0.0
	for _, f := range choice.Dropped() {
		unused += f.Tokens
	}
	if unused*unusedShare < usage.Tokens || !weighsEnough(int(unused*liveShare)) {
		return Finding{}, false
	}
	var heaviest []string
	for _, f := range slices.SortedStableFunc(slices.Values(choice.Dropped()), func(a, b *fields.Choice) int { return cmp.Compare(b.Tokens, a.Tokens) }) {
		heaviest = append(heaviest, fmt.Sprintf("%s (%s)", f.Path, display.Tokens(int(f.Tokens*liveShare))))
	}
	tool := s.Blocks[records[0]].Tool
	finding := Finding{
		Tokens: int(unused * liveShare), Subject: display.Line(tool), Places: s.places(s.keep(records, isLive)),
		Message: fmt.Sprintf("%d%% of what %s returned is fields that the model never quoted or passed on: %s.",
			int(100*unused/usage.Tokens), shortQuote(tool), display.List(heaviest, 3)),
		Fix:    s.commands.Compact("--fields", tool+"="+strings.Join(fields.Paths(choice.Kept()), ",")),
		Advice: "Other sessions may need them: before you change the tool or add a hook, run winnow fields on many.",
	}
	for _, i := range records {
		s.prevent(&finding, i, int(float64(s.Blocks[i].Tokens)*unused/float64(s.tokensOf(records))))
	}
	return finding, true
}
