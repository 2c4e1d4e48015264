package format

import (
	"errors"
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

// Writable returns why the file's histories cannot be edited, or nil.
func (f *File) Writable() error {
	const reading = "analyze, check and show work on it"
	if f.isRequestLog {
		return errors.New("a log of requests is read only: each holds the conversation again; " + reading + ", and its last request, saved alone, can be rewritten")
	}
	for _, t := range f.Transcripts {
		if t.Editor == nil {
			return fmt.Errorf("%s is read only: it is a record of a session, not a history to send again; %s", t.Format, reading)
		}
	}
	return f.Understood()
}

// refusingEditor stands in for the editor of a history that cannot be edited safely.
type refusingEditor struct{ cause error }

func (e refusingEditor) Edit(*transcript.Transcript, *transcript.Change) ([]source.Splice, error) {
	return nil, e.cause
}

// scatteredEditor edits messages that a path picks one by one, and that so form no list.
type scatteredEditor struct{}

func (scatteredEditor) Edit(_ *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	if len(c.Gone)+len(c.Inserts) > 0 || c.System != nil || c.Fresh != "" {
		return nil, errors.New("the path picks single messages, so none can be added or removed; give the path of their list, or save them as one")
	}
	return c.Splices, nil
}

// Apply carries out one plan for each transcript. It fails if the output would
// have a fault that the input lacks, or would not hold what the plans leave.
func (f *File) Apply(plans []transcript.Plan) (*Edited, error) {
	splices, want, err := f.prepare(plans)
	if err != nil {
		return nil, err
	}
	return f.check(splices, want)
}

// expected is what the output is held against. It is worked out first, so that check needs none of the input's blocks.
type expected struct {
	emptied                   bool
	losesCalls                bool  // and with them, perhaps, all that told a format
	callsAndResults, unlogged []int // by transcript
}

func (f *File) prepare(plans []transcript.Plan) (splices []source.Splice, want expected, err error) {
	for i, t := range f.Transcripts {
		more, err := t.Splices(withUnread(t, plans[i]))
		if err != nil {
			return nil, want, err
		}
		unlogged, _ := t.Unlogged()
		splices, want.unlogged = append(splices, more...), append(want.unlogged, unlogged-t.Shed(&plans[i]))
		want.losesCalls = want.losesCalls || len(plans[i].Removed) > 0 && t.LosesFormat(&plans[i])
		want.callsAndResults = append(want.callsAndResults, liveCallsAndResults(t, plans[i].Removed))
	}
	want.emptied = f.emptiedBy(plans)
	return splices, want, source.Sort(splices)
}

// check reads the output that the splices give.
func (f *File) check(splices []source.Splice, want expected) (*Edited, error) {
	if err := f.Source.Err(); err != nil || len(splices) == 0 {
		return &Edited{File: f}, err
	}
	after, err := f.readAgain(f.Source.Spliced(splices))
	if errors.Is(err, ErrNoTranscript) && want.emptied {
		return &Edited{&File{Source: f.Source.Spliced(splices)}, splices}, nil
	}
	if err == nil {
		err = f.verify(after, want)
	}
	if err == nil {
		notes := staleUsageNotes(want.unlogged, after)
		if want.losesCalls {
			notes = append(notes, f.formatNotes(after)...)
		}
		if len(notes) > 0 {
			splices = withLaterSplices(splices, notes)
			after, err = f.readAgain(f.Source.Spliced(splices))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the output would be invalid, so nothing was written: %w", err)
	}
	return &Edited{after, splices}, nil
}

// formatNotes returns, for the output of an edit, what names the format of each history that would be taken for another.
func (f *File) formatNotes(after *File) (notes []source.Splice) {
	options := f.options
	options.Count = transcript.Chars4
	detected, err := Read(after.Source, options)
	for i, t := range after.Transcripts {
		if err != nil || i >= len(detected.Transcripts) || detected.Transcripts[i].Format != t.Format {
			notes = append(notes, t.NameFormat()...)
		}
	}
	return notes
}

// emptiedBy reports whether the plans are fresh starts that leave no turn. Such an output has no transcripts.
func (f *File) emptiedBy(plans []transcript.Plan) bool {
	for n, t := range f.Transcripts {
		for i, block := range t.LiveBlocks() {
			if !plans[n].Removed[i] && t.Messages[block.Message].Role != transcript.System {
				return false
			}
		}
		if plans[n].Fresh == "" || len(plans[n].Inserts) > 0 {
			return false
		}
	}
	return true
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

func (f *File) verify(after *File, expected expected) error {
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
		if want, got := expected.callsAndResults[i], liveCallsAndResults(after.Transcripts[i], nil); got != want {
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
