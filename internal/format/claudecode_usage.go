package format

import (
	"strconv"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

func recordClaudeUsage(step *transcript.Step, usage jsonspan.Value) {
	if note := usage.Get(usageNote); note.Exists() {
		step.Rewritten, usage = note.Get("context").Int(), note.Get("recorded")
	}
	recordAnthropicUsage(step, usage)
}

// claudeRequestID identifies a response by its message id, which forks keep. A provider's ids are unique.
// A short one may be a gateway's counter, so it counts only together with the step's time, if there is one.
func claudeRequestID(id jsonspan.Value, step *transcript.Step) uint64 {
	const shortestUnique = 16
	switch length := len(id.Bytes()); {
	case length >= shortestUnique:
		return idOf(id)
	case length == 0 || step.Time.IsZero():
		return 0
	}
	return transcript.HashID(idOf(id), uint64(step.Time.UnixMilli()))
}

// rewriteUsage puts the new size on the last response that has usage, because
// the client compacts a session whose last usage is high, whatever it now holds.
func (e *claudeEditor) rewriteUsage(t *transcript.Transcript, c *transcript.Change) (splices []source.Splice) {
	var step int32
	for _, r := range e.tree.records {
		if r.step > step && !c.Gone[int(r.message)] && t.Steps[r.step-1].Live && t.Steps[r.step-1].Recorded() {
			step = r.step
		}
	}
	if step == 0 {
		return nil
	}
	context, forClient := sizeAfter(t, c, int(step))
	for _, r := range e.tree.records {
		if r.step != step || c.Gone[int(r.message)] {
			continue
		}
		if usage := t.Source.Value(e.entries[r.entry]).Get("message", "usage"); usage.IsObject() {
			note := usageNoteJSON(context, usage.Get(usageNote, "recorded").Or(usage))
			splices = append(append(splices, setMember(usage, usageNote, note)), resizeUsage(usage, forClient)...)
		}
	}
	return splices
}

func resizeUsage(usage jsonspan.Value, size int) []source.Splice {
	splices := []source.Splice{setMember(usage, "input_tokens", strconv.Itoa(size))}
	cached := []jsonspan.Value{usage.Get("cache_read_input_tokens"), usage.Get("cache_creation_input_tokens")}
	for _, tokens := range usage.Get("cache_creation").Members() {
		cached = append(cached, tokens)
	}
	for _, tokens := range cached {
		if tokens.Int() != 0 {
			splices = append(splices, source.Splice{Span: tokens.Span(), Text: "0"})
		}
	}
	for iteration := range usage.Get("iterations").Items() {
		if iteration.Len() > 0 && iteration.IsObject() {
			splices = append(splices, resizeUsage(iteration, size)...)
		}
	}
	return splices
}
