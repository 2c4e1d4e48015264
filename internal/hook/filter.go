// Package hook shortens a tool's output before it enters a history, and gives back what a client's compaction lost.
package hook

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/tokens"
)

// Filter says how outputs are shortened.
type Filter struct {
	Rules     []fields.Rule
	MaxTokens int           // 0 for no cap
	Model     string        // whose tokens are counted; "" for the event's, or else the latest Claude
	Archive   archive.Store // optional

	// Unmatched is set when a tool's list of fields to keep matched nothing in its output.
	Unmatched bool

	tokenizer tokens.Tokenizer
}

// Text shortens the whole of a tool's output. What is not text stays as it is.
func (f *Filter) Text(tool, output string) (string, error) {
	if !utf8.ValidString(output) {
		return output, nil
	}
	only := &stream{before: []string{output}}
	err := f.shorten(tool, []*stream{only})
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
func (f *Filter) shorten(tool string, streams []*stream) error {
	rule, _ := fields.For(f.Rules, tool)
	f.Unmatched = len(rule.Keep) > 0
	for _, s := range streams {
		for _, part := range s.before {
			trimmed, matched := fields.Apply(part, rule)
			s.after = append(s.after, trimmed)
			f.Unmatched = f.Unmatched && !matched
		}
	}
	if f.MaxTokens > 0 {
		f.tokenizer = model.Lookup(f.Model, model.Anthropic, nil).Tokenizer
		f.capTogether(tool, streams)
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
func (f *Filter) capTogether(tool string, streams []*stream) {
	for _, s := range streams {
		s.tokens = f.tokenizer.Count(strings.Join(s.after, "\n"))
	}
	room := f.MaxTokens
	for i, s := range slices.SortedStableFunc(slices.Values(streams), func(a, b *stream) int { return cmp.Compare(a.tokens, b.tokens) }) {
		if share := max(1, room/(len(streams)-i)); s.tokens > share {
			f.cap(tool, s, share)
		}
		room -= s.tokens
	}
}

func (f *Filter) cap(tool string, s *stream, limit int) {
	m := placeholder.Mark{Tool: tool + archive.ByHook, Tokens: s.tokens}
	if f.Archive != nil {
		m.Original = s.original().Path(f.Archive)
	}
	capped := digest.Cap(strings.Join(s.after, "\n"), m, limit, f.tokenizer)
	if size := f.tokenizer.Count(capped); size < s.tokens {
		s.after, s.tokens = []string{capped}, size
	}
}
