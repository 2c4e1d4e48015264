package handoff

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/texts"
)

// state is a handoff as a JSON object. Its keys are promised.
type state struct {
	Schema       int               `json:"schema"`
	Through      int               `json:"through_step"`
	Summary      string            `json:"summary"`
	Reply        said              `json:"last_reply"`
	Outcomes     []said            `json:"outcomes"`
	Goal         string            `json:"goal"`
	Instructions []string          `json:"instructions"`
	Done         []Work            `json:"steps_done"`
	LastCalls    []call            `json:"last_calls"`
	Changed      files             `json:"files_changed"`
	Read         files             `json:"files_read"`
	Errors       []call            `json:"open_errors"`
	Open         []string          `json:"open_items"`
	Todo         []task            `json:"todo"`
	Notes        string            `json:"notes,omitempty"`
	Latest       string            `json:"latest_request"`
	Place        account.Place     `json:"workplace"`
	Commands     []command         `json:"commands"`
	Abandoned    []call            `json:"abandoned"`
	Remarks      []said            `json:"last_remarks"`
	GoalFinished bool              `json:"goal_finished"` // it was replied to, and another request has followed
	Earlier      []string          `json:"earlier_requests"`
	Answered     bool              `json:"answered"`
	Pins         map[string]string `json:"pins"`
	Records      []*facts.Record   `json:"facts"`

	asked string
}

type said struct {
	Step  int    `json:"step"`
	Asked string `json:"asked,omitempty"` // the opening of the request that it followed
	From  string `json:"from,omitempty"`
	Text  string `json:"text"`
}

type call struct {
	Step    int    `json:"step"`
	Tool    string `json:"tool"`
	Subject string `json:"subject"`
	Outcome string `json:"outcome,omitempty"`
	Result  string `json:"result"`
}

type command struct {
	Step    int    `json:"step"`
	Command string `json:"command"`
	Outcome string `json:"outcome"`
}

type files struct {
	Paths   []string `json:"paths"`
	LeftOut int      `json:"left_out"`
	Deleted []string `json:"deleted,omitempty"`
}

type task struct {
	ID     string `json:"id,omitempty"`
	Text   string `json:"text"`
	Status string `json:"status"`
	Detail string `json:"detail,omitempty"`
}

// Work is the calls to one tool.
type Work struct {
	Tool     string   `json:"tool"`
	Calls    int      `json:"calls"`
	Failed   int      `json:"failed"`
	Subjects []string `json:"subjects,omitempty"` // of those under Steps done
}

func (h *Handoff) tally(tool string, calls int, failed bool) {
	i := slices.IndexFunc(h.work, func(w Work) bool { return w.Tool == tool })
	if i < 0 {
		i, h.work = len(h.work), append(h.work, Work{Tool: tool})
	}
	if h.work[i].Calls += calls; failed {
		h.work[i].Failed += calls
	}
}

// State returns the handoff as a JSON object. Call it on what Fit returns.
func (h *Handoff) State() ([]byte, error) {
	s := state{
		Schema: 1, Through: h.Through, Notes: h.Notes, Place: h.Place, Answered: h.isAnswered() && len(h.in(latestSection)) > 0,
		Done: append([]Work{}, h.work...), Pins: map[string]string{}, Records: append([]*facts.Record{}, h.Facts.Records...),
		Changed: files{Paths: []string{}, LeftOut: h.leftOut[changedSection]}, Read: files{Paths: []string{}, LeftOut: h.leftOut[readSection]},
		Outcomes: []said{}, Remarks: []said{}, LastCalls: []call{}, Errors: []call{}, Abandoned: []call{}, Commands: []command{}, Todo: []task{},
		Instructions: []string{}, Open: []string{}, Earlier: []string{},
	}
	for _, pin := range h.Facts.Pins {
		s.Pins[pin.Key] = pin.Value
	}
	if goal := goalOf(h.Entries); goal >= 0 {
		s.Goal, s.GoalFinished = h.Entries[goal].Text, h.Entries[goal].Part == goalSection && h.Entries[goal].Kind == account.User
	}
	for _, e := range h.Entries {
		s.add(e, &h.Place)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(s)
	return []byte(text.String()), err
}

func (s *state) add(e account.Entry, place *account.Place) {
	made := call{e.Step, cmp.Or(e.Tool, string(e.Kind)), cmp.Or(e.Subject, e.Text), string(e.Outcome), cmp.Or(e.Output, string(e.Outcome), "done")}
	if e.Kind.IsRequest() {
		const opening = 160 // bytes
		s.asked = texts.Clip(e.Text, opening)
	}
	switch e.Part {
	case summarySection:
		s.Summary = e.Text
	case replySection:
		if e.Kind == account.Said {
			s.Remarks = append(s.Remarks, said{Step: e.Step, Text: e.Text})
			break
		}
		s.Reply = said{Step: e.Step, Text: e.Text}
		if s.Answered {
			s.Open = slices.AppendSeq(s.Open, texts.Questions(e.Text))
		}
	case goalSection, wordsSection:
		s.Instructions = append(s.Instructions, e.Text)
		if last := len(s.Abandoned) - 1; e.Kind == account.Reason && last >= 0 && s.Abandoned[last].Step == e.Step {
			s.Abandoned[last].Result += ": " + e.Text
		}
	case latestSection:
		if s.Latest != "" {
			s.Earlier, s.Instructions = append(s.Earlier, s.Latest), append(s.Instructions, s.Latest)
		}
		s.Latest = e.Text
	case changedSection:
		path := place.Absolute(e.Path())
		if !slices.Contains(s.Changed.Paths, path) {
			s.Changed.Paths = append(s.Changed.Paths, path)
		}
		if e.Kind == account.Deleted {
			s.Changed.Deleted = append(s.Changed.Deleted, path)
		}
	case readSection:
		s.Read.Paths = append(s.Read.Paths, place.Absolute(e.Subject))
	case commandsSection:
		s.Commands = append(s.Commands, command{e.Step, e.Command(), string(cmp.Or(e.Outcome, account.Unknown))})
	case errorsSection:
		s.Errors = append(s.Errors, made)
	case abandonedSection:
		s.Abandoned = append(s.Abandoned, made)
	case doneSection:
		if i := slices.IndexFunc(s.Done, func(w Work) bool { return w.Tool == e.Tool }); i >= 0 {
			s.Done[i].Subjects = append(s.Done[i].Subjects, e.Subject)
		}
	case todoSection:
		s.Todo = append(s.Todo, task{e.ID, e.Subject, e.Status, e.Text})
	case openSection:
		s.Open = append(s.Open, strings.TrimSpace(e.String()))
	default:
		switch {
		case e.Part == lastStepsSection && e.Kind == account.Said:
			s.Remarks = append(s.Remarks, said{Step: e.Step, Text: e.Text})
		case e.Kind == account.Said, e.Kind == account.Replied:
			s.Outcomes = append(s.Outcomes, said{e.Step, s.asked, facts.FromAgent, e.Text})
		case e.Part == lastStepsSection && (e.Kind == account.Ran || e.Kind == account.Called):
			s.LastCalls = append(s.LastCalls, made)
		default:
			s.Outcomes = append(s.Outcomes, said{e.Step, s.asked, made.Tool, strings.TrimSpace(e.Subject + "\n" + e.Text + e.Output)})
		}
	}
}
