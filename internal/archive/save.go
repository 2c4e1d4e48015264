package archive

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// parallelSaves lets the disk put several files in one flush.
	parallelSaves = 16
	mostAnchors   = 32
)

// Save stores the original of each block that the plans rewrite, and the patch
// that turns output back into input. An output with no edits needs neither.
func Save(store Store, input *format.File, output *format.Edited, plans []transcript.Plan) error {
	if len(output.Splices) == 0 {
		if disk, ok := store.(Disk); ok { // restoring tells an archive that was not needed from a mistyped one
			return disk.create()
		}
		return nil
	}
	i := index{Hunks: reversed(output.Splices), Removed: map[string]int{}}
	if err := i.addBlocks(store, input, output, plans); err != nil {
		return err
	}
	h, err := describe(input.Source, output.File, i)
	if err != nil {
		return err
	}
	h.Gap = gapOf(input, output.File, plans)
	fill := func(w io.Writer) error { return writePatch(w, h, i, input.Source, output.Splices) }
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
func (i *index) addBlocks(store Store, input *format.File, output *format.Edited, plans []transcript.Plan) error {
	hunkAt := make(map[jsonspan.Span]int, len(output.Splices))
	for n, splice := range output.Splices {
		hunkAt[splice.Span] = n
	}
	saves, failed := errgroup.WithContext(context.Background())
	saves.SetLimit(parallelSaves)
	seen, saved := places{}, map[string]bool{}
	for n, t := range input.Transcripts {
		for block := range plans[n].Removed {
			i.Removed[t.Blocks[block].Kind.String()]++
		}
		for _, insert := range plans[n].Inserts {
			if insert.Original != nil {
				saves.Go(func() error { return Original{Data: insert.Original}.Save(store) })
			}
		}
		for block, at := range seen.of(t, openingOf(output.Transcripts[n]), plans[n].Removed) {
			rewrite, rewritten := plans[n].Rewrites[block]
			if !rewritten || failed.Err() != nil {
				continue
			}
			patched := patchedBlock{Key: at.key(rewrite.Text)}
			for _, body := range t.Bodies(block) {
				if hunk, found := hunkAt[body.Body]; found {
					patched.Hunks = append(patched.Hunks, hunk)
				}
			}
			i.Blocks = append(i.Blocks, patched)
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

func describe(input *source.Source, output *format.File, i index) (header, error) {
	h := header{Version: patchVersion, Name: filepath.Base(input.Name), Origin: originOf(input.Name)}
	h.Encoding, h.Compression = input.Encoding, input.Compression
	for n := 0; n < len(i.Blocks); n += len(i.Blocks)/mostAnchors + 1 {
		h.Anchors = append(h.Anchors, i.Blocks[n].Key)
	}
	inputs, err := measure(input, input.Size())
	if err != nil {
		return h, err
	}
	stem := stemSize(output, i.Hunks)
	outputs, err := measure(output.Source, stem, output.Source.Size())
	h.Input, h.Output = inputs[input.Size()], outputs[output.Source.Size()]
	if stem > 0 {
		h.Stem = outputs[stem]
	}
	return h, err
}

// gapOf returns the zero gap if nothing was removed, or no call or result stays.
func gapOf(input, output *format.File, plans []transcript.Plan) (g gap) {
	if !slices.ContainsFunc(plans, func(plan transcript.Plan) bool { return len(plan.Removed) > 0 }) {
		return g
	}
	places, present := placesOf(output), hashesIn(output)
	for n, t := range input.Transcripts {
		for _, block := range slices.Sorted(maps.Keys(plans[n].Removed)) {
			if hash := t.Blocks[block].Hash; !present[hash] && len(places) > 0 {
				return gap{Beside: places[len(places)-1].at.name(), Removed: hash}
			}
		}
	}
	return g
}

// stemSize is 0 where every edit comes after the messages, since the input might then start with the stem too.
func stemSize(output *format.File, hunks []hunk) (size int64) {
	for _, t := range output.Transcripts {
		for _, message := range t.Messages {
			size = max(size, message.Span.End)
		}
	}
	if hunks[0].Start >= size {
		return 0
	}
	return max(size, hunks[len(hunks)-1].End)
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
