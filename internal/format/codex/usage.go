package codex

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// tokenCount reads the usage of the response before it, or winnow's note:
//
//	"winnow":{"version":1,"context":41200}
func (r *rolloutReader) tokenCount(record, event jsonspan.Value) {
	b, info := r.b, event.Get("info")
	if !info.IsObject() {
		return
	}
	r.editor.tokenCount = info.Span()
	if note := event.Get(editor.UsageNote); note.Exists() {
		for _, message := range slices.Backward(r.era().messages) {
			if m := b.Messages[message]; m.Role == transcript.Assistant && m.First < m.End {
				if step := &b.Steps[b.Blocks[m.First].Step-1]; step.Recorded() {
					editor.ReadNote(step, note)
					break
				}
			}
		}
		return
	}
	total := info.Get("total_token_usage", "total_tokens").Int()
	repeated := total == r.billing.total
	r.billing.total = total
	if step := b.LastStep(); !repeated || total == 0 && step != nil && !step.Recorded() {
		r.bill(record, info.Get("last_token_usage"), tokenCountLine)
	}
}

// newTokenCount returns an event with the size that a change leaves, because the client compacts
// a session whose last count is high, whatever it now holds. The running total stays as it was.
func (e *rolloutEditor) newTokenCount(t *transcript.Transcript, c *transcript.Change) string {
	unlogged, _ := t.Unlogged()
	size := max(1, t.Size().Tokens-unlogged-t.Saved(&c.Plan, len(t.Steps)+1)+min(unlogged-t.Shed(&c.Plan), editor.ClientOverhead))
	step := 0
	for _, index := range slices.Backward(t.Live) {
		if b := &t.Blocks[index]; t.Messages[b.Message].Role == transcript.Assistant && !c.Removed[index] && t.Steps[b.Step-1].Recorded() {
			step = b.Step
			break
		}
	}
	info := t.Source.Value(e.tokenCount)
	last := fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":0,"output_tokens":0,"reasoning_output_tokens":0,"total_tokens":%[1]d}`, size)
	info = jsonspan.Of(editor.Spliced(info, editor.SetMember(info, "last_token_usage", last)))
	return fmt.Sprintf(`{"type":"token_count","info":%s,"rate_limits":null,%q:{%s}}`, info.AppendCompact(nil), editor.UsageNote, editor.NoteMembers(t, c, step))
}

// recordedUsage takes out the counts that winnow has added as records of their own.
func recordedUsage(t *transcript.Transcript) (splices []source.Splice) {
	for scanner := t.Source.Scan(); scanner.Next(); {
		if event := scanner.Record().Get("payload"); event.Get("type").Is("token_count") && event.Get(editor.UsageNote).Exists() {
			splices = append(splices, source.Splice{Span: t.Source.WithLineEnd(scanner.Record().Span())})
		}
	}
	return splices
}
