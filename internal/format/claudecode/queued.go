package claudecode

import (
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// promoteQueued makes an ordinary prompt of each message that the user typed in mid-turn, if a change takes away the step before or
// after it. The log holds such a message as an attachment, and the client gathers those and sends them with the next response's
// request, as something that has just come in. Among ledgers it would arrive after all that the user said later.
func (e *logEditor) promoteQueued(t *transcript.Transcript, c *transcript.Change) (splices []source.Splice) {
	if len(c.Gone) == 0 {
		return nil
	}
	stranded, stepGone := map[int]bool{}, false // by message
	var prompts []int                           // since the last step
	for i, block := range t.LiveBlocks() {
		switch {
		case block.Kind == transcript.User && !c.Removed[i]:
			stranded[block.Message], prompts = stepGone, append(prompts, block.Message)
		case block.FromModel() && block.Kind != transcript.Thinking, block.IsLedger():
			stepGone = c.Removed[i] || block.IsLedger()
			for _, message := range prompts {
				stranded[message] = stranded[message] || stepGone
			}
			prompts = prompts[:0]
		}
	}
	for _, r := range e.tree.records {
		if r.turn || !stranded[int(r.message)] {
			continue
		}
		record := t.Source.Value(e.Entries[r.entry])
		attachment, prompt := record.Get("attachment").MemberSpan(), record.Get("attachment", "prompt").Span()
		splices = append(splices, editor.SetMember(record, "type", `"user"`), // the prompt itself may have edits of its own
			source.Splice{Span: jsonspan.Span{Start: attachment.Start, End: prompt.Start}, Text: `"message":{"role":"user","content":`},
			source.Splice{Span: jsonspan.Span{Start: prompt.End, End: attachment.End}, Text: "}"})
	}
	return splices
}
