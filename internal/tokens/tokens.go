// Package tokens counts the tokens in a text, offline.
package tokens

import (
	_ "embed"
	"sync"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/tokens/estimate"
	"github.com/winnow/winnow/internal/tokens/o200k"
)

// The program in internal/dev/fittokens writes these.
var (
	//go:embed claude-new.weights
	claudeNewWeights []byte
	//go:embed claude-old.weights
	claudeOldWeights []byte

	claudeNew, claudeOld = estimator(claudeNewWeights), estimator(claudeOldWeights)
)

func estimator(weights []byte) func() *estimate.Model {
	return sync.OnceValue(func() *estimate.Model {
		m, err := estimate.Decode(weights)
		if err != nil {
			panic(err) // embedded at build time
		}
		return m
	})
}

// Tokenizer is a way to count tokens. The zero value is none, and counts nothing.
type Tokenizer uint8

const (
	// ClaudeNew estimates the tokenizer of Claude Opus 4.7 and everything later.
	ClaudeNew Tokenizer = iota + 1
	// ClaudeOld estimates the tokenizer of Claude 3 to 4.6.
	ClaudeOld
	// O200k is OpenAI's o200k_base, exactly.
	O200k
	// Chars4 is characters divided by four, rounded up.
	Chars4
)

func (t Tokenizer) String() string {
	switch t {
	case ClaudeNew:
		return "claude-new"
	case ClaudeOld:
		return "claude-old"
	case O200k:
		return "o200k"
	case Chars4:
		return "chars4"
	}
	return "none"
}

// Count returns the tokens in text, without any message framing.
// It is safe for concurrent use and keeps no reference to text.
func (t Tokenizer) Count(text string) int {
	if text == "" {
		return 0
	}
	switch t {
	case ClaudeNew:
		return claudeNew().Count(text)
	case ClaudeOld:
		return claudeOld().Count(text)
	case O200k:
		return o200k.Count(text)
	case Chars4:
		return (utf8.RuneCountInString(text) + 3) / 4
	}
	return 0
}
