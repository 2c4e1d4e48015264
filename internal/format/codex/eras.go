package codex

import (
	"slices"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// era is the history from one compaction to the next. Earlier ones are
// kept to the end of the file, because a rollback can undo a compaction.
type era struct {
	messages []int
	retold   int // how many of them the compaction wrote
	since    int // the steps before it
	// keepsPrompts says that the user's earlier messages stay, as they do where a compaction gives only a summary.
	keepsPrompts bool
}

func (r *rolloutReader) era() *era { return &r.eras[len(r.eras)-1] }

func (r *rolloutReader) holds(message int, kinds ...transcript.Kind) bool {
	m := r.b.Messages[message]
	return slices.ContainsFunc(r.b.Blocks[m.First:m.End], func(b transcript.Block) bool { return slices.Contains(kinds, b.Kind) })
}

func (r *rolloutReader) compacted(record, payload jsonspan.Value) {
	b, history := r.b, payload.Get("replacement_history")
	b.Compacted()
	b.EndStep()
	r.eras = append(r.eras, era{since: len(b.Steps), keepsPrompts: !history.IsArray()})
	if summary := payload.Get("message"); !history.IsArray() {
		r.era().messages = []int{b.Message(transcript.User, record)}
		b.Add(transcript.Block{Kind: transcript.Summary, Shape: reader.StringShape{}}, summary, summary)
	}
	r.items.Retold = true
	for item := range history.Items() {
		r.item(item, item)
	}
	r.items.Retold, r.era().retold = false, len(r.era().messages)
}

// rollBack drops the last turns, each with the context that the client put before the user's message.
func (r *rolloutReader) rollBack(turns int) {
	r.b.EndStep()
	for opened := false; ; { // opened: the last message dropped was the start of a turn
		era := r.era()
		last := len(era.messages) - 1
		if last < 0 && turns > 0 && len(r.eras) > 1 {
			r.eras = r.eras[:len(r.eras)-1]
			continue
		}
		if last < 0 {
			return
		}
		message, own := era.messages[last], last >= era.retold
		isPrompt := own && r.holds(message, transcript.User)
		if turns <= 0 && (!opened || !own || isPrompt || !r.holds(message, transcript.System, transcript.Injected)) {
			return
		}
		r.b.Retire(message, message+1)
		if isPrompt {
			turns, opened = turns-1, true
		}
		era.messages = era.messages[:last]
	}
}

// retireEras takes out of the context what the compactions that stand have replaced.
func (r *rolloutReader) retireEras() {
	promptsUntil := transcript.None
	for i := len(r.eras) - 1; i > 0; i-- {
		if !r.eras[i].keepsPrompts {
			promptsUntil = r.eras[i].since
		}
		for _, message := range r.eras[i-1].messages {
			if !r.holds(message, transcript.User) {
				r.b.RetireAfter(message, r.eras[i].since)
			} else if promptsUntil != transcript.None {
				r.b.RetireAfter(message, promptsUntil)
			}
		}
	}
}
