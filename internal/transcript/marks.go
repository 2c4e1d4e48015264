package transcript

import (
	"math"
	"strings"

	"github.com/winnow/winnow/internal/placeholder"
)

// readMarks notes whether a block's text is winnow's own: a result's placeholder, or a ledger.
func (b *Block) readMarks(text string) {
	switch b.Kind {
	case ToolResult:
		var mark placeholder.Mark
		mark, _, b.Marked = placeholder.Parse(text)
		b.original = int32(min(mark.Tokens, math.MaxInt32))
		b.IsError = b.IsError || mark.Failed || opensWithError(text)
	case User, Injected, Summary:
		if fold, _, isLedger := placeholder.ParseFold(text); isLedger {
			b.Kind, b.Origin, b.Marked, b.original = Summary, "", true, int32(min(fold.Tokens, math.MaxInt32))
		}
	}
}

// IsLedger reports whether a block stands for steps that winnow folded.
func (b *Block) IsLedger() bool { return b.Kind == Summary && b.Marked }

// OriginalTokens is the size of what a placeholder or ledger stands for, and otherwise the block's own.
func (b *Block) OriginalTokens() int {
	if b.Marked {
		return int(b.original)
	}
	return b.Tokens
}

// opensWithError recognises a failure in the formats, and from the agents, that do not flag one.
func opensWithError(text string) bool {
	for _, opening := range []string{
		"Error:", "ERROR:", "Error executing", "Traceback (most recent call last)", `{"error":"`, `{"error": "`,
		`{"error":{`, `{"error": {`,
	} {
		if strings.HasPrefix(text, opening) {
			return !strings.HasPrefix(text[len(opening):], `"`)
		}
	}
	return false
}
