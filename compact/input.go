package compact

import "github.com/winnow/winnow/internal/format"

// ErrNoTranscript means that an input is something other than a history, as opposed to a broken one.
var ErrNoTranscript = format.ErrNoTranscript

// Input says how to read and count a history. The zero value detects the format and
// estimates tokens, offline, for the model that the history names. It converts to and from analyze.Input.
type Input struct {
	Name   string // what to call it in results
	Format string // such as "anthropic" or "claude-code"
	Path   string // a gjson path to the messages, where they are nested
	Model  string // count for this model instead
	Count  string // "estimate", "chars4", or "api" with a Counter

	Conversation string // the only one to take, of several: what follows the # in its name

	Counter Counter
	Models  []Model
}

// Counter asks a provider for a text's tokens. It must be safe for concurrent use.
type Counter = interface {
	CountTokens(model, text string) (int, error)
}

// Model overrides the window and the prices, in US dollars a million tokens, of
// the models that Name or its glob matches. A zero field changes nothing.
type Model = struct {
	Name                                 string
	Window                               int
	Input, Output, CacheRead, CacheWrite float64
}
