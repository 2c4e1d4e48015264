package format

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// usageNote is the member, in usage that winnow rewrote, that keeps the recorded figures:
	//
	//	"winnow":{"version":1,"context":41200,"recorded":{…}}
	usageNote = "winnow"
	// clientOverhead is the most that a client is taken to add to a resumed
	// history. What usage shows beyond that is history that the log has lost.
	clientOverhead = 60_000
)

// usageNoteJSON keeps recorded usage, beside the size that its request has after winnow's edits.
func usageNoteJSON(context int, recorded jsonspan.Value) string {
	return fmt.Sprintf(`{"version":1,"context":%d,"recorded":%s}`, context, recorded.AppendCompact(nil))
}

// sizeAfter returns the size of a step's request once a change is made: as
// winnow counts it, and as the client should be told.
func sizeAfter(t *transcript.Transcript, c *transcript.Change, step int) (context, forClient int) {
	logged := t.Steps[step-1].Estimate - t.Saved(&c.Plan, step)
	unlogged := t.UnloggedBeside(logged, step)
	return max(1, logged+unlogged), max(1, logged+min(unlogged, clientOverhead))
}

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
