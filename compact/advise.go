package compact

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/advice"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/related"
	"github.com/winnow/winnow/internal/transcript"
)

// The ways to go on.
const (
	AdviseContinue = advice.Continue
	AdviseCompact  = advice.Compact
	AdviseSummary  = advice.Summary // a fresh start with a handoff
	AdviseEmpty    = advice.Empty   // a fresh start with nothing
)

// AdviseOptions say what comes next, and when.
type AdviseOptions struct {
	Input Input
	Next  string    // the user's next request; without it, the work is taken to go on
	Now   time.Time // to tell whether the prompt cache has expired; it may be zero
}

// AdviseResult is the advice for each conversation of an input.
type AdviseResult struct {
	Advice   []Advice
	Warnings []string
}

// Advice is how best to go on with one conversation.
type Advice struct {
	Source      string   `json:"source"`
	Advice      string   `json:"advice"` // one of the Advise constants
	Reasons     []string `json:"reasons"`
	Relation    string   `json:"relation"` // follow-up, related, loosely related, unrelated or unknown
	CountMethod string   `json:"count_method"`
	Tokens      int      `json:"tokens"`
	Window      int      `json:"window"` // 0 if the model's is unknown
	// StaleTokens is what compacting with the defaults would remove.
	StaleTokens  int  `json:"stale_tokens"`
	CacheExpired bool `json:"cache_expired"`
	// Deep says that the choice to compact is one with Options.Deep, because the defaults would do too little.
	Deep bool `json:"deep"`
	// ReadOnly says that the input is a record of a session, which winnow does not rewrite.
	ReadOnly bool     `json:"read_only"`
	Choices  []Choice `json:"choices"` // all four
	First    Action   `json:"first"`   // the advised one, as analyze and compare give it
}

// Action is what to do first with a conversation. It converts to and from analyze.Action, which describes its fields.
type Action struct {
	Advice       string  `json:"advice"`
	Deep         bool    `json:"deep"`
	Reason       string  `json:"reason"`
	Tokens       int     `json:"tokens"`
	SavesTokens  int     `json:"saves_tokens"`
	SavesDollars float64 `json:"saves_dollars,omitempty"`
	BreakEven    int     `json:"break_even_requests"`
	Command      string  `json:"command,omitempty"`
}

// Choice is one way to go on.
type Choice struct {
	Name   string `json:"name"`   // one of the Advise constants
	Tokens int    `json:"tokens"` // that it carries, without the next request
	// BreakEven is the number of requests after which it has paid for writing the
	// prompt cache again: 0 where there is nothing to pay, and -1 if it saves nothing.
	BreakEven int `json:"break_even_requests"`
}

// Advise says, for each conversation of an input, whether to continue, compact or start afresh. It works offline.
func Advise(r io.Reader, options AdviseOptions) (*AdviseResult, error) {
	file, err := format.Open(r, format.Options(options.Input))
	if err != nil {
		return nil, err
	}
	all := make([]Advice, len(file.Transcripts))
	for i, t := range file.Transcripts {
		all[i] = advise(t, options, file.Writable() != nil)
	}
	return &AdviseResult{Advice: all, Warnings: file.Warnings()}, file.Source.Err()
}

func advise(t *transcript.Transcript, options AdviseOptions, readOnly bool) Advice {
	situation, kinship := advice.Situation{Now: options.Now, ReadOnly: readOnly}, "No next request was given, so the work is taken to go on."
	if strings.TrimSpace(options.Next) != "" {
		situation.Next, kinship = related.Judge(t, options.Next)
	}
	d := advice.Decide(t, situation)
	a := Advice{
		Source: t.Name, Advice: d.Advice, Relation: cmp.Or(string(d.Next), "unknown"), CountMethod: t.CountMethod(), Tokens: d.Tokens, Window: d.Window,
		StaleTokens: d.Savings.Plain.Saved(), CacheExpired: d.CacheExpired, Deep: d.Deep, ReadOnly: readOnly, First: Action(d.Action),
	}
	for _, c := range d.Choices {
		a.Choices = append(a.Choices, Choice(c))
	}
	a.Reasons = []string{kinship, a.fullness(), d.Reason}
	if d.CacheExpired {
		a.Reasons = append(a.Reasons, "The prompt cache has expired since the last request, so a change now costs nothing extra.")
	}
	return a
}

func (a *Advice) fullness() string {
	size := cmp.Or(a.Window, advice.AssumedWindow)
	window := fmt.Sprintf("%d%% of the %s window", 100*a.Tokens/size, display.Tokens(size))
	if a.Window == 0 {
		window += " that is assumed for an unknown model"
	}
	return fmt.Sprintf("The context is %s tokens, %s, and %d%% of it is stale.", display.Tokens(a.Tokens), window, 100*a.StaleTokens/max(a.Tokens, 1))
}
