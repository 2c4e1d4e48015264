// Package plugin makes winnow a client's own compaction. It holds the plugins, installs them, and answers them.
// Their JavaScript only passes events on, and all is decided here.
package plugin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// The names that the plugins give their events, as hook_event_name.
const (
	ClaudeCodeEvent = "ClaudeCodeCompact"
	PiEvent         = "PiCompact"
)

// FoldedVariable is set by Claude Code's plugin to the log's path, for as long as the session's latest compaction is a fold.
// The SessionStart hook has no other way to know, since it runs before the client logs the compaction.
const FoldedVariable = "WINNOW_FOLDED_LOG"

const (
	// A client compacts by itself when the context is full, so shares of the conversation's size then bound it for good.
	// A fold aims at no more than aimShare, and has made enough room at enoughShare.
	aimShare, enoughShare = 0.4, 0.6
	// Where the client's prompt and lists are large, ledgers get less, so that the whole request comes down to wholeShare.
	wholeShare = 0.35
	// A person may ask at any size. A fold is then also enough if it leaves windowShare of the window or less.
	windowShare = 0.25
	usualWindow = 200_000
)

// errInstructions leaves a compaction to the client, since only a model can follow instructions.
var errInstructions = errors.New("instructions were given")

// occasion is why and at what size a client compacts.
type occasion struct {
	recallTool     string // the name that the agent knows it by
	manual         bool
	tokens, window int
	unseen         int // the part of tokens that is not in the transcript, and stays
}

// fold is a plan that makes enough room. It is empty if a person asked for one and the history is small already.
type fold struct {
	transcript.Plan
	before, after, enough int
}

func planFold(t *transcript.Transcript, o occasion) (fold, error) {
	fixed := max(0, t.Size().Unlogged) // such as the system prompt, which no summary would shrink either
	aim, enough := fixed+int(aimShare*float64(o.tokens-fixed)), fixed+int(enoughShare*float64(o.tokens-fixed))
	if small := fixed + int(windowShare*float64(cmp.Or(o.window, t.Model.Window, usualWindow))); o.manual {
		aim, enough = max(aim, small), max(enough, small)
	}
	f := fold{before: o.tokens, enough: enough}
	for _, budget := range []int{0, max(1, aim-o.unseen)} { // the engine's own aim, unless that leaves too much
		options := strategy.Options{Keep: strategy.DefaultKeep, KeepFewerToFit: true, Deep: true, Budget: strategy.Budget{Tokens: budget}}
		options.RecallWith, options.WholeShare = "the tool "+o.recallTool, wholeShare
		draft, err := strategy.Plan(t, options)
		if err != nil {
			return f, err
		}
		_, after := draft.Sizes()
		if f.Plan, f.after = draft.Plan(), after.Context+o.unseen; f.after <= aim {
			break
		}
	}
	return f, f.check()
}

func (f fold) check() error {
	if f.after > f.enough {
		return fmt.Errorf("folding would leave %s of %s tokens", display.Tokens(f.after), display.Tokens(f.before))
	}
	return nil
}

// note is the line that the person sees.
func (f fold) note() string {
	return fmt.Sprintf("folded the conversation: %s → %s tokens", display.Tokens(f.before), display.Tokens(f.after))
}

func (f fold) skipped() reply {
	return reply{Skip: fmt.Sprintf("winnow has nothing more to fold in these %s tokens; for a summary, give /compact some instructions", display.Tokens(f.before))}
}

// text is what stays of a block.
func (f fold) text(t *transcript.Transcript, block int) string {
	if rewrite, rewritten := f.Rewrites[block]; rewritten {
		return rewrite.Text
	}
	return t.Text(block)
}

// reply is what a plugin is told. With neither Skip nor a compaction, the client's own runs.
type reply struct {
	Note string `json:"note,omitempty"` // for the person
	Skip string `json:"skip,omitempty"` // why nothing is done

	ClaudeCode *claudeCompaction `json:"claudeCode,omitempty"`
	Pi         *piCompaction     `json:"pi,omitempty"`
}

// Compact answers a plugin's event.
func Compact(event jsonspan.Value) (string, error) {
	answer := compactClaudeCode
	if event.Get("hook_event_name").Is(PiEvent) {
		answer = compactPi
	}
	r, err := answer(event)
	if err != nil {
		r = reply{Note: "left this compaction to the client: " + display.Line(err.Error())}
	}
	text, err := json.Marshal(r)
	return string(text) + "\n", err
}
