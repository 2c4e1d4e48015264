package retention

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"sort"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/transcript"
)

// model is the one that every session is counted for, so that formats can be compared.
const model = "claude-opus-4-8"

// Score adds up over cuts.
type Score struct {
	Cuts          int
	Before, After int // bytes of text
	Needed, Kept  int
	// What two simple policies keep in as many bytes as winnow used.
	KeptByNewest, KeptByEnds int
	// These are counted for the whole context only.
	OverBudget, RequestsLost int
}

// Add adds another score to s.
func (s *Score) Add(other Score) {
	s.Cuts += other.Cuts
	s.Before += other.Before
	s.After += other.After
	s.Needed += other.Needed
	s.Kept += other.Kept
	s.KeptByNewest += other.KeptByNewest
	s.KeptByEnds += other.KeptByEnds
	s.OverBudget += other.OverBudget
	s.RequestsLost += other.RequestsLost
}

// ScoreResults compacts a cut's results to a share of their tokens, leaving the last keep steps whole.
func (c Cut) ScoreResults(share float64, keep int) (Score, error) {
	after, err := c.CompactResults(share, keep)
	if err != nil {
		return Score{}, err
	}
	return c.score(textsOf(c.Before, isResult), after), nil
}

func (c Cut) score(before, after []string) Score {
	room := totalBytes(after)
	return Score{
		Cuts: 1, Before: totalBytes(before), After: room, Needed: len(c.Needed),
		Kept:         len(c.KeptIn(before, after)),
		KeptByNewest: len(c.KeptIn(before, newest(before, room))),
		KeptByEnds:   len(c.KeptIn(before, headsAndTails(before, room))),
	}
}

// CompactResults returns the texts of a cut's results after compaction.
func (c Cut) CompactResults(share float64, keep int) ([]string, error) {
	request, err := json.Marshal(messagesOf(c.Before))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Path, err)
	}
	after, _, err := c.compact(request, compact.Options{Input: compact.Input{Model: model}, Keep: keep, ResultsBudget: compact.Budget{Share: share}})
	return textsOf(after, isResult), err
}

// compact returns what the next request would hold once a history is compacted.
func (c Cut) compact(history []byte, options compact.Options) ([]Entry, compact.Outcome, error) {
	var output bytes.Buffer
	result, err := compact.Compact(bytes.NewReader(history), options)
	if err == nil {
		err = result.Write(&output)
	}
	if err != nil {
		return nil, compact.Outcome{}, fmt.Errorf("compacting a cut of %s: %w", c.Path, err)
	}
	file, err := open(output.Bytes())
	if err != nil {
		return nil, compact.Outcome{}, fmt.Errorf("reading a compacted cut of %s: %w", c.Path, err)
	}
	return liveEntries(file.Transcripts[0]), result.Outcomes[0], nil
}

func liveEntries(t *transcript.Transcript) (entries []Entry) {
	for i := range t.LiveBlocks() {
		if entry, ok := entryOf(t, i); ok {
			entries = append(entries, entry)
		}
	}
	return entries
}

// message and content are as much of Anthropic's format as an Entry needs.
type message struct {
	Role    string    `json:"role"`
	Content []content `json:"content"`
}

type content struct {
	Type    string          `json:"type"`
	Text    string          `json:"text,omitempty"`
	ID      string          `json:"id,omitempty"`
	Name    string          `json:"name,omitempty"`
	Input   json.RawMessage `json:"input,omitempty"`
	CallID  string          `json:"tool_use_id,omitempty"`
	Content string          `json:"content,omitempty"`
	IsError bool            `json:"is_error,omitempty"`
}

func messagesOf(entries []Entry) (messages []message) {
	for _, e := range entries {
		role, block := "user", content{Type: "text", Text: e.Text}
		switch e.Kind {
		case transcript.Assistant:
			role = "assistant"
		case transcript.ToolUse:
			role, block = "assistant", content{Type: "tool_use", ID: e.ID, Name: e.Tool, Input: e.Arguments}
		case transcript.ToolResult:
			block = content{Type: "tool_result", CallID: e.ID, Content: e.Text, IsError: e.Failed}
		}
		if len(messages) == 0 || messages[len(messages)-1].Role != role {
			messages = append(messages, message{Role: role})
		}
		last := &messages[len(messages)-1]
		last.Content = append(last.Content, block)
	}
	return messages
}

// newest returns the last texts that fit in room bytes.
func newest(all []string, room int) []string {
	for i, text := range slices.Backward(all) {
		if room -= len(text); room < 0 {
			return all[i+1:]
		}
	}
	return all
}

// headsAndTails cuts the middle out of the longest texts, until all fit in room bytes.
func headsAndTails(all []string, room int) (ends []string) {
	limit := sort.Search(room, func(limit int) bool {
		total := 0
		for _, text := range all {
			total += min(len(text), limit+1)
		}
		return total > room
	})
	for _, text := range all {
		if len(text) > limit {
			text = text[:limit/2] + "\n" + text[len(text)-limit/2:]
		}
		ends = append(ends, text)
	}
	return ends
}
