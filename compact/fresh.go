package compact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// DefaultHandoffTokens is the limit where FreshOptions.MaxTokens is 0.
const DefaultHandoffTokens = handoff.DefaultLimit

// Pin is a case fact that is always carried.
type Pin = struct{ Key, Value string }

// FactRule adds case facts: in the results of the tools that match the glob
// Tool, the value at the gjson Path, or what Pattern or its first group matches,
// is the fact Key. A Pattern with no Tool reads the conversation too.
type FactRule = struct{ Key, Tool, Path, Pattern string }

// FreshOptions say what a fresh start holds. With none set, it is a handoff that is extracted offline.
type FreshOptions struct {
	Input Input
	Keep  int // how many of the latest steps follow the handoff, whole
	// Next is the user's next request, to end on. A Claude Code or Codex log only
	// quotes it in the handoff: pass it to the client as the prompt when you resume.
	Next string
	// System, unless it is empty, replaces the system prompt.
	System string
	// Empty carries nothing over but the system prompt, the tools and the Pins.
	Empty bool
	// HandoffOnly accepts a read-only log too. Its result has Starts, and nothing to write or to ask.
	HandoffOnly bool

	MaxTokens int // of the handoff; pins and the two ends of the latest request may exceed it
	Pins      []Pin
	// PinsInSystem puts the Pins in the system prompt as well.
	PinsInSystem bool
	FactRules    []FactRule

	// Summary is the caller's own. Without one, a Summarizer is asked for one.
	Summary    string
	Summarizer Summarizer
	// SummarizerTokens is the most of the session's account that it is sent; 0 is 24,000.
	SummarizerTokens int

	// RecallWith, if set, tells the agent how to find what was left out, such as "the tool recall".
	RecallWith string
	// Recall, if set, returns a block of notes for the handoff, or "". It measures tokens with count.
	Recall func(ctx context.Context, count func(string) int) (string, error)
}

// FreshResult is a fresh start for each conversation of an input.
type FreshResult struct {
	Output
	Starts []Start
}

// Start is what became of one conversation.
type Start struct {
	Source      string // Input.Name, and the place in it if it holds several conversations
	Format      string // such as "anthropic" or "claude-code"
	CountMethod string // "estimate", "chars4" or "api"
	// Before and After are tokens of context. Both include what a client adds unlogged.
	Before, After int
	Session       string // the new id, for a client's log

	Handoff       string // as Markdown; empty if nothing was carried
	State         []byte // the same as a JSON object
	HandoffTokens int
	// FactsFound counts the case facts in what was replaced, and FactsKept those read back from the output.
	FactsFound, FactsKept int
	// NeedsUserTurn says that the history ends on the model's turn, and cannot be sent until one is added.
	NeedsUserTurn bool
}

// Check reports what is wrong with the options, as Fresh would.
func (o FreshOptions) Check() error {
	_, err := facts.Compile(o.FactRules)
	problems := []error{err}
	if min(o.Keep, o.MaxTokens, o.SummarizerTokens) < 0 {
		problems = append(problems, errors.New("sizes and numbers of steps cannot be negative"))
	}
	if o.Empty && (o.Keep > 0 || o.Summary != "") {
		problems = append(problems, errors.New("an empty start keeps no steps and has no summary; leave those out, or --empty"))
	}
	for _, text := range [][2]string{{"next request", o.Next}, {"summary", o.Summary}, {"system prompt", o.System}} {
		if text[1] != "" && strings.TrimSpace(text[1]) == "" {
			problems = append(problems, fmt.Errorf("the %s is blank", text[0]))
		}
	}
	return errors.Join(problems...)
}

// Fresh replaces a history with a handoff: the state of the work, case facts, the
// user's words and the story. A history that already opens with one is merged
// into it. The context is used only by a Summarizer and by Recall.
func Fresh(ctx context.Context, r io.Reader, options FreshOptions) (*FreshResult, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	file, err := openWritable(r, options.Input)
	readOnly := file != nil && err != nil
	if err != nil && (!readOnly || !options.HandoffOnly) {
		return nil, err
	}
	restarts := make([]*restart, len(file.Transcripts))
	plans := make([]transcript.Plan, len(restarts))
	for i, t := range file.Transcripts {
		if restarts[i], err = newRestart(ctx, t, options); err != nil {
			return nil, err
		}
		plans[i] = restarts[i].plan
	}
	result := &FreshResult{Output: Output{Warnings: file.Warnings(), input: file}}
	if readOnly {
		err = file.Source.Err()
	} else {
		result.edited, err = file.Apply(plans)
	}
	if err != nil {
		return nil, err
	}
	for i, s := range restarts {
		var after *transcript.Transcript // none, where no turn is left or nothing is written
		if !readOnly && len(result.edited.Transcripts) > 0 {
			after = result.edited.Transcripts[i]
		}
		start, err := s.verify(after)
		if err != nil {
			return nil, err
		}
		result.Starts = append(result.Starts, start)
		for _, warning := range s.warnings {
			if !slices.Contains(result.Warnings, warning) { // a file's conversations often share one
				result.Warnings = append(result.Warnings, warning)
			}
		}
	}
	return result, nil
}

// restart plans the fresh start of one transcript.
type restart struct {
	FreshOptions
	*handoff.Fold
	t          *transcript.Transcript
	plan       transcript.Plan
	handoff    *handoff.Handoff // as it is written
	text       string
	summary    string // the caller's or the model's, whole
	system     string // the prompt, new or old
	factsFound int
	warnings   []string
}

func newRestart(ctx context.Context, t *transcript.Transcript, options FreshOptions) (*restart, error) {
	s := &restart{FreshOptions: options, t: t, Fold: handoff.NewFold(t, options.Keep), handoff: &handoff.Handoff{}}
	if s.Empty {
		s.Folded, s.Notices = append(s.Folded, s.Notices...), nil
		s.handoff.Facts.Pin(s.Pins...)
	} else if err := s.extract(ctx); err != nil {
		return nil, err
	}
	if s.Recall != nil {
		notes, err := s.Recall(ctx, t.Tokenizer().Count)
		if err != nil {
			return nil, err
		}
		s.handoff.Notes = notes
	}
	next := s.Next
	if t.Rules.SavedByClient() { // a client does not answer a request that ends its log, so it is asked on resuming
		s.handoff.Coming, next = next, ""
	}
	s.factsFound = s.handoff.Facts.Len()
	s.handoff.RecallWith = s.RecallWith
	s.handoff = s.Fit(s.handoff, s.MaxTokens)
	if s.summary != "" && s.handoff.Summary() != s.summary {
		s.warn("the summary was shortened to fit; raise --handoff-tokens to keep all of it")
	}
	switch {
	case !s.Empty || s.handoff.Notes != "" || len(s.Pins) > 0 && !s.PinsInSystem:
		s.text = s.handoff.String()
		s.plan = s.Plan(s.text, handoff.Acknowledgement, next)
	case t.Rules.SavedByClient(): // a client resumes no session without an exchange
		s.plan = s.Plan(handoff.EmptyStart(s.Next), handoff.NothingToRecall, "")
	default:
		s.plan = s.Plan("", "", s.Next)
	}
	s.warnOfDroppedCalls()
	s.setSystem()
	if dropped := strategy.StaleThinking(t, &s.plan); len(dropped) > 0 {
		for _, i := range dropped {
			s.plan.Remove(i)
		}
		s.warn("dropped %s from the kept steps, since %s binds thinking to the history before it",
			display.Plural(len(dropped), "thinking block"), cmp.Or(t.Model.Name, "the model"))
	}
	// Clients name a session's file after its id, so with the same id a second run could overwrite one that has gone on.
	s.plan.Fresh = uuid.NewString()
	return s, nil
}

func (s *restart) warn(format string, args ...any) {
	s.warnings = append(s.warnings, fmt.Sprintf(format, args...))
}

// extract makes the handoff and gives it its summary.
func (s *restart) extract(ctx context.Context) (err error) {
	rules, _ := facts.Compile(s.FactRules) // Check has passed them
	if s.handoff, err = s.Extract(facts.Options{Pins: s.Pins, Rules: rules}); err != nil {
		return err
	}
	s.KeepPictures(s.handoff)
	if s.Summary != "" {
		s.summary = s.handoff.Summarize(secret.Mask(s.Summary), false)
	} else if s.Summarizer != nil && len(s.Folded) > 0 {
		summary, err := s.summarize(ctx)
		if err != nil {
			return fmt.Errorf("summarizing failed, so nothing was written: %w", err)
		}
		s.summary = s.handoff.Summarize(summary, true)
		if invented := s.inventedValues(summary); len(invented) > 0 {
			s.warn("the summary has values that the transcript lacks: %s", strings.Join(invented, ", "))
		}
	}
	return nil
}

func (s *restart) warnOfDroppedCalls() {
	for _, i := range s.Unanswered {
		if b := &s.t.Blocks[i]; s.plan.Removed[i] {
			s.warn("left out the call to %s at line %d, which has no result", b.Tool, b.Line)
		}
	}
}

// setSystem plans the new system prompt. Of the facts, only the user's own pins ever enter it.
func (s *restart) setSystem() {
	old := systemPrompt(s.t)
	text := cmp.Or(s.System, old)
	if s.PinsInSystem {
		text = facts.Carry(s.t, text, nil, facts.Options{Pins: s.Pins})
	}
	s.system = text
	if text != old {
		s.plan.System = &text
	}
}

func systemPrompt(t *transcript.Transcript) string {
	var parts []string
	for i, b := range t.LiveBlocks() {
		if t.Messages[b.Message].Role != transcript.System {
			break
		}
		if b.Kind == transcript.System {
			parts = append(parts, t.Text(i))
		}
	}
	return strings.Join(parts, "\n\n")
}
