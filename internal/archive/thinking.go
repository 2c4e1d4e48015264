package archive

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// DropSpoiledThinking takes out the thinking that was added after the first compaction that has been undone. A model that binds
// thinking to what precedes it would refuse the history otherwise. It returns the JSON of each block that went.
func (r *Restored) DropSpoiledThinking(options format.Options) (dropped [][]byte, err error) {
	if r.Exact || r.oldest == nil {
		return nil, nil
	}
	plans := make([]transcript.Plan, len(r.file.Transcripts))
	for n, t := range r.file.Transcripts {
		for _, block := range r.spoiledThinking(t, n) {
			plans[n].Remove(block)
			dropped = append(dropped, t.Source.Bytes(t.Blocks[block].Span))
		}
	}
	if len(dropped) == 0 {
		return nil, nil
	}
	edited, err := r.file.Apply(plans)
	if err != nil {
		return nil, fmt.Errorf("dropping the thinking that was added since: %w; --all-thinking keeps it", err)
	}
	r.setText(edited.Source)
	r.file = edited.File
	return dropped, r.putBackUsage(options)
}

func (r *Restored) spoiledThinking(t *transcript.Transcript, n int) []int {
	steps := r.oldest.Steps
	isNew := func(block int) bool {
		if len(steps) == len(r.file.Transcripts) {
			return t.Number(t.Blocks[block].Step) > steps[n]
		}
		return r.appendedAt > 0 && t.Blocks[block].Span.Start >= r.appendedAt
	}
	// If no older step is live, the client has compacted the session since, and what came back is not sent.
	first := slices.IndexFunc(t.Live, isNew)
	if t.Editor == nil || first < 0 || !slices.ContainsFunc(t.Live[:first], func(block int) bool { return t.Blocks[block].FromModel() }) {
		return nil
	}
	return strategy.StaleThinking(t, &transcript.Plan{Inserts: []transcript.Insert{{Before: t.Blocks[t.Live[first]].Message}}})
}
