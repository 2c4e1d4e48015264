package compact

import "github.com/winnow/winnow/internal/format"

// ErrNoTranscript means that an input is something other than a history, as opposed to a broken one.
var ErrNoTranscript = format.ErrNoTranscript

// Input says how to read and count a history. It converts to and from
// analyze.Input, where its fields are described; the zero value detects everything.
type Input struct {
	Name, Format, Path, Model, Count string

	Counter interface {
		CountTokens(model, text string) (int, error)
	}
	Models []Model
}

// Model is the same type as analyze.Model.
type Model = struct {
	Name                                 string
	Window                               int
	Input, Output, CacheRead, CacheWrite float64
}
