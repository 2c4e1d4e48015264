// Package handoff extracts the state of a session, writes it as the text that
// opens a fresh one, and reads that text back to merge it with what followed.
package handoff

import (
	"github.com/winnow/winnow/internal/facts"
)

// formatVersion is that of the text and of the JSON state.
const formatVersion = 1

// DefaultLimit is a handoff's size in tokens.
const DefaultLimit = 3000

// The turns that keep the roles alternating around a handoff. Later rounds recognise them, so they never change.
const (
	Acknowledgement = "Understood. I have the prior context and will continue from it."
	stepsFollow     = "The last steps of that session follow."
	readyForNext    = "Noted. I am ready for the next request."
	nothingCarried  = "This is a new session. Nothing was carried over."
	NothingToRecall = "Understood."
)

// Handoff is what a session leaves to the next. The zero Handoff is empty and ready.
type Handoff struct {
	Through      int       `json:"through_step"`
	Summary      string    `json:"summary"`
	Reply        Said      `json:"last_reply"` // to the latest request; empty if there is none yet
	Outcomes     []Outcome `json:"outcomes"`
	Goal         string    `json:"goal"`
	Instructions []string  `json:"instructions"`
	Done         []Work    `json:"steps_done"`
	LastCalls    []Call    `json:"last_calls"`
	Changed      Files     `json:"files_changed"`
	Read         Files     `json:"files_read"`
	Errors       []Call    `json:"open_errors"`
	Open         []string  `json:"open_items"`
	Todo         []Task    `json:"todo"`
	// Notes is a ready block from elsewhere, such as a memory store. It is placed as it
	// is, counts towards the limit, and is not carried to the next round.
	Notes  string `json:"notes,omitempty"`
	Latest string `json:"latest_request"`

	Place        Place     `json:"workplace"`
	Commands     []Command `json:"commands"`
	Abandoned    []Call    `json:"abandoned"`    // what was tried, with the reason for giving it up as its Result
	Remarks      []Said    `json:"last_remarks"` // what the agent said between the LastCalls, before the Reply
	GoalFinished bool      `json:"goal_finished"`
	// Earlier are the requests that were still unanswered when the Latest came, oldest first.
	Earlier []string `json:"earlier_requests"`
	// Coming is a request that the user will send once the session is resumed. It is not carried to the next round.
	Coming string `json:"-"`

	Facts facts.Set `json:"-"`

	progress
}

// Said is a text and its step.
type Said struct {
	Step int    `json:"step"`
	Text string `json:"text"`
}

// Outcome is a request and what came of it, or with no request a finding on the way.
type Outcome struct {
	Step  int    `json:"step"`
	Asked string `json:"asked,omitempty"`
	From  string `json:"from,omitempty"` // facts.FromAgent, fromSummary or a tool's name
	Text  string `json:"text,omitempty"`

	temporary bool // it is left out once its turn has been answered
	agenda    bool // the agent listed here what it would do
}

// fromSummary marks an Outcome that was the summary of an earlier round.
const fromSummary = "summary"

// Work is the calls to one tool.
type Work struct {
	Tool     string   `json:"tool"`
	Calls    int      `json:"calls"`
	Failed   int      `json:"failed"`
	Subjects []string `json:"subjects,omitempty"` // the latest few

	// shown says that the text lists it. A count of edits or shell commands tells the next agent nothing, but one of refunds does.
	shown bool
}

// Call is one use of a tool.
type Call struct {
	Step    int    `json:"step"`
	Tool    string `json:"tool"`
	Subject string `json:"subject"`
	Result  string `json:"result"`

	looks    bool   // it only read or searched
	excerpt  string // the start of a long output, which is shown if the agent has not acted on it yet
	evidence string // of a failure: the lines that name what failed
}

// Files lists paths, the most recently used last.
type Files struct {
	Paths   []string `json:"paths"`
	LeftOut int      `json:"left_out"`
	Deleted []string `json:"deleted,omitempty"` // those of the Paths that are gone, sorted

	root string // the folder that the text abbreviates
}

// Task is an entry of the agent's to-do list.
type Task struct {
	ID     string `json:"id,omitempty"`
	Text   string `json:"text"`
	Status string `json:"status"`
	Detail string `json:"detail,omitempty"`
}

// Summarize sets the summary. Unless it covers the earlier summary too, that one is kept as an outcome.
func (h *Handoff) Summarize(text string, takesInEarlier bool) {
	if !takesInEarlier && h.Summary != "" && h.Summary != text {
		h.addOutcome(Outcome{Step: h.summarizedThrough, From: fromSummary, Text: h.Summary})
	}
	h.Summary, h.summarizedThrough = text, h.Through
}

// isCoding reports whether the session works mostly on files or in a shell. Its state is then in the files,
// and old turns matter little. In any other session, such as a support case, the conversation is all there is.
func (h *Handoff) isCoding() bool {
	const few = 3
	return h.codingCalls > 0 && h.businessCalls == 0 || h.codingCalls >= few && few*h.codingCalls > h.businessCalls
}

func oneIf(is bool) int {
	if is {
		return 1
	}
	return 0
}

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }
