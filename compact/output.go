package compact

import (
	"io"

	"github.com/winnow/winnow/internal/format"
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
