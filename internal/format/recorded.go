package format

import (
	"slices"

	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// RecordedUsage returns the splices that put the provider's usage back wherever winnow rewrote it.
func RecordedUsage(t *transcript.Transcript) (splices []source.Splice) {
	if t.Format == codex.name { // whose count winnow adds as a record of its own
		for scanner := t.Source.Scan(); scanner.Next(); {
			if event := scanner.Record().Get("payload"); event.Get("type").Is("token_count") && event.Get(usageNote).Exists() {
				splices = append(splices, source.Splice{Span: t.Source.WithLineEnd(scanner.Record().Span())})
			}
		}
		return splices
	}
	if !slices.ContainsFunc(t.Steps, func(step transcript.Step) bool { return step.Rewritten > 0 }) {
		return nil
	}
	for _, message := range t.Messages {
		if message.Role != transcript.Assistant {
			continue
		}
		usage := t.Source.Value(message.Span).Get("message", "usage")
		if recorded := usage.Get(usageNote, "recorded"); recorded.IsObject() {
			splices = append(splices, source.Splice{Span: usage.Span(), Text: string(recorded.Raw())})
		}
	}
	return splices
}
