package format

import (
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// claudeStream is the event log that Claude Code prints with --output-format stream-json. It is read only.
var claudeStream = format{
	name:   "claude-stream-json",
	vendor: model.Anthropic,
	rules:  transcript.Rules{Client: true},
	claims: func(entry jsonspan.Value) claim {
		kind := entry.Get("type")
		isMessage := (kind.Is("assistant") || kind.Is("user")) && entry.Get("message", "content").Exists()
		switch {
		case entry.Get("session_id").IsString() && (isMessage || kind.Is("system") && entry.Get("subtype").Is("init")):
			return certain
		case isMessage:
			return possible
		}
		return notMine
	},
	sent: sentMessage,
	newReader: func(b *transcript.Builder, _ jsonspan.Value) reader {
		return &streamReader{threads: newThreads(b)}
	},
}

type streamReader struct {
	threads     // by the call that started them
	summed  int // the session's steps before this are in a result's usage
}

func (r *streamReader) entry(v jsonspan.Value) {
	b, own := r.b, r.order[0]
	switch kind := v.Get("type"); {
	case kind.Is("system") && v.Get("subtype").Is("init"):
		b.Session, b.Folder = v.Get("session_id").Str(), v.Get("cwd").Str()
		b.Project = b.Folder
		b.SetModel(v.Get("model").Str())
	case kind.Is("system") && v.Get("subtype").Is("compact_boundary"):
		r.retire(own, false)
		b.Compactions = append(b.Compactions, len(own.steps))
	case kind.Is("result"):
		r.shareOutput(own.steps[r.summed:], v.Get("usage", "output_tokens").Int())
		r.summed = len(own.steps)
		b.SetWindow(v.Get("modelUsage", b.Model.Name, "contextWindow").Int())
	case kind.Is("assistant"), kind.Is("user"):
		r.turn(v, v.Get("message"), kind.Is("assistant"))
	case isCursorEvent(v):
		b.Doubt = cursorStreamDoubt
	}
}

func (r *streamReader) turn(v, message jsonspan.Value, fromModel bool) {
	b, thread := r.b, r.named(v.Get("parent_tool_use_id").Str())
	role, kind := transcript.User, transcript.User
	if name := message.Get("model"); fromModel && !name.Is(syntheticModel) {
		step := r.respond(thread, message.Get("id").Str(), v)
		if step.Model = b.Intern(name); !step.Subagent {
			b.SetModel(step.Model)
		}
		recordAnthropicUsage(step, message.Get("usage"))
		step.RequestID = claudeRequestID(message.Get("id"), step)
		role, kind = transcript.Assistant, transcript.Assistant
	} else if fromModel || v.Get("isSynthetic").Bool() {
		kind = transcript.Injected
	}
	r.message(thread, role, v)
	addAnthropicContent(b, kind, message.Get("content"))
}

// shareOutput shares a turn's output among its steps by their length, since each logs only that of its first moments.
func (r *streamReader) shareOutput(steps []int, output int) {
	b, messages := r.b, r.order[0].messages
	lengths, total := make([]int, len(steps)), 0
	for i := len(messages) - 1; i >= 0 && messages[i].step > r.summed; i-- {
		if m := b.Messages[messages[i].index]; m.Role == transcript.Assistant {
			for _, block := range b.Blocks[m.First:m.End] {
				lengths[messages[i].step-r.summed-1] += block.Bytes + 1
				total += block.Bytes + 1
			}
		}
	}
	for _, step := range steps {
		output -= b.Steps[step].Usage.Output
	}
	for i := 0; i < len(steps) && output > 0 && total > 0; i++ {
		share := int(float64(output) * float64(lengths[i]) / float64(total))
		b.Steps[steps[i]].Usage.Output += share
		output -= share
		total -= lengths[i]
	}
}

func (r *streamReader) close(*list) transcript.Editor {
	r.arrange()
	return nil
}
