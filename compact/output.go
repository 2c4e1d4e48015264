package compact

import (
	"io"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// Output is a rewritten history that has been read again and found valid. A
// large file is not held in memory, so keep the input open until it is written.
type Output struct {
	Warnings []string // about what did not stop the work, such as a line that could not be read

	input  *format.File
	edited *format.Edited // nil for a read-only input
}

// Changed reports whether the output differs from the input.
func (o *Output) Changed() bool { return o.edited != nil && len(o.edited.Splices) > 0 }

// Write writes the history in the format and encoding that it came in, uncompressed.
func (o *Output) Write(w io.Writer) error {
	if o.edited == nil {
		return o.input.Writable()
	}
	return o.edited.Source.Write(w)
}

// openWritable reads an input that is to be rewritten.
func openWritable(r io.Reader, input Input) (*format.File, error) {
	file, err := format.Open(r, format.Options(input))
	if err != nil {
		return nil, err
	}
	if err := file.Understood(); err != nil {
		return nil, err
	}
	return file, file.Writable()
}

// applyPlans applies one plan for each transcript.
func applyPlans(file *format.File, plans []transcript.Plan) (Output, error) {
	edited, err := file.Apply(plans)
	return Output{Warnings: file.Warnings(), input: file, edited: edited}, err
}

// carryOutAndMeasure also returns the size of each of the output's transcripts. They themselves are kept only if they are needed.
func carryOutAndMeasure(file *format.File, plans []transcript.Plan, needed bool) (out Output, sizes []strategy.Sizes, err error) {
	measure := func(output *format.File) {
		for _, t := range output.Transcripts {
			sizes = append(sizes, strategy.SizesOf(t))
		}
	}
	if !needed {
		edited, err := file.ApplyLean(plans, measure)
		return Output{Warnings: file.Warnings(), input: file, edited: edited}, sizes, err
	}
	if out, err = applyPlans(file, plans); err == nil {
		measure(out.edited.File)
	}
	return out, sizes, err
}
