package strategy

import (
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// With no budget, old results together keep usualShare of their size, and
	// new digests get leastShare of theirs however much the others take.
	usualShare = 0.15
	leastShare = 0.10
	// leastRoom is in tokens: 15% of a few short results would be all placeholder.
	leastRoom = 400
	// A subagent's report is already a summary of its work, so it gets this much more.
	reportShare = 0.25
)

// clearResults leaves only placeholders for old results.
func clearResults(v *View) Proposal {
	p := Proposal{Separable: true}
	results, _ := v.toShorten()
	for _, i := range results {
		p.Edits = append(p.Edits, v.bare(i))
	}
	return p
}

// bare is the edit that leaves only a placeholder.
func (v *View) bare(i int) Edit {
	if v.Placeholder != "" && !v.byShare() && !v.t.Blocks[i].KnownByText { // a share needs the original size on record
		return Edit{Block: i, Rewrite: transcript.Rewrite{Text: v.Placeholder, KeepMedia: v.keepsMedia(i)}}
	}
	return v.replacement(i, digest.Digest{Mark: v.markFor(i), Kept: v.Placeholder})
}

// digestResults puts the lines likeliest to be needed in place of old results.
func digestResults(v *View) Proposal {
	results, overrun := v.toShorten()
	if !v.Budgeted() {
		results = slices.DeleteFunc(results, func(i int) bool { return v.tokens(i) <= digest.SmallResult || v.tokens(i) <= v.bareSize(i) })
		return Proposal{Edits: v.digests(results, digest.Room{Tokens: v.usualRoom(results), Soft: true})}
	}
	results = slices.DeleteFunc(results, func(i int) bool { return v.tokens(i) <= v.bareSize(i) })
	p := Proposal{OverBudget: overrun > 0}
	if room := max(v.roomFor(results), v.bareSum(results)+overrun); room < v.sum(results) {
		p.Edits = v.digests(results, digest.Room{Tokens: room})
	}
	return p
}

// toShorten lists the results that are to get a digest or a placeholder. Those of earlier runs stay byte for byte, so that the
// prompt cache holds, unless a budget forces them. Overrun is how far digests may go over that budget.
func (v *View) toShorten() (results []int, overrun int) {
	results = v.where(v.canShorten)
	if !v.Budgeted() || v.roomFor(results) >= v.bareSum(results) {
		return results, 0
	}
	all := v.where(func(i int) bool { return v.old(i) && v.editable(i) })
	// Where only the latest results are in the way, digests keep a quarter of the room
	// anyway. Those results will soon be old, but what a digest loses is lost for good.
	missedBy := v.bareSum(all) - v.roomFor(all)
	allowed := v.sum(v.where(func(i int) bool { return !v.old(i) })) - missedBy
	if missedBy > 0 && missedBy <= 2*allowed && allowed >= 4 && !v.Summarize && !v.Bare {
		return results, allowed / 4
	}
	return all, 0
}

// bareSum is the least that some results can take together.
func (v *View) bareSum(results []int) (tokens int) {
	for _, i := range results {
		tokens += min(v.bareSize(i), v.tokens(i))
	}
	return tokens
}

// usualRoom is the room for the digests of some results where there is no budget.
func (v *View) usualRoom(results []int) int {
	var original, others, own, reports float64 // of all old results, of the rest of them now, and of these
	for _, i := range v.results {
		if v.old(i) && v.editable(i) {
			original, others = original+float64(v.t.Blocks[i].OriginalTokens()), others+float64(v.tokens(i))
		}
	}
	for _, i := range results {
		block := &v.t.Blocks[i]
		own, others = own+float64(block.Tokens-block.MediaTokens), others-float64(v.tokens(i))
		if agent.IsSubagent(block.Tool) {
			reports += float64(block.Tokens)
		}
	}
	// What the others left unused is shared out, but a few results do not get all that a long history saved.
	room := min(max(usualShare*original-others, leastShare*own), 2*usualShare*own)
	return int(max(room, min(original/2, leastRoom)-others) + reportShare*reports)
}

// digests makes one choice of lines across the results.
func (v *View) digests(results []int, room digest.Room) (edits []Edit) {
	if len(results) == 0 {
		return nil
	}
	if v.estimating {
		return v.estimatedDigests(results, room.Tokens)
	}
	described, chosen := make([]digest.Result, len(results)), make(map[int]bool, len(results))
	for n, i := range results {
		described[n], chosen[i] = v.describe(i), true
		if v.keepsMedia(i) {
			room.Tokens -= v.t.Blocks[i].MediaTokens
		} else if v.Budgeted() {
			described[n].Whole = v.tokens(i)
		}
	}
	for n, d := range v.notes(func(i int) bool { return chosen[i] }).Choose(described, room) {
		edit := v.replacement(results[n], d)
		if edit.MayGrow = true; d.Kept == "" {
			edit.Name = Placeholder
		}
		if !d.Whole {
			edits = append(edits, edit)
		}
	}
	return edits
}

// estimatedDigests gives each result its placeholder, and shares out the rest of the room by size.
func (v *View) estimatedDigests(results []int, room int) []Edit {
	edits, bare := make([]Edit, len(results)), 0
	for n, i := range results {
		edits[n] = Edit{Block: i, Estimated: v.bareSize(i)}
		bare += edits[n].Estimated
	}
	share := float64(max(0, room-bare)) / float64(max(1, v.sum(results)-bare))
	for n, i := range results {
		edits[n].Estimated += int(share * float64(v.tokens(i)-edits[n].Estimated))
	}
	return edits
}

// describe tells the chooser of lines about a result.
func (v *View) describe(i int) digest.Result {
	block := &v.t.Blocks[i]
	result := digest.Result{
		Text: func() string { return v.unmarked(i) },
		Mark: v.markFor(i), Step: block.Step, Report: agent.IsSubagent(block.Tool), Limit: block.Tokens - 1,
	}
	if v.change(i).name == Clean {
		result.Limit = v.tokens(i) - 1
	}
	if v.keepsMedia(i) {
		result.Limit -= block.MediaTokens
	}
	if v.MaxResultTokens > 0 {
		result.Limit = min(result.Limit, v.MaxResultTokens-v.recordRoom())
	}
	if files := agent.Files(block.Tool, v.t.Arguments(i)); len(files) == 1 && files[0].Alone && !block.IsError {
		result.FirstLine = files[0].First
	}
	return result
}

// capResults digests each result that is over the cap, however recent.
func capResults(v *View) (p Proposal) {
	var notes *digest.Notes
	for _, i := range v.results {
		if v.MaxResultTokens == 0 || v.tokens(i) <= v.MaxResultTokens || !v.editable(i) {
			continue
		}
		switch {
		case v.t.Blocks[i].Marked && v.tokens(i) <= v.bareSize(i)+noteTokens:
		case v.Bare:
			p.Edits = append(p.Edits, v.bare(i))
		case v.estimating:
			p.Edits = append(p.Edits, Edit{Block: i, Estimated: max(v.MaxResultTokens, v.bareSize(i))})
		default:
			if notes == nil {
				notes = v.notes(func(i int) bool { return v.t.Blocks[i].Kind == transcript.ToolResult })
			}
			result := v.describe(i)
			p.Edits = append(p.Edits, v.replacement(i, notes.Choose([]digest.Result{result}, digest.Room{Tokens: result.Limit})[0]))
		}
	}
	return p
}
