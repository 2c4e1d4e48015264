package learn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/memory"
	"github.com/winnow/winnow/internal/texts"
)

// The sizes of a record's parts, in bytes.
const (
	longestProblem, longestAsked, longestTask = 600, 240, 140
	longestOutcome, longestFinding            = 700, 300
	longestCall, longestError                 = 120, 200
)

const mostRequests, mostFailures, mostFindings, mostActions, mostFiles = 3, 3, 4, 4, 6

// How many words it takes for a text to say anything, to say more than that an order was carried out, and to be an analysis.
const aSentence, aStatement, anAnalysis = 4, 15, 80

// Extract returns the session's records, found offline. Each can be understood without the others.
func (s *Session) Extract() (records []memory.Record) {
	var (
		task, reply string   // the latest request that stands on its own, and the agent's latest reply
		asked       []string // the requests since the agent last did or settled anything
		stated      bool     // the session has had its first result, and so its problem
	)
	for i, t := range s.turns {
		add := func(kind memory.Kind, lines ...string) {
			lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
			records = append(records, s.record(kind, strings.Join(lines, "\n"), t.date))
		}
		request := withoutPastes(t.Request)
		for _, preference := range s.preferencesIn(t) {
			add(memory.Preference, preference)
			request = strings.Replace(request, preference, "", 1) // it would crowd the task out of the other records
		}
		if t.Words == nil || wordCount(task) < aSentence || !s.isCase && wordCount(request) >= aStatement && !account.Continues(reply, request) {
			task, asked = opening(request, longestTask), []string{request}
		} else if wordCount(request) >= aSentence {
			asked = append(asked[:min(len(asked), mostRequests-1)], request)
		}
		reply = t.Reply
		if i < len(s.turns)-1 && !t.acted() && t.result() == "" { // the agent only asked for details
			continue
		}
		if problem := joinRequests(asked, longestProblem); !stated && wordCount(problem) >= aSentence {
			if stated = true; !s.delegated && (s.isCase || mentions(problem, troubles)) {
				add(memory.Problem, problem)
			}
		}
		for _, failure := range t.failures() {
			add(memory.Attempt, labelled("Task", task), failure)
		}
		if kind, lines := s.conclusion(t, task, joinRequests(asked, longestAsked)); lines != nil {
			add(kind, lines...)
		}
		asked = nil
	}
	for _, command := range s.usualCommands() {
		records = append(records, s.record(memory.Outcome, command, s.turns[len(s.turns)-1].date))
	}
	return records
}

// conclusion words what came of a turn, if that would help next month. Most would not: the repository records what was
// changed, and an agent can list files or read a test's result again. What is lost is why, and what was done in another system.
func (s *Session) conclusion(t turn, task, asked string) (kind memory.Kind, lines []string) {
	result := t.result()
	found := t.findings(result)
	if result+found == "" && len(t.Changed) > 0 && !s.coding { // an agent that ends by a call sums up before it
		found = opening(cmp.Or(last(t.Remarks, 1)...), longestFinding)
	}
	lasts := mentions(asked, troubles) && result != "" || found != ""
	switch {
	case s.delegated: // its parent has what mattered of the rest
	case s.isCase:
		lasts = lasts || t.changesOtherSystem() || wordCount(result) >= anAnalysis
	case len(t.Changed) > 0, texts.HasQuestion(asked) && (s.coding || len(t.Actions) > 0):
		lasts = lasts || wordCount(result) >= aStatement
	default:
		lasts = lasts || wordCount(result) >= anAnalysis
	}
	if !lasts {
		return "", nil
	}
	if strings.HasPrefix(asked, strings.TrimSuffix(task, texts.Ellipsis)) {
		task = ""
	}
	lines = []string{labelled("Task", task), labelled("Asked", asked), labelled("Outcome", result), labelled("Found", found), labelled("Did", t.work())}
	if result == "" {
		return memory.Attempt, lines
	}
	return memory.Outcome, lines
}

// joinRequests joins requests in about n bytes, of which each has its share.
func joinRequests(requests []string, n int) string {
	var parts []string
	for _, request := range requests {
		parts = append(parts, opening(request, max(n/len(requests), longestTask)))
	}
	return strings.Join(slices.Compact(parts), " / ")
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + ": " + text
}

func last(items []string, n int) []string { return items[max(0, len(items)-n):] }

// appendLatest moves item to the end of a list of at most n.
func appendLatest(items []string, item string, n int) []string {
	return last(append(slices.DeleteFunc(items, func(old string) bool { return old == item }), item), n)
}
