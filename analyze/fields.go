package analyze

import (
	"cmp"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/format"
)

// FieldSurvey is what some sessions did with the fields of their tools' JSON. The zero FieldSurvey has none.
type FieldSurvey struct {
	Warnings []string

	sessions    []surveyedSession
	countMethod string
}

type surveyedSession struct {
	task  string // the same for the trials of one task
	tools map[string]*fields.Usage
}

// FieldRules says which fields can go. Its tokens and dollars are those of all sessions together.
type FieldRules struct {
	Sessions    int    `json:"sessions"`
	CountMethod string `json:"count_method"`
	FieldSaving
	Tools []ToolFields `json:"tools"` // the largest saving first
	// HeldOut is nil where there are too few sessions to hold any out.
	HeldOut *HeldOut `json:"held_out,omitempty"`
}

// FieldSaving is the size of some JSON, each result counted once, and what rules take off it.
type FieldSaving struct {
	Tokens       int     `json:"tokens"`
	SavedTokens  int     `json:"saved_tokens"`
	SavedDollars float64 `json:"saved_dollars,omitempty"` // over all the requests that held it
}

// ToolFields is the fields of one tool's results.
type ToolFields struct {
	Tool     string `json:"tool"` // as the transcripts spell it, so it may hold any character
	Sessions int    `json:"sessions"`
	FieldSaving
	Drop   []string `json:"drop"`   // the paths of its rule
	Fields []Field  `json:"fields"` // those with none under them, largest first
}

// Field is what one path holds. In it, * stands for keys that are ids.
type Field struct {
	Path         string  `json:"path"`
	Tokens       int     `json:"tokens"`
	Dollars      float64 `json:"dollars,omitempty"`
	Sessions     int     `json:"sessions"`      // that had it
	SessionsUsed int     `json:"sessions_used"` // that quoted it or passed it on
	Keep         bool    `json:"keep"`
	Why          string  `json:"why,omitempty"` // it is kept: "used", "essential", "rare" or "namesake"
}

// HeldOut is how each session fared under rules that were made without it, and without other trials of its task.
type HeldOut struct {
	SavedTokens  int `json:"saved_tokens"`
	SessionsLost int `json:"sessions_lost"` // those that used a field which such rules drop
}

// ReadFields surveys the conversations in r.
func ReadFields(r io.Reader, input Input) (*FieldSurvey, error) {
	found := &FieldSurvey{}
	err := format.Lend(r, format.Options(input), func(file *format.File) error {
		found.Warnings = file.Warnings()
		for _, t := range file.Transcripts {
			survey, tools := newSession(t).fieldSurvey(), map[string]*fields.Usage{}
			for tool, results := range survey.ResultsByTool() {
				if usage, records := survey.Usage(results); len(records) > 0 {
					tools[tool] = usage
				}
			}
			found.sessions, found.countMethod = append(found.sessions, surveyedSession{input.Name + taskLabel(t.Name, input.Name), tools}), t.CountMethod()
		}
		return file.Source.Err()
	})
	return found, err
}

func (s *session) fieldSurvey() *fields.Survey {
	return &fields.Survey{Transcript: s.Transcript, Dollars: s.dollarsFor}
}

// Add adds the sessions of another input.
func (f *FieldSurvey) Add(more *FieldSurvey) {
	f.sessions, f.countMethod = append(f.sessions, more.sessions...), more.countMethod
}

// Rules chooses the fields to drop.
func (f *FieldSurvey) Rules() FieldRules {
	rules := FieldRules{Sessions: len(f.sessions), CountMethod: f.countMethod, Tools: []ToolFields{}, HeldOut: f.holdOut()}
	choices := chooseFields(f.sessions)
	for _, name := range slices.Sorted(maps.Keys(choices)) {
		tool := describeFields(name, choices[name])
		rules.Tools = append(rules.Tools, tool)
		rules.Tokens += tool.Tokens
		rules.SavedTokens += tool.SavedTokens
		rules.SavedDollars = roundDollars(rules.SavedDollars + tool.SavedDollars)
	}
	slices.SortStableFunc(rules.Tools, func(a, b ToolFields) int { return cmp.Or(b.SavedTokens-a.SavedTokens, b.Tokens-a.Tokens) })
	return rules
}

func chooseFields(sessions []surveyedSession) map[string]*fields.Choice {
	all, choices := map[string]*fields.Usage{}, map[string]*fields.Choice{}
	for _, s := range sessions {
		for tool, usage := range s.tools {
			all[tool] = cmp.Or(all[tool], &fields.Usage{})
			all[tool].Add(usage)
		}
	}
	for tool, usage := range all {
		choices[tool] = fields.Choose(usage, len(sessions))
	}
	return choices
}

func describeFields(name string, choice *fields.Choice) ToolFields {
	tool := ToolFields{Tool: name, Sessions: choice.Seen, Drop: fields.Paths(choice.Dropped())}
	saved := 0.0
	for _, f := range choice.Dropped() {
		saved, tool.SavedDollars = saved+f.Tokens, roundDollars(tool.SavedDollars+f.Dollars)
	}
	tool.Tokens, tool.SavedTokens = int(math.Round(choice.Tokens)), int(math.Round(saved))
	for _, f := range choice.Leaves() {
		tool.Fields = append(tool.Fields, Field{
			Path: f.Path, Tokens: int(math.Round(f.Tokens)), Dollars: roundDollars(f.Dollars), Sessions: f.Seen, SessionsUsed: f.Used, Keep: f.Why != "", Why: f.Why,
		})
	}
	slices.SortStableFunc(tool.Fields, func(a, b Field) int { return b.Tokens - a.Tokens })
	return tool
}

// holdOut deals the tasks into ten parts, and tries on each the rules of the other nine.
func (f *FieldSurvey) holdOut() *HeldOut {
	const mostParts = 10
	var parts [mostParts][]surveyedSession
	tasks := map[string]int{}
	for _, s := range f.sessions {
		if _, seen := tasks[s.task]; !seen {
			tasks[s.task] = len(tasks) % mostParts
		}
		parts[tasks[s.task]] = append(parts[tasks[s.task]], s)
	}
	if len(tasks) < 2 {
		return nil
	}
	held := &HeldOut{}
	for n, part := range parts {
		choices := chooseFields(slices.Concat(slices.Concat(parts[:n], parts[n+1:])...))
		for _, s := range part {
			lostAny := false
			for tool, usage := range s.tools {
				if choice := choices[tool]; choice != nil {
					tokens, lost := choice.Try(usage)
					held.SavedTokens, lostAny = held.SavedTokens+int(math.Round(tokens)), lostAny || lost
				}
			}
			if lostAny {
				held.SessionsLost++
			}
		}
	}
	return held
}
