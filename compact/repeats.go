package compact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// noteTokens is room enough for any note in a placeholder. A test of size that
	// does not depend on the note gives the same answer in a second run.
	noteTokens = 14
	// nearRepeat is the share of a result that a later one must hold to stand in for it.
	nearRepeat = 0.9
)

// dropWithNote leaves only a placeholder that says why a result is not needed.
func (j *job) dropWithNote(i int, strategy, note string) {
	if !j.open(i) || !j.needsMore() {
		return
	}
	m := j.markFor(i)
	if j.tokens(i) > j.t.Tokenizer().Count(m.Over(""))+noteTokens {
		m.Note = note
		j.replace(i, strategy, digest.Digest{Mark: m})
	}
}

// dropEach drops the results that have a later stand-in.
func (j *job) dropEach(strategy, note string, find func(*transcript.Transcript, []int) map[int]int) {
	if j.Bare || !j.uses(strategy) {
		return
	}
	results := j.remaining()
	needless := find(j.t, results)
	for _, i := range results {
		// Repeated errors are counted by a strategy of their own.
		if _, found := needless[i]; found && j.tokens(i) > digest.SmallResult && (!j.t.Blocks[i].IsError || !j.uses(byError)) {
			j.dropWithNote(i, strategy, note)
		}
	}
}

func (j *job) dropDuplicates() { j.dropEach(byRepeat, "same as a later result", agent.Duplicates) }

func (j *job) dropSuperseded() {
	j.dropEach(bySuperseded, "file read or written again later", agent.Superseded)
}

func (j *job) dropNearRepeats() {
	j.dropEach(byRepeat, "nearly the same as a later result", j.nearRepeats)
}

// dropRetriedErrors keeps the last of each error that came again and again, and their count.
func (j *job) dropRetriedErrors() {
	if j.Bare || !j.uses(byError) {
		return
	}
	for _, group := range agent.RepeatedErrors(j.t, j.remaining()) {
		for n, i := range group[:len(group)-1] {
			j.dropWithNote(i, byError, fmt.Sprintf("same error %d times, this was %d", len(group), n+1))
		}
	}
}

// nearRepeats maps each large result to a later one, of the same call or with the same opening, that holds nearly all of its lines.
func (j *job) nearRepeats(t *transcript.Transcript, results []int) map[int]int {
	const openingBytes = 200
	type likeness struct {
		tool, opening string
		arguments     uint64
	}
	newest, near := map[likeness]int{}, map[int]int{}
	for _, i := range slices.Backward(results) {
		block := &t.Blocks[i]
		if block.Marked || block.Tokens <= digest.SmallResult || block.Pair == transcript.None || block.MediaTokens > 0 || !j.open(i) && j.changes[i].digest != nil {
			continue
		}
		text := t.Text(i)
		for _, like := range []likeness{{tool: block.Tool, arguments: t.Blocks[block.Pair].Hash}, {tool: block.Tool, opening: strings.Clone(text[:min(len(text), openingBytes)])}} {
			if later, seen := newest[like]; seen && j.open(i) && holdsMost(t.Text(later), text) {
				near[i] = later
				break
			}
			newest[like] = i
		}
	}
	return near
}

// holdsMost reports whether nearly all of an earlier text's lines, or fields, are in a later one.
func holdsMost(later, earlier string) bool {
	if len(later) > 4*len(earlier) { // a digest of the later one would hardly show the same
		return false
	}
	isBreak := func(r rune) bool { return r == '\n' || r == ',' }
	pieces, held := map[string]bool{}, 0
	for piece := range strings.FieldsFuncSeq(later, isBreak) {
		pieces[piece] = true
	}
	for piece := range strings.FieldsFuncSeq(earlier, isBreak) {
		if pieces[piece] {
			held += len(piece) + 1
		}
	}
	return float64(held) >= nearRepeat*float64(len(earlier))
}

// dropMedia takes the images and documents out of old results, and leaves their text.
func (j *job) dropMedia() {
	for _, i := range j.results {
		// A longer text gets a digest, which leaves the media out as well.
		block := &j.t.Blocks[i]
		if block.MediaTokens == 0 || j.Bare || !j.uses(byMedia) || !j.open(i) || !j.needsMore() {
			continue
		}
		if j.uses(byDigest) && block.Tokens-block.MediaTokens > digest.SmallResult {
			continue
		}
		d := digest.Digest{Mark: j.markFor(i), Kept: j.unmarked(i)}
		d.Mark.Excerpt = d.Kept != ""
		j.replace(i, byMedia, d)
	}
}
