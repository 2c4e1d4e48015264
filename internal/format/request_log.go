package format

import (
	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/transcript"
)

// requestLog finds, among a file's histories, the requests that a later one goes
// on from. Such a log holds one conversation many times over, and only the last counts.
type requestLog struct {
	open  map[uint64]*loggedRequest // by fingerprint
	found bool
}

// loggedRequest is a request that none has gone on from yet.
type loggedRequest struct {
	histories []int // by position in the file; several where it was sent again
	// responses holds what was recorded of the answers to it and those before, by step from 0.
	responses map[int]transcript.Step
}

// add takes the history at index, which b has read but not finished, and returns those that it goes on from.
func (l *requestLog) add(index int, b *transcript.Builder, h history) (superseded []int) {
	isRequest := h.model != "" || h.response.Exists() || h.key == "contents" || h.parent.Get("inferenceConfig").Exists()
	if n := len(b.Messages); !isRequest || n == 0 || b.Messages[n-1].Role == transcript.Assistant {
		return nil
	}
	fingerprint, earlier, continues := l.fingerprint(b.Blocks, h.conversation)
	request := l.open[fingerprint]
	if request == nil {
		request = &loggedRequest{responses: map[int]transcript.Step{}}
		l.open[fingerprint] = request
	}
	if continues {
		l.found, superseded, request.responses = true, l.open[earlier].histories, l.open[earlier].responses
		delete(l.open, earlier)
	}
	request.histories = append(request.histories, index)
	answer := transcript.Step{Line: b.Messages[len(b.Messages)-1].Line, Model: h.model}
	reader.RecordUsage(&answer, h.response.GetAny("usage", "usageMetadata"))
	reader.RecordOpenAITier(&answer, h.response)
	request.responses[len(b.Steps)] = answer
	if len(request.responses) == 1 {
		return superseded
	}
	b.Steps = append(b.Steps, answer)
	for i := range b.Steps {
		if recorded := request.responses[i]; recorded.Recorded() {
			step := &b.Steps[i]
			step.Usage, step.Extra, step.Context, step.Model = recorded.Usage, recorded.Extra, recorded.Context, recorded.Model
		}
	}
	return superseded
}

// fingerprint sums up what clients never change between requests, and finds the longest open request that it starts with.
func (l *requestLog) fingerprint(blocks []transcript.Block, conversation string) (whole, earlier uint64, continues bool) {
	const prime = 1099511628211
	whole = xxhash.Sum64String(conversation)
	for i := range blocks {
		block, part := &blocks[i], blocks[i].Hash
		switch block.Kind {
		case transcript.ToolUse, transcript.ToolResult:
			if block.ID != "" {
				part = xxhash.Sum64String(block.ID)
			}
		case transcript.User, transcript.Assistant:
		default:
			continue
		}
		if l.open[whole] != nil && block.FromModel() {
			earlier, continues = whole, true
		}
		whole = (whole^part)*prime + 1
	}
	return whole, earlier, continues
}

// repeats returns, in a log, the histories that a later one is the same request as.
func (l *requestLog) repeats() (histories []int) {
	for _, request := range l.open {
		if l.found {
			histories = append(histories, request.histories[:len(request.histories)-1]...)
		}
	}
	return histories
}
