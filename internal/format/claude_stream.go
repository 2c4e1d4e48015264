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
		return &streamReader{b: b, threads: map[string]*streamThread{"": {}}, order: []string{""}}
	},
}

// streamThread is the session's own conversation, or a subagent's.
type streamThread struct {
	steps    []int  // indexes into Steps, in file order
	response string // the id of the last
	messages []streamMessage
	retired  int // messages before this were compacted away
}

// streamMessage was sent after step of its thread's steps, and up to until of them where it is retired.
type streamMessage struct{ index, step, until int }

type streamReader struct {
	b       *transcript.Builder
	threads map[string]*streamThread // by the call that started them
	order   []string
	summed  int // the session's steps before this are in a result's usage
}

func (r *streamReader) entry(v jsonspan.Value) {
	b, own := r.b, r.threads[""]
	switch kind := v.Get("type"); {
	case kind.Is("system") && v.Get("subtype").Is("init"):
		b.Session, b.Folder = v.Get("session_id").Str(), v.Get("cwd").Str()
		b.Project = b.Folder
		b.SetModel(v.Get("model").Str())
	case kind.Is("system") && v.Get("subtype").Is("compact_boundary"):
		for ; own.retired < len(own.messages); own.retired++ {
			own.messages[own.retired].until = len(own.steps)
		}
		b.Compactions = append(b.Compactions, len(own.steps))
	case kind.Is("result"):
		r.shareOutput(own.steps[r.summed:], v.Get("usage", "output_tokens").Int())
		r.summed = len(own.steps)
		b.SetWindow(v.Get("modelUsage", b.Model.Name, "contextWindow").Int())
	case kind.Is("assistant"), kind.Is("user"):
		r.message(v, v.Get("message"), kind.Is("assistant"))
	}
}

func (r *streamReader) message(v, message jsonspan.Value, fromModel bool) {
	b, parent := r.b, v.Get("parent_tool_use_id").Str()
	thread := r.threads[parent]
	if thread == nil {
		thread = &streamThread{}
		r.threads[parent], r.order = thread, append(r.order, parent)
	}
	role, kind := transcript.User, transcript.User
	if name := message.Get("model"); fromModel && !name.Is(syntheticModel) {
		if id := message.Get("id").Str(); id == "" || id != thread.response {
			thread.steps, thread.response = append(thread.steps, len(b.Steps)), id
			b.OpenStep(b.LineOf(v))
		}
		b.ResumeStep()
		step := &b.Steps[thread.steps[len(thread.steps)-1]]
		if step.Model, step.Subagent = b.Intern(name), parent != ""; !step.Subagent {
			b.SetModel(step.Model)
		}
		recordAnthropicUsage(step, message.Get("usage"))
		step.RequestID = claudeRequestID(message.Get("id"), step)
		role, kind = transcript.Assistant, transcript.Assistant
	} else if fromModel || v.Get("isSynthetic").Bool() {
		kind = transcript.Injected
	}
	thread.messages = append(thread.messages, streamMessage{index: b.Message(role, v), step: len(thread.steps)})
	addAnthropicContent(b, kind, message.Get("content"))
}

// shareOutput shares a turn's output among its steps by their length, since each logs only that of its first moments.
func (r *streamReader) shareOutput(steps []int, output int) {
	b, messages := r.b, r.threads[""].messages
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

// close numbers the steps thread by thread, the session's own first.
func (r *streamReader) close(*list) transcript.Editor {
	b := r.b
	var steps []transcript.Step
	var live []int
	for _, name := range r.order {
		thread, before := r.threads[name], len(steps)
		for _, step := range thread.steps {
			steps = append(steps, b.Steps[step])
		}
		for i, m := range thread.messages {
			if i >= thread.retired {
				m.until = len(thread.steps)
				if name == "" {
					live = append(live, m.index)
				}
			}
			b.Place(m.index, before+m.step, before+m.until)
		}
	}
	b.Steps = steps
	b.Arrange(live)
	return nil
}
