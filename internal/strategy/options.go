package strategy

import (
	"regexp"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/transcript"
)

// DefaultKeep is how many of the latest steps usually stay as they are.
const DefaultKeep = 3

// Options say what the strategies may do. They have been checked, and mean what compact.Options and compact.ContextEditing say.
type Options struct {
	Keep           int
	KeepFewerToFit bool
	KeepUses       *int

	Bare        bool
	Placeholder string
	Skip        []string
	Deep        bool
	Summarize   bool
	RecallWith  string
	// WholeShare, if set, is how much of the first size Deep aims to leave with no budget, the fixed prompt included.
	// It can lower the usual aim by half.
	WholeShare float64

	ExcludeTools []string
	Protect      []*regexp.Regexp

	Budget, ResultsBudget Budget

	Fields          []fields.Rule
	MaxResultTokens int
	DropThinking    bool
	KeepThinking    int
	ClearInputs     bool
	ClearInputsOf   []string
	Window          int

	Pins         []facts.Pin
	PinsInSystem bool
	FactRules    []facts.Rule

	TriggerTokens, TriggerUses, ClearAtLeast int
	// OnlyThinking leaves out every strategy but KeepThinking's.
	OnlyThinking   bool
	WhenWorthwhile bool
	Now            time.Time

	// OriginalPath, if set, says where a block's original will be archived, for its placeholder to point to.
	OriginalPath func(t *transcript.Transcript, block int) string
	// TextPath, if set, does the same for the text of folded steps.
	TextPath func(text []byte) string
	// Margin is how far to stay under the budgets, in tokens. See Draft.WiderMargin.
	Margin int
	// Unlogged is context that the transcript does not show by itself, as in a replay.
	// UnloggedGrowth is the part of it that a fold sheds.
	Unlogged, UnloggedGrowth int
	// Cache, if set, saves work when a growing history is planned again and again. It does not change the plan.
	Cache *Cache
}

// Budget is a limit in tokens, or else a share of the size before winnow's first edit. The zero value is none.
type Budget struct {
	Tokens int
	Share  float64
}

// of returns the limit for something of an original size, or 0 for none.
func (b Budget) of(original int) int {
	if b.Share > 0 {
		return max(1, int(b.Share*float64(original)))
	}
	return b.Tokens
}

// Budgeted reports whether either budget is set.
func (o *Options) Budgeted() bool { return o.Budget != Budget{} || o.ResultsBudget != Budget{} }

func (o *Options) byShare() bool { return o.Budget.Share > 0 || o.ResultsBudget.Share > 0 }

func (o *Options) uses(strategy string) bool { return !slices.Contains(o.Skip, strategy) }

func (o *Options) clearsInputs() bool { return o.ClearInputs || len(o.ClearInputsOf) > 0 }
