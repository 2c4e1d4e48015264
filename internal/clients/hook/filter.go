// Package hook shortens a tool's output before it enters a history, and gives back what a client's compaction lost.
package hook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/tokens"
	"github.com/winnow/winnow/internal/transcript"
)

// Filter says how outputs are shortened.
type Filter struct {
	Clean     bool
	Rules     []fields.Rule
	MaxTokens int           // 0 for no cap
	Model     string        // whose tokens are counted; "" for the event's, or else the latest Claude
	Archive   archive.Store // optional

	// Unmatched is set when a tool's list of fields to keep matched nothing in its output.
	Unmatched bool

	tokenizer tokens.Tokenizer
}

// Run shortens the plain output of a tool or, where none is named, replies to an event.
func (f *Filter) Run(tool string, input []byte) (output string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // a panic's exit status is 2, which the client would show to the model
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	if tool != "" {
		return f.Text(tool, string(input))
	}
	return f.Event(input)
}

// Unchanged is what to print in place of Run's output so that the tool's stays as it was.
func Unchanged(tool string, input []byte) string {
	if tool == "" && IsEvent(input) {
		return ""
	}
	return string(input) // a wrapper that forgot to name its tool must not lose the output either
}

// Text shortens the whole of a tool's output. What is not text stays as it is.
func (f *Filter) Text(tool, output string) (string, error) {
	if !utf8.ValidString(output) {
		return output, nil
	}
	only := &stream{before: []string{output}}
	err := f.shorten(tool, jsonspan.Value{}, []*stream{only})
	return only.after[0], err
}

// stream is one text of an output, such as a command's standard error. It may come in several parts.
type stream struct {
	before []string
	after  []string // one for each of before, or a single one once it is capped
	tokens int
}

func (s *stream) changed() bool { return !slices.Equal(s.before, s.after) }

func (s *stream) original() archive.Original {
	return archive.Original{Data: []byte(strings.Join(s.before, "\n"))}
}

// shorten sets each stream's after, and archives those that it changes.
func (f *Filter) shorten(tool string, arguments jsonspan.Value, streams []*stream) error {
	rule, _ := fields.For(f.Rules, tool)
	f.Unmatched = len(rule.Keep) > 0 && len(streams) > 0
	for _, s := range streams {
		for _, part := range s.before {
			if f.Clean {
				part = strategy.CleanResult(tool, arguments, part)
			}
			part, matched := fields.Apply(part, rule)
			s.after, f.Unmatched = append(s.after, part), f.Unmatched && !matched
		}
	}
	if f.MaxTokens > 0 {
		f.tokenizer = model.Lookup(f.Model, model.Anthropic, nil).Tokenizer
		if err := f.capTogether(tool, streams); err != nil {
			return err
		}
	}
	for _, s := range streams {
		if f.Archive != nil && s.changed() {
			if err := s.original().Save(f.Archive); err != nil {
				return err
			}
		}
	}
	return nil
}

// capTogether shares the limit evenly, and gives the larger streams what the smaller ones leave.
func (f *Filter) capTogether(tool string, streams []*stream) error {
	for _, s := range streams {
		s.tokens = f.tokenizer.Count(strings.Join(s.after, "\n"))
	}
	room := f.MaxTokens
	for i, s := range slices.SortedStableFunc(slices.Values(streams), func(a, b *stream) int { return cmp.Compare(a.tokens, b.tokens) }) {
		if share := max(1, room/(len(streams)-i)); s.tokens > share {
			if err := f.cap(tool, s, share); err != nil {
				return err
			}
		}
		room -= s.tokens
	}
	return nil
}

func (f *Filter) cap(tool string, s *stream, limit int) error {
	options := strategy.Options{Keep: 1, MaxResultTokens: limit, Skip: []string{strategy.Clean}}
	if f.Archive != nil {
		options.OriginalPath = func(*transcript.Transcript, int) string { return s.original().Path(f.Archive) }
	}
	draft, err := strategy.Plan(transcript.OfResults(tool+archive.ByHook, []string{strings.Join(s.after, "\n")}, f.tokenizer), options)
	if name, size := draft.Change(0); name != "" {
		s.after, s.tokens = []string{draft.Text(0)}, size
	}
	return err
}
