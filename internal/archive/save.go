package archive

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"sort"

	"golang.org/x/sync/errgroup"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// parallelSaves lets the disk put several files in one flush.
	parallelSaves = 16
	// mostAnchors of each kind keep a header short.
	mostAnchors = 32
)

// Save stores the original of each block that the plans rewrite, and the patch
// that turns output back into input. An output with no edits needs neither.
// Of the plans' texts it needs only the outline. An output too long to keep its transcripts gets a patch without changes.
func Save(store Store, input *format.File, output *format.Edited, outline *Outline, plans []transcript.Plan) error {
	if len(output.Splices) == 0 {
		if disk, ok := store.(Disk); ok { // restoring tells an archive that was not needed from a mistyped one
			return disk.create()
		}
		return nil
	}
	i := index{Hunks: reversed(output.Splices), Removed: map[string]int{}}
	if err := i.addBlocks(store, input, output.Splices, outline, plans); err != nil {
		return err
	}
	body := make([]jsonspan.Span, len(output.Splices))
	for n, splice := range output.Splices {
		body[n] = splice.Span
	}
	body = append(body, i.addChanges(input, output)...)
	for _, t := range input.Transcripts {
		i.Format, i.Steps = t.Format, append(i.Steps, t.Number(len(t.OwnSteps())))
	}
	h, err := describe(input.Source, output.Source, outline, i)
	if err != nil {
		return err
	}
	h.Gap = gapOf(input, outline, plans)
	fill := func(w io.Writer) error { return writePatch(w, h, i, input.Source, body) }
	content, err := sum(fill)
	if err != nil {
		return err
	}
	name := h.Output.SHA256[:nameDigits] + "-" + content[:nameDigits] + patchSuffix
	return store.Put(filepath.Join(store.Folder(), patchFolder, name), fill)
}

func reversed(splices []source.Splice) []hunk {
	hunks, shift := make([]hunk, len(splices)), int64(0)
	for i, splice := range splices {
		start, size := splice.Start+shift, splice.End-splice.Start
		hunks[i] = hunk{Start: start, End: start + int64(len(splice.Text)), Size: size}
		shift += int64(len(splice.Text)) - size
	}
	return hunks
}

// addBlocks lists the blocks that the plans edit, and saves their originals.
func (i *index) addBlocks(store Store, input *format.File, splices []source.Splice, outline *Outline, plans []transcript.Plan) error {
	saves, failed := errgroup.WithContext(context.Background())
	saves.SetLimit(parallelSaves)
	saved := map[string]bool{}
	for n, t := range input.Transcripts {
		for block := range plans[n].Removed {
			i.Removed[t.Blocks[block].Kind.String()]++
		}
		for _, insert := range plans[n].Inserts {
			if insert.Original != nil {
				saves.Go(func() error { return Original{Data: insert.Original}.Save(store) })
			}
		}
		for _, block := range slices.Sorted(maps.Keys(outline.textKeys[n])) {
			if failed.Err() != nil {
				break
			}
			var hunks []int
			for _, body := range t.Bodies(block) {
				if hunk, found := hunkAt(splices, body.Body); found {
					hunks = append(hunks, hunk)
				}
			}
			if hasPlace(&t.Blocks[block]) && len(hunks) == len(t.Bodies(block)) { // or else its entry is a change
				name := outline.names[i.Hunks[hunks[0]].Start]
				i.Blocks = append(i.Blocks, patchedBlock{string(name[:]) + outline.textKeys[n][block], hunks})
			}
			if !t.Blocks[block].Marked {
				original := OriginalOf(t, block)
				if name := original.name(); !saved[name] {
					saved[name] = true
					saves.Go(func() error { return original.Save(store) })
				}
			}
		}
	}
	if err := saves.Wait(); err != nil {
		return err
	}
	return input.Source.Err()
}

// hunkAt finds the splice that replaces exactly a span.
func hunkAt(splices []source.Splice, span jsonspan.Span) (n int, found bool) {
	n = sort.Search(len(splices), func(n int) bool { return splices[n].Start > span.Start }) - 1
	for ; n >= 0 && splices[n].Start == span.Start; n-- {
		if splices[n].Span == span {
			return n, true
		}
	}
	return 0, false
}

func describe(input, output *source.Source, outline *Outline, i index) (header, error) {
	h := header{Version: patchVersion, Name: filepath.Base(input.Name), Origin: originOf(input.Name)}
	h.Encoding, h.Compression = input.Encoding, input.Compression
	var blocks, changes, ledgers []string
	for _, block := range i.Blocks {
		blocks = append(blocks, block.Key)
	}
	for _, c := range i.Changes {
		if c.Ledger {
			ledgers = append(ledgers, c.Keys[0])
		} else {
			changes = append(changes, c.Keys[0])
		}
	}
	for _, keys := range [][]string{blocks, changes, ledgers} {
		for n := 0; n < len(keys); n += len(keys)/mostAnchors + 1 {
			h.Anchors = append(h.Anchors, keys[n])
		}
	}
	inputs, err := measure(input, input.Size())
	if err != nil {
		return h, err
	}
	stem := stemSize(outline.messagesEnd, i.Hunks)
	outputs, err := measure(output, stem, output.Size())
	h.Input, h.Output = inputs[input.Size()], outputs[output.Size()]
	if stem > 0 {
		h.Stem = outputs[stem]
	}
	return h, err
}

// gapOf returns the zero gap if nothing was removed, or no call or result stays.
func gapOf(input *format.File, output *Outline, plans []transcript.Plan) gap {
	for n, t := range input.Transcripts {
		for block := 0; block < len(t.Blocks) && len(output.names) > 0; block++ {
			// The first history never held a placeholder or a ledger, and the hash of JSON depends on how it is spelled.
			if b := &t.Blocks[block]; plans[n].Removed[block] && !b.Marked && !output.holds(b.Hash) && !opensAsJSON(t.Text(block)) {
				return gap{Beside: string(output.last[:]), Removed: b.Hash}
			}
		}
	}
	return gap{}
}

// stemSize is 0 where every edit comes after the messages, since the input might then start with the stem too.
func stemSize(messagesEnd int64, hunks []hunk) int64 {
	if hunks[0].Start >= messagesEnd {
		return 0
	}
	return max(messagesEnd, hunks[len(hunks)-1].End)
}

// measure hashes the start of a text up to each size that it reaches, in one pass.
func measure(text *source.Source, sizes ...int64) (map[int64]extent, error) {
	extents := map[int64]extent{}
	for _, size := range sizes {
		if size >= 0 && size <= text.Size() {
			extents[size] = extent{}
		}
	}
	hash, buf, at := sha256.New(), make([]byte, copySize), int64(0)
	for _, size := range slices.Sorted(maps.Keys(extents)) {
		if err := copyText(hash, text, jsonspan.Span{Start: at, End: size}, buf); err != nil {
			return nil, err
		}
		extents[size], at = extent{size, hex.EncodeToString(hash.Sum(nil))}, size
	}
	return extents, nil
}
