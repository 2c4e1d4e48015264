package archive

import (
	"cmp"
	"fmt"
	"sort"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// entry is an item of a history's list, or a line of a log.
type entry struct {
	t      *transcript.Transcript
	list   *editor.List
	index  int // in the list
	blocks []int
	// name tells it from the file's other entries. It does not depend on spacing, the order
	// of keys, cache breakpoints or fields that a framework adds.
	name   string
	ledger uint64 // the hash of the one that it holds, or 0
}

// entriesOf returns the entries of each of a file's transcripts.
func entriesOf(file *format.File) [][]entry {
	all, seen := make([][]entry, len(file.Transcripts)), map[string]int{}
	for n, t := range file.Transcripts {
		list := editor.EntriesOf(t)
		if list == nil {
			continue
		}
		entries, opening := make([]entry, len(list.Entries)), openingOf(t)
		for block := range t.Blocks {
			if i := list.IndexOf(t.Messages[t.Blocks[block].Message].Span); i != transcript.None {
				entries[i].blocks = append(entries[i].blocks, block)
				if t.Blocks[block].IsLedger() {
					entries[i].ledger = t.Blocks[block].Hash
				}
			}
		}
		for i := range entries {
			e := &entries[i]
			e.t, e.list, e.index = t, list, i
			// A ledger is known by its own text, whatever history it stands in, and a bridge by its ledger.
			within := e.ledger
			if len(e.blocks) == 1 && t.Blocks[e.blocks[0]].IsBridge() {
				within = cmp.Or(entries[max(0, i-1)].ledger, entries[min(i+1, len(entries)-1)].ledger)
			}
			summary := e.summary(cmp.Or(within, opening))
			seen[summary]++
			e.name = digest(fmt.Append(nil, summary, seen[summary]))
		}
		all[n] = entries
	}
	return all
}

// summary describes an entry without reading it again. Within stands for the history that it belongs to.
func (e *entry) summary(within uint64) string {
	text := fmt.Appendf(nil, "%x", within)
	for _, block := range e.blocks {
		b := &e.t.Blocks[block]
		text = fmt.Appendf(text, " %s %q %q", b.Kind, b.ID, b.Tool)
		if b.Kind <= transcript.Assistant && b.MediaTokens == 0 { // the hashes of the rest depend on how their JSON is spelled
			text = fmt.Appendf(text, "%x", b.Hash)
		}
	}
	return digest(text)
}

// key is the entry's name together with what its calls and results hold. A log's line counts whole, for its links to others.
func (e *entry) key() string {
	if e.t.Rules.SavedByClient() && e.list.Array.Len() == 0 || len(e.blocks) == 0 {
		return e.name + textKey(string(e.t.Source.Bytes(e.list.Entries[e.index])))
	}
	var keys []byte
	for _, block := range e.blocks {
		if hasPlace(&e.t.Blocks[block]) {
			keys = append(keys, textKey(e.t.Text(block))...)
		}
	}
	return e.name + digest(keys)
}

// changeFinder works out which entries some splices have added, removed or altered.
type changeFinder struct {
	*index
	splices []source.Splice
	ofBlock map[int]bool    // the splices that only give a call or result new content
	offsets []int64         // by splice, where the patch's body has what it replaced; and last, the size of all that
	extras  []jsonspan.Span // of the input: the entries that no splice holds whole
}

// addChanges lists the changes between two files. It returns what the patch must hold of the input beside the hunks.
func (i *index) addChanges(input *format.File, output *format.Edited) (extras []jsonspan.Span) {
	f := changeFinder{index: i, splices: output.Splices, ofBlock: map[int]bool{}, offsets: []int64{0}}
	for n, h := range i.Hunks {
		f.offsets = append(f.offsets, f.offsets[n]+h.Size)
	}
	for _, block := range i.Blocks {
		for _, n := range block.Hunks {
			f.ofBlock[n] = true
		}
	}
	if len(f.ofBlock) == len(f.splices) {
		return nil
	}
	for n, entries := range entriesOf(output.File) {
		if before := editor.EntriesOf(input.Transcripts[n]); before != nil && len(entries) > 0 {
			f.compare(before.Entries, entries)
		}
	}
	return f.extras
}

// compare pairs each entry of the input whose first byte stays with the entry of the output that starts at that byte.
// What lies between two pairs is one change, and so is a pair with a splice inside.
func (f *changeFinder) compare(input []jsonspan.Span, output []entry) {
	spans, next := output[0].list.Entries, 0 // next is the first of the output that is not accounted for
	var removed []jsonspan.Span
	for _, span := range input {
		n := f.spliceFrom(span.Start)
		if n < len(f.splices) && f.splices[n].Start <= span.Start {
			removed = append(removed, span)
			continue
		}
		start := span.Start
		if n > 0 {
			start += f.Hunks[n-1].End - f.splices[n-1].End
		}
		same := sort.Search(len(spans), func(i int) bool { return spans[i].Start >= start })
		if same == len(spans) || spans[same].Start != start {
			removed = append(removed, span)
			continue
		}
		f.add(removed, output, next, same)
		for ; n < len(f.splices) && f.splices[n].Start < span.End; n++ {
			if !f.ofBlock[n] {
				f.add([]jsonspan.Span{span}, output, same, same+1)
				break
			}
		}
		removed, next = nil, same+1
	}
	f.add(removed, output, next, len(output))
}

// spliceFrom returns the first splice that does not lie wholly before an offset of the input.
func (f *changeFinder) spliceFrom(offset int64) int {
	return sort.Search(len(f.splices), func(n int) bool { return f.splices[n].End > offset })
}

// add notes that output[first:end] stands in the place of some entries of the input.
func (f *changeFinder) add(input []jsonspan.Span, output []entry, first, end int) {
	if len(input) == 0 && first == end {
		return
	}
	var c change
	if first == end { // nothing marks the place, so its neighbours do
		c.Lead, c.Trail = min(1, first), min(1, len(output)-end)
	}
	for _, e := range output[first-c.Lead : end+c.Trail] {
		c.Keys = append(c.Keys, e.key())
		c.Ledger = c.Ledger || e.ledger != 0 && first < end
	}
	for _, span := range input {
		at := f.offsets[len(f.splices)] + f.Extra
		if n := f.spliceFrom(span.Start); n < len(f.splices) && f.splices[n].Start <= span.Start && span.End <= f.splices[n].End {
			at = f.offsets[n] + span.Start - f.splices[n].Start
		} else {
			f.extras, f.Extra = append(f.extras, span), f.Extra+int64(span.Len())
		}
		c.Input = append(c.Input, [2]int64{at, int64(span.Len())})
	}
	f.Changes = append(f.Changes, c)
}
