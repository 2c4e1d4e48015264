package compact

import (
	"context"
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/texts"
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
		history := strings.Join(turnsOf(t, t.Live, t.Text), "")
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
