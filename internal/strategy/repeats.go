package strategy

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

func dropDuplicates(v *View) Proposal { return dropEach(v, "same as a later result", agent.Duplicates) }

func dropSuperseded(v *View) Proposal {
	return dropEach(v, "file read or written again later", agent.Superseded)
}

func dropNearRepeats(v *View) Proposal {
	return dropEach(v, "nearly the same as a later result", v.nearRepeats)
}

// dropEach drops the results for which find gives a later stand-in.
func dropEach(v *View, note string, find func(*transcript.Transcript, []int) map[int]int) Proposal {
	// Repeated errors are counted by a strategy of their own.
	suits := func(i int) bool {
		return v.canShorten(i) && v.tokens(i) > digest.SmallResult && (!v.t.Blocks[i].IsError || !v.uses(Error))
	}
	results := v.remaining()
	first := slices.IndexFunc(results, suits)
	if first < 0 {
		return Proposal{}
	}
	p, needless := Proposal{Separable: true}, find(v.t, results[first:])
	for _, i := range results[first:] {
		if _, found := needless[i]; found && suits(i) {
			p.Edits = append(p.Edits, v.dropWithNote(i, note)...)
		}
	}
	return p
}

// dropWithNote leaves only a placeholder that says why a result is not needed, if that saves anything.
func (v *View) dropWithNote(i int, note string) []Edit {
	m := v.markFor(i)
	if v.tokens(i) <= v.t.Tokenizer().Count(m.Over(""))+noteTokens {
		return nil
	}
	m.Note = note
	return []Edit{v.replacement(i, digest.Digest{Mark: m})}
}

// dropRetriedErrors keeps the last of each error that came again and again, and their count.
func dropRetriedErrors(v *View) Proposal {
	p := Proposal{Separable: true}
	for _, group := range agent.RepeatedErrors(v.t, v.remaining()) {
		for n, i := range group[:len(group)-1] {
			if v.canShorten(i) {
				p.Edits = append(p.Edits, v.dropWithNote(i, fmt.Sprintf("same error %d times, this was %d", len(group), n+1))...)
			}
		}
	}
	return p
}

// nearRepeats maps each large result to a later one, of the same call or with the same opening, that holds nearly all of its lines.
func (v *View) nearRepeats(t *transcript.Transcript, results []int) map[int]int {
	const openingBytes = 200
	type likeness struct {
		tool, opening string
		arguments     uint64
	}
	newest, near := map[likeness]int{}, map[int]int{}
	for _, i := range slices.Backward(results) {
		block := &t.Blocks[i]
		dropped := !v.canShorten(i) && v.change(i).digest != nil
		if dropped || block.Marked || block.Tokens <= digest.SmallResult || block.Pair == transcript.None || block.MediaTokens > 0 {
			continue
		}
		text := v.unmarked(i)
		sameCall := likeness{tool: block.Tool, arguments: t.Blocks[block.Pair].Hash}
		sameOpening := likeness{tool: block.Tool, opening: strings.Clone(text[:min(len(text), openingBytes)])}
		for _, like := range []likeness{sameCall, sameOpening} {
			if later, seen := newest[like]; seen && v.canShorten(i) && holdsMost(v.unmarked(later), text) {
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
