package compact

import (
	"context"
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// Question tests a fresh start. A reply is right if it holds Answer, in any case.
type Question struct{ Question, Answer string }

// Reply is a model's answer to a Question about one conversation.
type Reply struct {
	Question
	Source string // the conversation, as in its Start
	Text   string // what the model said
	Right  bool
}

const questionRole = `You continue the conversation in the transcript, and know nothing else about it.
Answer the question in one sentence, with values exactly as they are spelled there. If the transcript does not say, answer "unknown".`

// Ask puts each question to a model that sees the fresh history and nothing else.
func (r *FreshResult) Ask(ctx context.Context, model Summarizer, questions []Question) (replies []Reply, err error) {
	if len(questions) == 0 {
		return nil, nil
	}
	if r.edited == nil {
		return nil, r.input.Writable()
	}
	for i, t := range r.edited.Transcripts {
		history := strings.Join(turnsOf(t), "")
		for _, q := range questions {
			text, err := model.Complete(ctx, questionRole, "<transcript>\n"+history+"</transcript>\n\nQuestion: "+q.Question)
			if err != nil {
				return replies, fmt.Errorf("asking %q: %w", q.Question, err)
			}
			right := texts.Mentions(strings.ToLower(text), strings.ToLower(strings.TrimSpace(q.Answer)))
			replies = append(replies, Reply{q, r.Starts[i].Source, text, right})
		}
	}
	return replies, nil
}

// turnsOf writes a history as text for another model to read, without secrets, thinking or what a client injected.
func turnsOf(t *transcript.Transcript) (turns []string) {
	for _, i := range t.Live {
		b, speaker := &t.Blocks[i], ""
		switch b.Kind {
		case transcript.System, transcript.User, transcript.Assistant, transcript.Summary:
			speaker = b.Kind.String()
		case transcript.ToolUse:
			speaker = "call to " + b.Tool
		case transcript.ToolResult:
			speaker = "result of " + b.Tool
			if b.IsError {
				speaker = "error from " + b.Tool
			}
		default:
			continue
		}
		text := t.Text(i)
		if b.Kind == transcript.User {
			text = agent.OwnWords(text)
		}
		if text != "" && !handoff.IsFiller(text) {
			turns = append(turns, texts.Defuse("["+speaker+"]\n"+secret.Mask(text))+"\n\n")
		}
	}
	return turns
}
