package analyze

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// A tool is worth a finding when leastUnused tokens, and one part in unusedShare of its JSON, are unused.
	leastUnused = 400
	unusedShare = 3
	// A tool returns no JSON if this many of its largest results are none.
	jsonProbes = 3
	// mostTools bounds the findings of this rule.
	mostTools = 3
)

var unusedFields = rule{
	Rule: Rule{"unused-fields", "Much of a tool's JSON is fields that the model never uses."},
	find: func(s *session) (findings []Finding) {
		var said *vocabulary // built only if there is JSON to look up in it
		for _, results := range s.answeredByTool() {
			root, records := &field{}, []int(nil)
			for n, i := range results {
				if n == jsonProbes && len(records) == 0 {
					break
				}
				record := s.jsonResult(i)
				if !record.Exists() {
					continue
				}
				if said == nil {
					said = s.vocabulary()
				}
				root.add(record, laterWords{said, s.Blocks[i].Step}, 0)
				records = append(records, i)
			}
			if f, found := s.fieldsFinding(root, records); found {
				findings = append(findings, f)
			}
		}
		slices.SortStableFunc(findings, func(a, b Finding) int { return b.Tokens - a.Tokens })
		return findings[:min(len(findings), mostTools)]
	},
}

// answeredByTool groups the live results that the model has replied to, largest first, for the tools that weigh enough.
func (s *session) answeredByTool() (groups [][]int) {
	index, last := map[string]int{}, s.FirstOfLast(1)
	for _, i := range s.results {
		if b := &s.Blocks[i]; b.Live && b.Step < last && !b.IsError && !b.Marked && !b.Fixed && b.Pair != transcript.None {
			if _, seen := index[b.Tool]; !seen {
				index[b.Tool], groups = len(groups), append(groups, nil)
			}
			groups[index[b.Tool]] = append(groups[index[b.Tool]], i)
		}
	}
	groups = slices.DeleteFunc(groups, func(group []int) bool { return s.tokensOf(group) < leastUnused || !s.worthReporting(s.tokensOf(group)) })
	for _, group := range groups {
		s.sortBySize(group)
	}
	return groups
}

// jsonResult returns a result's JSON. A shell and a file reader return another shape each time, so theirs does not count.
func (s *session) jsonResult(result int) jsonspan.Value {
	arguments := s.Arguments(result)
	if arguments.IsString() || agent.Command(arguments) != "" || len(agent.Files(s.Blocks[result].Tool, arguments)) > 0 {
		return jsonspan.Value{}
	}
	v, err := jsonspan.Parse(s.Content(result).Text, 0)
	if err != nil || !v.IsObject() && !v.First().IsObject() {
		return jsonspan.Value{}
	}
	return v
}

func (s *session) fieldsFinding(root *field, records []int) (Finding, bool) {
	root.keepEssentials()
	if !root.used {
		return Finding{}, false
	}
	kept, unused := root.divide("")
	unusedBytes := 0
	for _, u := range unused {
		unusedBytes += u.bytes
	}
	tokens := func(bytes int) int { return int(float64(s.tokensOf(records)) * float64(bytes) / float64(root.bytes)) }
	if unusedBytes*unusedShare < root.bytes || tokens(unusedBytes) < leastUnused || !s.worthReporting(tokens(unusedBytes)) {
		return Finding{}, false
	}
	slices.SortStableFunc(unused, func(a, b weighedPath) int { return b.bytes - a.bytes })
	var heaviest []string
	for _, u := range unused {
		heaviest = append(heaviest, fmt.Sprintf("%s (%s)", u.path, display.Tokens(tokens(u.bytes))))
	}
	tool := s.Blocks[records[0]].Tool
	f := Finding{Tokens: tokens(unusedBytes), Subject: display.Line(tool), Places: s.places(records)}
	f.Message = fmt.Sprintf("%d%% of what %s returned is fields that the model never quoted or passed on: %s.",
		100*unusedBytes/root.bytes, shortQuote(tool), display.List(heaviest, 3))
	flags := []string{"--fields", tool + "=" + strings.Join(kept, ",")}
	f.Fix = s.compactCommandWith(flags...)
	f.Advice = s.forUser(remedies{
		client:    "Ask the agent to request fewer fields, if the tool lets it.",
		developer: "Have the tool return only what the task needs.",
	})
	if s.inClaudeCode() && agent.MCPServer(tool) != "" {
		f.Advice, f.Settings = "To drop them as results arrive, add the hook below to .claude/settings.json.", hookSettings(tool, shellWords(flags))
	}
	return f, true
}
