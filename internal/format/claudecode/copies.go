package claudecode

import (
	"bytes"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// A log can hold a message several times: the client repeats records, and after a plugin's compaction it writes copies of those that
// the plugin kept. They are all one message, which is counted once and edited everywhere.

// contentOf returns the part of a record that its copies have too.
func contentOf(record jsonspan.Value) jsonspan.Value {
	return record.Get("message", "content").Or(record.Get("attachment"))
}

// repeats reports whether a record is a copy of an earlier one, and if so has it edited with that.
func (r *logReader) repeats(record *treeRecord, v jsonspan.Value) bool {
	index, named := r.tree.find(record.id), v.Get("copyOf")
	if record.carried = named.IsString(); record.carried {
		index = r.tree.find(reader.IDOf(named))
	} else if index == transcript.None && r.carrying {
		index = r.findOriginal(record, v)
		record.carried = index != transcript.None
	}
	if !r.sameContent(index, v) {
		return false
	}
	earlier := &r.tree.records[index]
	message := r.b.Messages[earlier.message]
	shift := contentOf(v).Span().Start - contentOf(r.b.Source.Value(message.Span)).Span().Start
	for i := message.First; i < message.End; i++ {
		if block := &r.b.Blocks[i]; !block.Fixed {
			r.b.AddCopy(i, r.b.Source.Value(shifted(block.Body, shift)), block.Shape)
		}
	}
	r.b.Ignore(contentOf(v))
	r.addWireInputs(v, message.First, message.End)
	record.message, record.step, record.turn = earlier.message, earlier.step, earlier.turn
	record.carried = record.carried || earlier.carried
	return true
}

func (r *logReader) sameContent(record int32, v jsonspan.Value) bool {
	if record == transcript.None || r.tree.records[record].message == transcript.None || !contentOf(v).Exists() {
		return false
	}
	original := r.b.Source.Value(r.b.Messages[r.tree.records[record].message].Span)
	return bytes.Equal(contentOf(original).Raw(), contentOf(v).Raw())
}

// findOriginal returns the record before the last compaction that v is a copy of, or None. It is for a copy that does not
// name its original, and goes by the response's id, the call that it answers, or else its time.
func (r *logReader) findOriginal(record *treeRecord, v jsonspan.Value) int32 {
	const farthest = 20_000 // records back; a plugin is shown only the newest messages
	step, call := r.responses[reader.IDOf(v.Get("message", "id"))], contentOf(v).First().Get("tool_use_id")
	isResponse := v.Get("type").Is("assistant")
	if !contentOf(v).Exists() || isResponse && step == 0 {
		return transcript.None
	}
	for i := r.tree.boundaryBefore(int32(len(r.tree.records))); i >= int32(max(0, len(r.tree.records)-farthest)); i-- {
		earlier := &r.tree.records[i]
		alike := earlier.millis == record.millis && record.millis != 0
		switch {
		case earlier.message == transcript.None:
			continue
		case isResponse:
			alike = int(earlier.step) == step
		case call.IsString():
			m := r.b.Messages[earlier.message]
			alike = m.First < m.End && call.Is(r.b.Blocks[m.First].ID)
		}
		if alike && r.sameContent(i, v) {
			return i
		}
	}
	return transcript.None
}

func shifted(span jsonspan.Span, by int64) jsonspan.Span {
	return jsonspan.Span{Start: span.Start + by, End: span.End + by}
}

// removeFromCopies takes out of the copies of a message that stays the blocks that a change takes out of it.
func (e *logEditor) removeFromCopies(t *transcript.Transcript, c *transcript.Change) (splices []source.Splice) {
	for _, r := range e.tree.records {
		if r.message == transcript.None || c.Gone[int(r.message)] || t.Messages[r.message].Span == e.Entries[r.entry] {
			continue
		}
		message, content := t.Messages[r.message], contentOf(t.Source.Value(e.Entries[r.entry]))
		shift := content.Span().Start - contentOf(t.Source.Value(message.Span)).Span().Start
		var removed []jsonspan.Span
		for i := message.First; i < message.End; i++ {
			if c.Removed[i] {
				removed = append(removed, shifted(t.Blocks[i].Span, shift))
			}
		}
		splices = append(splices, transcript.RemoveWithin(content, removed...)...)
	}
	return splices
}
