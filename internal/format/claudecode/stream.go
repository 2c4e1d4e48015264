package claudecode

import (
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// Stream is the event log that Claude Code prints with --output-format stream-json. It is read only.
var Stream = reader.Format{
	Name:   "claude-stream-json",
	Vendor: model.Anthropic,
	Rules:  transcript.Rules{Client: true, Program: transcript.ClaudeCode, FlagsExit: true},
	Claims: func(entry jsonspan.Value) reader.Claim {
		kind := entry.Get("type")
		isMessage := (kind.Is("assistant") || kind.Is("user")) && entry.Get("message", "content").Exists()
		switch {
		case entry.Get("session_id").IsString() && (isMessage || kind.Is("system") && entry.Get("subtype").Is("init")):
			return reader.Certain
		case isMessage:
			return reader.Possible
		}
		return reader.NotMine
	},
	Sent: reader.SentMessage,
	NewReader: func(b *transcript.Builder, _ jsonspan.Value) reader.Reader {
		return &streamReader{Threads: reader.NewThreads(b)}
	},
}

type streamReader struct {
	reader.Threads     // by the call that started them
	summed         int // the session's steps before this are in a result's usage
}

func (r *streamReader) Entry(v jsonspan.Value) {
	b, own := r.B, r.Order[0]
	switch kind := v.Get("type"); {
	case kind.Is("system") && v.Get("subtype").Is("init"):
		b.Session = v.Get("session_id").Str()
		b.SetFolder(v.Get("cwd"))
		b.SetModel(v.Get("model").Str())
	case kind.Is("system") && v.Get("subtype").Is("compact_boundary"):
		r.Retire(own, false)
		b.Compactions = append(b.Compactions, len(own.Steps))
	case kind.Is("result"):
		r.shareOutput(own.Steps[r.summed:], v.Get("usage", "output_tokens").Int())
		r.summed = len(own.Steps)
		b.SetWindow(v.Get("modelUsage", b.Model.Name, "contextWindow").Int())
	case kind.Is("assistant"), kind.Is("user"):
		r.turn(v, v.Get("message"), kind.Is("assistant"))
	case kind.Is("tool_call") && v.Get("tool_call").IsObject(): // Cursor's agent prints a stream that otherwise looks like this one
		b.Doubt = cursorStreamDoubt
	default:
		reader.AddUnknownRecord(b, v, v.Get("message", "content"))
	}
}

func (r *streamReader) turn(v, message jsonspan.Value, fromModel bool) {
	b, thread := r.B, r.Named(v.Get("parent_tool_use_id").Str())
	role, kind := transcript.User, transcript.User
	if name := message.Get("model"); fromModel && !name.Is(syntheticModel) {
		step := r.Respond(thread, message.Get("id").Str(), v)
		reader.RecordModel(b, step, name)
		reader.RecordAnthropicUsage(step, message.Get("usage"))
		step.RequestID = requestID(message.Get("id"), step)
		role, kind = transcript.Assistant, transcript.Assistant
	} else if fromModel || v.Get("isSynthetic").Bool() {
		kind = transcript.Injected
	}
	r.Message(thread, role, v)
	provider.AddAnthropicContent(b, kind, message.Get("content"))
}

// shareOutput shares a turn's output among its steps by their length, since each logs only that of its first moments.
func (r *streamReader) shareOutput(steps []int, output int) {
	b, messages := r.B, r.Order[0].Messages
	lengths := make([]int, len(steps))
	for i := len(messages) - 1; i >= 0 && messages[i].Step > r.summed; i-- {
		if m := b.Messages[messages[i].Index]; m.Role == transcript.Assistant {
			for _, block := range b.Blocks[m.First:m.End] {
				lengths[messages[i].Step-r.summed-1] += block.Bytes + 1
			}
		}
	}
	for _, step := range steps {
		output -= b.Steps[step].Usage.Output
	}
	for i, share := range transcript.Divide(max(0, output), lengths) {
		b.Steps[steps[i]].Usage.Output += share
	}
}

func (r *streamReader) Close(*editor.List) transcript.Editor {
	r.Arrange()
	return nil
}

const cursorStreamDoubt = "it is the event stream of Cursor's agent, which winnow does not read: " +
	"its tool events hold what the editor shows, and not what the model was sent"
