package compact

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
	// A report is already a summary of its subagent's work.
	reportShare = 0.25
)

// shorten gives old results digests or bare placeholders. Those of earlier runs
// stay byte for byte, so that the prompt cache holds, unless a budget forces them.
func (j *job) shorten() {
	if !j.Bare && !j.uses(byDigest) {
		return
	}
	chosen := j.where(j.open)
	if j.budgeted() {
		j.freeThinking(chosen)
		if j.roomFor(chosen) < j.leastFor(chosen) {
			all := j.where(func(i int) bool { return j.old(i) && j.editable(i) })
			if j.grace = j.graceFor(j.leastFor(all) - j.roomFor(all)); j.grace == 0 {
				chosen = all
			}
		}
	}
	switch {
	case j.Bare:
		for _, i := range chosen {
			if j.needsMore() {
				j.clear(i, byPlaceholder)
			}
		}
	case j.budgeted():
		chosen = slices.DeleteFunc(chosen, func(i int) bool { return j.tokens(i) <= j.leastOf(i) })
		if room := max(j.roomFor(chosen), j.leastFor(chosen)+j.grace); room < j.sum(chosen) {
			j.digest(chosen, digest.Room{Tokens: room})
		}
	default:
		chosen = slices.DeleteFunc(chosen, func(i int) bool { return j.tokens(i) <= max(digest.SmallResult, j.leastOf(i)) })
		j.digest(chosen, digest.Room{Tokens: j.usualRoom(chosen), Soft: true})
	}
}

// freeThinking drops the thinking that an edit of the first of the results will
// invalidate. That leaves more room in the context than their sizes show.
func (j *job) freeThinking(results []int) {
	first := slices.IndexFunc(results, func(i int) bool { return j.tokens(i) > j.leastOf(i) })
	if first < 0 || j.limits.context == 0 || j.now.context <= j.limits.context || j.Bare {
		return
	}
	var edit transcript.Plan
	edit.Rewrite(results[first], transcript.Rewrite{})
	j.remove(staleThinking(j.t, &edit), byThinking)
}

// clear leaves only a placeholder.
func (j *job) clear(i int, strategy string) {
	switch {
	case j.Placeholder == "":
		j.replace(i, strategy, digest.Digest{Mark: j.markFor(i)})
	case j.byShare(): // a share needs the original size on record
		j.replace(i, strategy, digest.Digest{Mark: j.markFor(i), Kept: j.Placeholder})
	default:
		j.rewrite(i, change{strategy: strategy}, transcript.Rewrite{Text: j.Placeholder, KeepMedia: j.keepsMedia(i)})
	}
}

// leastOf is the size of a result as a bare placeholder.
func (j *job) leastOf(i int) int {
	least := j.t.Tokenizer().Count(j.markFor(i).Over(""))
	if j.keepsMedia(i) {
		least += j.t.Blocks[i].MediaTokens
	}
	return least
}

func (j *job) leastFor(results []int) (tokens int) {
	for _, i := range results {
		tokens += min(j.leastOf(i), j.tokens(i))
	}
	return tokens
}

// usualRoom is the room for digests of results of the given own size, where all
// old results together had an original size, and the others now take some.
func usualRoom(own, original, others int) int {
	// What the others left unused is shared out, but a few results do not get all that a long history saved.
	room := min(max(usualShare*float64(original)-float64(others), leastShare*float64(own)), 2*usualShare*float64(own))
	return max(int(room), min(original/2, leastRoom)-others)
}

func (j *job) usualRoom(chosen []int) int {
	var own, original, others, reports int
	for _, i := range j.results {
		if j.t.Blocks[i].Step < j.recent && j.editable(i) {
			original, others = original+j.markFor(i).Tokens, others+j.tokens(i)
		}
	}
	for _, i := range chosen {
		block := &j.t.Blocks[i]
		own, others = own+block.Tokens-block.MediaTokens, others-j.tokens(i)
		if agent.IsSubagent(block.Tool) {
			reports += block.Tokens
		}
	}
	return usualRoom(own, original, others) + int(reportShare*float64(reports))
}

func (j *job) digest(chosen []int, room digest.Room) {
	if len(chosen) == 0 {
		return
	}
	results, isChosen := make([]digest.Result, len(chosen)), make(map[int]bool, len(chosen))
	for n, i := range chosen {
		results[n], isChosen[i] = j.digestible(i), true
		if j.keepsMedia(i) {
			room.Tokens -= j.t.Blocks[i].MediaTokens
		} else if j.budgeted() {
			results[n].Whole = j.tokens(i)
		}
	}
	for n, d := range j.takeNotes(func(i int) bool { return !isChosen[i] }).Choose(results, room) {
		i, strategy := chosen[n], byDigest
		if d.Kept == "" {
			strategy = byPlaceholder
		}
		if !d.Whole {
			j.set(i, change{strategy: strategy, digest: &d}, transcript.Rewrite{Text: d.Text(), KeepMedia: j.keepsMedia(i)})
		}
	}
}

// digestible describes a result to the digester.
func (j *job) digestible(i int) digest.Result {
	block := &j.t.Blocks[i]
	result := digest.Result{Text: func() string { return j.unmarked(i) }, Mark: j.markFor(i), Step: block.Step, Report: agent.IsSubagent(block.Tool)}
	result.Limit = block.Tokens - 1
	if j.keepsMedia(i) {
		result.Limit -= block.MediaTokens
	}
	if j.MaxResultTokens > 0 {
		result.Limit = min(result.Limit, j.MaxResultTokens-j.recordRoom())
	}
	if files := agent.Files(block.Tool, j.t.Arguments(i)); len(files) == 1 && files[0].Alone && !block.IsError {
		result.FirstLine = files[0].First
	}
	return result
}

// takeNotes reads what stays visible: all that the user and the agent wrote, and the results that shown accepts.
func (j *job) takeNotes(shown func(result int) bool) *digest.Notes {
	notes := digest.NewNotes(j.t.Tokenizer())
	for i, block := range j.t.LiveBlocks() {
		if !j.plan.Removed[i] && (block.Kind != transcript.ToolResult || shown(i)) {
			note(notes, block, func() string { return j.text(i) })
		}
	}
	return notes
}

func note(notes *digest.Notes, block *transcript.Block, text func() string) {
	switch block.Kind {
	case transcript.Thinking, transcript.Tools:
	case transcript.User, transcript.Assistant, transcript.ToolUse, transcript.Summary:
		notes.Mention(text(), block.Step, block.Kind == transcript.User)
	default:
		notes.Show(text())
	}
}
