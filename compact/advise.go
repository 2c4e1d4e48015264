package compact

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/related"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// The ways to go on.
const (
	AdviseContinue = "continue"
	AdviseCompact  = "compact"
	AdviseSummary  = "summary" // a fresh start with a handoff
	AdviseEmpty    = "empty"   // a fresh start with nothing
)

const (
	assumedWindow, largeWindow = 200_000, 1_000_000

	// From crowdedShare of the window on, room has to be made. Below roomyShare there is enough.
	crowdedShare, roomyShare = 0.6, 0.4
	// largeContext is where answers get worse and dearer, whatever the window.
	largeContext = 150_000
	// smallContext is too little to be worth an edit, and worthSaving the least share that is.
	smallContext, worthSaving = 20_000, 0.25
	// soonEnough is a break-even that most sessions reach, in requests.
	soonEnough = 15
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
		if all[i], err = advise(t, options, file.Writable() != nil); err != nil {
			return nil, err
		}
	}
	return &AdviseResult{Advice: all, Warnings: file.Warnings()}, file.Source.Err()
}

func advise(t *transcript.Transcript, options AdviseOptions, readOnly bool) (Advice, error) {
	plain, err := strategy.Plan(t, strategy.Options{Keep: DefaultKeep, Now: options.Now})
	if err != nil {
		return Advice{}, err
	}
	_, compacted := plain.Sizes()
	summary, err := newRestart(context.Background(), t, FreshOptions{})
	if err != nil {
		return Advice{}, err
	}
	size := t.Size()
	a := Advice{
		Source: t.Name, Relation: "unknown", CountMethod: t.CountMethod(), Tokens: size.Tokens, Window: t.Model.Window,
		StaleTokens: max(0, size.Tokens-compacted.Context), CacheExpired: plain.CacheExpired(), ReadOnly: readOnly,
	}
	if a.Window > 0 && !t.Model.WindowStated && t.Rules.Client && t.Peak() > a.Window { // the session has shown that its window is larger
		a.Window = max(largeWindow, t.Peak())
	}
	compaction := plain
	savings := strategy.EstimateSavings(t)
	if a.Deep = !readOnly && (savings.OffersDeep() || a.needsRoom() && !a.leavesRoom(compacted.Context) && a.leavesRoom(a.Tokens-savings.Deep)); a.Deep {
		if compaction, err = strategy.Plan(t, strategy.Options{Keep: DefaultKeep, Deep: true}); err != nil {
			return Advice{}, err
		}
	}
	base := min(size.Tokens, promptTokens(t)+clientOverhead(t))
	handoffTokens := -t.Saved(&transcript.Plan{Inserts: summary.plan.Inserts}, len(t.Steps)+1)
	a.Choices = []Choice{
		{Name: AdviseContinue, Tokens: size.Tokens},
		a.choice(t, AdviseCompact, size.Tokens-compaction.Saved(), compaction.CacheCost().Rewritten),
		a.choice(t, AdviseSummary, base+handoffTokens, handoffTokens),
		a.choice(t, AdviseEmpty, base, 0),
	}

	reason := "No next request was given, so the work is taken to go on."
	if strings.TrimSpace(options.Next) != "" {
		var relation related.Relation
		relation, reason = related.Judge(t, options.Next)
		a.Relation = string(relation)
	}
	verdict := ""
	a.Advice, verdict = a.decide()
	a.Reasons = append([]string{reason, a.fullness(), verdict}, a.cacheNote()...)
	return a, nil
}

// promptTokens is the size of the system prompt and the tools, which every fresh start keeps.
func promptTokens(t *transcript.Transcript) (tokens int) {
	for _, b := range t.LiveBlocks() {
		if t.Messages[b.Message].Role != transcript.System {
			break
		}
		tokens += b.Weight()
	}
	return tokens
}

// choice prices a way to go on that carries tokens, of which rewritten go to the cache anew.
func (a *Advice) choice(t *transcript.Transcript, name string, tokens, rewritten int) Choice {
	c := Choice{Name: name, Tokens: tokens}
	if tokens >= a.Tokens {
		c.BreakEven = -1
	} else if !a.CacheExpired {
		c.BreakEven = model.BreakEven(model.RelativePrice(t.Model), rewritten, a.Tokens-tokens)
	}
	return c
}

func (a *Advice) named(name string) (choice Choice) {
	for _, c := range a.Choices {
		if c.Name == name {
			choice = c
		}
	}
	return choice
}

// needsRoom reports whether the context is so large that room has to be made.
func (a *Advice) needsRoom() bool {
	return float64(a.Tokens) >= min(crowdedShare*float64(cmp.Or(a.Window, assumedWindow)), largeContext)
}

// leavesRoom reports whether a context of some size leaves enough room to go on for long.
func (a *Advice) leavesRoom(tokens int) bool {
	return float64(tokens) < min(roomyShare*float64(cmp.Or(a.Window, assumedWindow)), largeContext)
}

func (a *Advice) decide() (advice, reason string) {
	compacted, summarized, needsRoom := a.named(AdviseCompact), a.named(AdviseSummary), a.needsRoom()
	saves := func(c Choice) bool { return float64(a.Tokens-c.Tokens) >= worthSaving*float64(a.Tokens) }
	switch {
	case a.Relation == string(related.Unrelated):
		return AdviseEmpty, "None of the history would help, and every request would resend it, however it was compacted."
	case !needsRoom && a.Tokens < smallContext:
		return AdviseContinue, "That is too little to be worth losing any detail, whatever compacting would save."
	case a.Relation == string(related.Loose) && saves(summarized):
		return AdviseSummary, "A handoff carries what the two may share, without the detail that compacting would keep."
	case needsRoom && !a.leavesRoom(compacted.Tokens) && saves(summarized):
		return AdviseSummary, fmt.Sprintf("Compacting would still leave %s tokens, so only a handoff makes enough room.", display.Tokens(compacted.Tokens))
	case !needsRoom && !saves(compacted), compacted.Tokens >= a.Tokens:
		return AdviseContinue, "Compacting would save too little to be worth it."
	case !needsRoom && compacted.BreakEven > soonEnough:
		return AdviseContinue, "There is room, and compacting now would take long to pay back. " +
			"Done in a loop from the start, as compare replays it, it may still pay."
	case a.Deep:
		return AdviseCompact, "Shortening old results would not do enough. --deep folds calls and thinking too, and keeps the user's messages."
	case needsRoom:
		return AdviseCompact, "Room is needed, and compacting makes enough while it keeps the whole conversation."
	}
	return AdviseCompact, "Compacting removes that and keeps the whole conversation."
}

func (a *Advice) fullness() string {
	window := fmt.Sprintf("%d%% of the %s window", 100*a.Tokens/cmp.Or(a.Window, assumedWindow), display.Tokens(cmp.Or(a.Window, assumedWindow)))
	if a.Window == 0 {
		window += " that is assumed for an unknown model"
	}
	return fmt.Sprintf("The context is %s tokens, %s, and %d%% of it is stale.", display.Tokens(a.Tokens), window, 100*a.StaleTokens/max(a.Tokens, 1))
}

func (a *Advice) cacheNote() []string {
	edit := a.named(a.Advice)
	if a.Advice == AdviseContinue {
		edit = a.named(AdviseCompact)
	}
	switch {
	case a.CacheExpired:
		return []string{"The prompt cache has expired since the last request, so a change now costs nothing extra."}
	case edit.BreakEven > 0:
		return []string{fmt.Sprintf("Where the prompt cache is in use, %s breaks even after %s.", edit.Name, display.Plural(edit.BreakEven, "request"))}
	}
	return nil
}
