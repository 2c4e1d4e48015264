package claudecode

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

func recordUsage(step *transcript.Step, usage jsonspan.Value) {
	if note := usage.Get(editor.UsageNote); note.Exists() {
		editor.ReadNote(step, note)
		usage = note.Get("recorded")
	}
	reader.RecordAnthropicUsage(step, usage)
}

// requestID identifies a response by its message id, which forks keep. A provider's ids are unique.
// A short one may be a gateway's counter, so it counts only together with the step's time, if there is one.
func requestID(id jsonspan.Value, step *transcript.Step) uint64 {
	const shortestUnique = 16
	switch length := len(id.Bytes()); {
	case length >= shortestUnique:
		return reader.IDOf(id)
	case length == 0 || step.Time.IsZero():
		return 0
	}
	return transcript.HashID(reader.IDOf(id), uint64(step.Time.UnixMilli()))
}

// rewriteUsage puts the new size on the last response that has usage, because
// the client compacts a session whose last usage is high, whatever it now holds.
func (e *logEditor) rewriteUsage(t *transcript.Transcript, c *transcript.Change) (splices []source.Splice) {
	var step int32
	for _, r := range e.tree.records {
		if r.step > step && !c.Gone[int(r.message)] && t.Steps[r.step-1].Live && t.Steps[r.step-1].Recorded() {
			step = r.step
		}
	}
	if step == 0 {
		return nil
	}
	_, forClient := editor.SizeAfter(t, c, int(step))
	members := editor.NoteMembers(t, c, int(step))
	for _, r := range e.tree.records {
		if r.step != step || r.carried || c.Gone[int(r.message)] { // a copy has no usage that the client would go by
			continue
		}
		if usage := t.Source.Value(e.Entries[r.entry]).Get("message", "usage"); usage.IsObject() {
			note := fmt.Sprintf(`{%s,"recorded":%s}`, members, usage.Get(editor.UsageNote, "recorded").Or(usage).AppendCompact(nil))
			splices = append(append(splices, editor.SetMember(usage, editor.UsageNote, note)), resizeUsage(usage, forClient)...)
		}
	}
	return splices
}

func resizeUsage(usage jsonspan.Value, size int) []source.Splice {
	splices := []source.Splice{editor.SetMember(usage, "input_tokens", strconv.Itoa(size))}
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

// recordedUsage undoes rewriteUsage.
func recordedUsage(t *transcript.Transcript) (splices []source.Splice) {
	if !slices.ContainsFunc(t.Steps, func(step transcript.Step) bool { return step.Rewritten > 0 }) {
		return nil
	}
	for _, message := range t.Messages {
		if message.Role != transcript.Assistant {
			continue
		}
		usage := t.Source.Value(message.Span).Get("message", "usage")
		if recorded := usage.Get(editor.UsageNote, "recorded"); recorded.IsObject() {
			splices = append(splices, source.Splice{Span: usage.Span(), Text: string(recorded.Raw())})
		}
	}
	return splices
}
