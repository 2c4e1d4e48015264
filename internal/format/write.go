package format

import (
	"fmt"

	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// Edited is a file with plans carried out, read again and found sound.
type Edited struct {
	*File
	// Splices turn the input into the output. They are sorted, and nil if nothing changed.
	Splices []source.Splice
}

// Apply carries out one plan for each transcript. It fails if the output would
// have a fault that the input lacks, or would not hold what the plans leave.
func (f *File) Apply(plans []transcript.Plan) (*Edited, error) {
	var splices []source.Splice
	for i, t := range f.Transcripts {
		more, err := t.Splices(plans[i])
		if err != nil {
			return nil, err
		}
		splices = append(splices, more...)
	}
	if err := source.Sort(splices); err != nil {
		return nil, err
	}
	if err := f.Source.Err(); err != nil || len(splices) == 0 {
		return &Edited{File: f}, err
	}
	after, err := f.readAgain(f.Source.Spliced(splices))
	if err == nil {
		err = f.verify(after, plans)
	}
	if err != nil {
		return nil, fmt.Errorf("the output would be invalid, so nothing was written: %w", err)
	}
	return &Edited{after, splices}, nil
}

// readAgain reads edited text as this file was read. Edits can remove all that told its format.
func (f *File) readAgain(edited *source.Source) (*File, error) {
	options := f.options
	options.Format = f.Transcripts[0].Format
	for _, t := range f.Transcripts {
		if t.Format != options.Format {
			options.Format = f.options.Format
			break
		}
	}
	if len(f.Transcripts) == 1 {
		options.Model = f.Transcripts[0].Model.Name
	}
	return Read(edited, options)
}

func (f *File) verify(after *File, plans []transcript.Plan) error {
	if len(after.Transcripts) != len(f.Transcripts) {
		return fmt.Errorf("it holds %d conversations in place of %d", len(after.Transcripts), len(f.Transcripts))
	}
	if len(after.Broken) > len(f.Broken) {
		return after.Broken[0]
	}
	for i, t := range f.Transcripts {
		if fault, found := after.Transcripts[i].NewFault(t); found {
			return fault
		}
		if want, got := liveCallsAndResults(t, plans[i].Removed), liveCallsAndResults(after.Transcripts[i], nil); got != want {
			return fmt.Errorf("%d calls and results are live in place of %d", got, want)
		}
	}
	return nil
}

func liveCallsAndResults(t *transcript.Transcript, removed map[int]bool) (n int) {
	for i, block := range t.LiveBlocks() {
		if (block.Kind == transcript.ToolUse || block.Kind == transcript.ToolResult) && !removed[i] {
			n++
		}
	}
	return n
}
