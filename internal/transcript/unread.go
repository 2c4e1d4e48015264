package transcript

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/jsonspan"
)

// Unplaced is content of a client's log that no reader took, and whose place in the context is unknown.
type Unplaced struct {
	Span         jsonspan.Span
	Line, Tokens int
}

// Ignore says that a reader knows a value of the current entry, and that no model is sent it.
func (b *Builder) Ignore(values ...jsonspan.Value) {
	for _, v := range values {
		if v.Exists() {
			b.ignored = append(b.ignored, v.Span())
		}
	}
}

// TakeIgnored appends the spans that were ignored since it was last called.
func (b *Builder) TakeIgnored(spans []jsonspan.Span) []jsonspan.Span {
	spans, b.ignored = append(spans, b.ignored...), b.ignored[:0]
	return spans
}

// sizeUndecoded counts the JSON of the blocks in whose large body their shape found nothing, or for a result next to nothing.
func (t *Transcript) sizeUndecoded() {
	const leastBody, lostTimes = 400, 8
	for i := range t.Blocks {
		b := &t.Blocks[i]
		mostlyLost := b.Kind == ToolResult && !b.Fixed && !b.Server && b.Bytes*lostTimes < b.Body.Len()
		if b.Body.Len() < leastBody || b.Kind == Thinking || b.Tokens+b.Bytes > 0 && !mostlyLost {
			continue
		}
		if c := t.Content(i); len(c.Frame)+len(c.Media)+c.Encrypted > 0 {
			continue
		}
		body := t.Source.Value(b.Body)
		if json := body.AppendCompact(nil); !body.IsString() && len(json) >= max(leastBody, b.Bytes*lostTimes) {
			b.Tokens, b.Bytes, b.Undecoded, b.Fixed = t.Tokenizer().Count(view(json)), len(json), true, true
		}
	}
}

const (
	// mostOverhead is the most that a system prompt and tools are taken to weigh where a file leaves them out.
	mostOverhead = 60_000
	// Usage and the count are far apart if one is farTimes the other, and they differ by farTokens.
	farTimes  = 3
	farTokens = 5_000
)

// recordedSize is Size by the provider's figures, however the blocks are counted.
func (s *Step) recordedSize() int { return cmp.Or(s.Context, s.Usage.Prompt()) }

// UsageDoubt says how the latest recorded usage and the count are far apart, if they are and no reason for it is known.
func (t *Transcript) UsageDoubt() string {
	n := t.LastRecorded()
	if n == 0 || t.Rules.Client || t.Rules.Partial || t.Rules.Trimmed || len(t.Compactions) > 0 || t.EditedAfter > 0 || t.Steps[n-1].Stale {
		return ""
	}
	step := &t.Steps[n-1]
	recorded, counted := step.recordedSize(), step.Estimate
	var has [Kinds]bool
	for _, b := range t.LiveBlocks() {
		if b.Server || b.MediaTokens > 0 && b.Bytes == 0 { // the provider reads more than it returns, and a linked file has no size
			return ""
		}
		has[b.Kind] = true
	}
	explained := counted + t.cutBefore(n)
	for _, earlier := range t.Steps[:n-1] {
		explained += earlier.Usage.Output // hidden reasoning may be sent again
	}
	if !has[System] || !has[Tools] {
		first := &t.Steps[slices.IndexFunc(t.Steps, func(s Step) bool { return s.Recorded() })]
		explained += max(0, min(first.recordedSize()-first.Estimate, mostOverhead))
	}
	isFar := func(more, less int) bool { return more > farTimes*less && more-less > farTokens }
	if !isFar(recorded, explained) && recorded-explained < mostOverhead/2+explained/2 && (t.Rules.OptionalResults || !isFar(counted, recorded)) {
		return ""
	}
	return fmt.Sprintf("the usage recorded for step %d (line %d) is %s tokens, but the messages before it count %s, and nothing in the file says why",
		n, step.Line, display.Tokens(recorded), display.Tokens(counted))
}
