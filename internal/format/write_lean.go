package format

import (
	"github.com/winnow/winnow/internal/collector"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// manyBlocks is the length from which the memory of a second copy of a history matters more than the time to read it again.
const manyBlocks = 150_000

// ApplyLean is Apply for a caller that needs the output's transcripts only during inspect. A very long
// history is then never in memory twice: the input's is dropped while the output is read, and read again afterwards.
// Its plan then loses its new texts too, which the splices hold.
func (f *File) ApplyLean(plans []transcript.Plan, inspect func(output *File)) (*Edited, error) {
	return f.applyLean(plans, inspect, manyBlocks)
}

func (f *File) applyLean(plans []transcript.Plan, inspect func(output *File), manyBlocks int) (*Edited, error) {
	splices, want, err := f.prepare(plans)
	if err != nil {
		return nil, err
	}
	t := f.Transcripts[0]
	blocks := len(t.Blocks)
	setAside := len(f.Transcripts) == 1 && blocks >= manyBlocks && len(splices) > 0 && t.CountMethod() != transcript.API
	if setAside {
		t.Messages, t.Blocks, t.Live, t.Steps, t.Editor = nil, nil, nil, nil, nil
		for block := range plans[0].Rewrites {
			plans[0].Rewrites[block] = transcript.Rewrite{}
		}
		collector.ReturnMemory()
	}
	edited, err := f.check(splices, want)
	if err == nil {
		inspect(edited.File)
	}
	if err != nil || !setAside {
		return edited, err
	}
	edited.Transcripts = nil
	collector.ReturnMemory()
	again, err := Read(f.Source, f.options)
	if err != nil {
		return nil, err
	}
	same := again.Transcripts[0]
	if len(same.Blocks) != blocks {
		return nil, source.ErrChanged
	}
	t.Messages, t.Blocks, t.Live, t.Steps, t.Editor = same.Messages, same.Blocks, same.Live, same.Steps, same.Editor
	return edited, nil
}
