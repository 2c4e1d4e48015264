package strategy

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// View is a history as it is planned so far. Strategies only ask it questions; the planner alone changes it.
type View struct {
	*Options
	budget
	t       *transcript.Transcript
	results []int // the live ones

	recent    int          // the first step that stays as it is
	oldUses   map[int]bool // the calls and results of that step which KeepUses does not reach
	protected map[int]bool // the results that stay whole at any cost
	// estimating says that only sizes are wanted, so a strategy need not write its content.
	estimating bool
	growth     int // the part of the context that the file lacks and a fold would shed

	plan    transcript.Plan
	changes []change       // by block, and nil until there is one; a map would be slow where nearly all of a long history changes
	trimmed map[int]bool   // the results that field rules matched
	whole   map[int]string // what field rules and cleaning left of a result

	originalPaths map[int]string // remembered, because finding one hashes the whole result
}

// change is the planned state of a block.
type change struct {
	name   string
	tokens int
	digest *digest.Digest
}

// change returns the zero change for a block that has none.
func (v *View) change(block int) change {
	if v.changes == nil {
		return change{}
	}
	return v.changes[block]
}

func (v *View) changed(block int) bool { return v.change(block).name != "" }

func newView(t *transcript.Transcript, options *Options) View {
	v := View{Options: options, t: t, results: agent.LiveResults(t), recent: t.FirstOfLast(options.Keep), originalPaths: map[int]string{}}
	if options.KeepUses != nil {
		v.recent, v.oldUses = beforeLastUses(t, *options.KeepUses)
	}
	if v.Deep || v.Summarize {
		v.growth = t.Growth() + v.UnloggedGrowth
	}
	v.budget = newBudget(&v)
	v.protected = protectedResults(&v)
	return v
}

// beforeLastUses finds the border before the last n calls, which may be within a step.
func beforeLastUses(t *transcript.Transcript, n int) (step int, oldInStep map[int]bool) {
	calls := liveCalls(t)
	old := calls[:max(0, len(calls)-n)]
	step, oldInStep = len(t.Steps)+1, map[int]bool{}
	if len(old) < len(calls) {
		step = t.Blocks[calls[len(old)]].Step
	}
	for _, i := range old {
		if call := &t.Blocks[i]; call.Step == step {
			oldInStep[i], oldInStep[call.Pair] = true, true
		}
	}
	return step, oldInStep
}

func liveCalls(t *transcript.Transcript) (calls []int) {
	for i, block := range t.LiveBlocks() {
		if block.Kind == transcript.ToolUse {
			calls = append(calls, i)
		}
	}
	return calls
}

// tokens is a block's size as planned so far.
func (v *View) tokens(i int) int {
	if c := v.change(i); c.name != "" {
		return c.tokens
	}
	return v.t.Blocks[i].Tokens
}

// sum is the size of some blocks as planned so far.
func (v *View) sum(blocks []int) (tokens int) {
	for _, i := range blocks {
		tokens += v.tokens(i)
	}
	return tokens
}

// weight is what some blocks add to the context as planned so far, with their framing.
func (v *View) weight(blocks ...int) (tokens int) {
	for _, i := range blocks {
		if block := &v.t.Blocks[i]; !block.Lapsed && !v.plan.Removed[i] {
			tokens += v.tokens(i) + block.Framing
		}
	}
	return tokens
}

// Text is a block's text as planned so far.
func (v *View) Text(i int) string {
	if rewrite, rewritten := v.plan.Rewrites[i]; rewritten {
		return rewrite.Text
	}
	return v.t.Text(i)
}

// unmarked is the text to digest a result from: all that field rules, cleaning and earlier runs left of it.
func (v *View) unmarked(i int) string {
	text, edited := v.whole[i]
	if !edited {
		text = v.t.Text(i)
	}
	if _, kept, marked := placeholder.Parse(text); marked {
		return kept
	}
	return text
}

// old reports whether a call or result is before those that are kept as they are.
func (v *View) old(i int) bool { return v.t.Blocks[i].Step < v.recent || v.oldUses[i] }

// editable reports whether a block's content may be replaced at all.
func (v *View) editable(i int) bool {
	return !v.t.Blocks[i].Fixed && !v.protected[i] && !v.plan.Removed[i]
}

// canShorten reports whether a result is old, and no strategy has shortened it for good.
func (v *View) canShorten(i int) bool {
	if v.t.Blocks[i].Marked || !v.old(i) || !v.editable(i) || v.keepsListedFields(i) && !v.Budgeted() && !v.Bare {
		return false
	}
	name := v.change(i).name
	return name == "" || name == Clean || name == Fields || name == Cap
}

// keepsListedFields reports whether a field rule has said what matters in a result.
func (v *View) keepsListedFields(i int) bool {
	if !v.trimmed[i] {
		return false
	}
	rule, _ := fields.For(v.Fields, v.t.Blocks[i].Tool)
	return len(rule.Keep) > 0
}

// where lists the live results that suit.
func (v *View) where(suits func(result int) bool) []int {
	return slices.DeleteFunc(slices.Clone(v.results), func(i int) bool { return !suits(i) })
}

// remaining lists the live results that are not being removed.
func (v *View) remaining() []int { return v.where(func(i int) bool { return !v.plan.Removed[i] }) }

// markFor returns a block's placeholder: the one that it has, or a new one.
func (v *View) markFor(i int) placeholder.Mark {
	block := &v.t.Blocks[i]
	if block.Marked {
		m, _, _ := placeholder.Parse(v.t.Text(i))
		m.Excerpt, m.Note = false, ""
		return m
	}
	if v.OriginalPath != nil && v.originalPaths[i] == "" {
		v.originalPaths[i] = v.OriginalPath(v.t, i)
	}
	return placeholder.Mark{Tool: block.Tool, Failed: block.IsError, Tokens: block.Tokens, Original: v.originalPaths[i]}
}

// bareSize is the size of a result as a placeholder with no digest.
func (v *View) bareSize(i int) int {
	size := v.t.Tokenizer().Count(v.markFor(i).Over(""))
	if v.keepsMedia(i) {
		size += v.t.Blocks[i].MediaTokens
	}
	return size
}

// keepsMedia reports whether a result's images and documents outlast an edit of its text.
func (v *View) keepsMedia(i int) bool {
	media := v.t.Blocks[i].MediaTokens
	return media > 0 && !v.uses(Media) && (v.MaxResultTokens == 0 || media+digest.SmallResult <= v.MaxResultTokens)
}

// replacement is the edit that puts a placeholder, with whatever it keeps, in place of a result.
func (v *View) replacement(i int, d digest.Digest) Edit {
	text := d.Text()
	if strings.HasSuffix(text, d.Kept) { // one copy will do, which matters in a long history
		d.Kept = text[len(text)-len(d.Kept):]
	}
	return Edit{Block: i, Digest: &d, Rewrite: transcript.Rewrite{Text: text, KeepMedia: v.keepsMedia(i)}}
}
