package plugin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/strategy"
	"github.com/winnow/winnow/internal/transcript"
)

// mostRiding is how many tokens that should be folded may ride on a message of the user's, before that is written anew to shed them.
// It is better kept whole, since the client then still knows who wrote it.
const mostRiding = 1000

// claudeMessage is a message as Claude Code's plugins see it.
type claudeMessage struct {
	Role     string `json:"role"`
	Text     string `json:"text"`
	ToolUses []struct {
		ID    string          `json:"tool_use_id"`
		Tool  string          `json:"tool"`
		Input json.RawMessage `json:"input"`
	} `json:"toolUses,omitempty"`
	ToolResults []struct {
		ID   string `json:"tool_use_id"`
		Text string `json:"text"`
	} `json:"toolResults,omitempty"`

	logged int // its message in the log, or None
}

// claudePart is one message of the conversation after a fold: that at an index of the event's, whole, or else a new one.
type claudePart struct {
	Keep int            `json:"keep"`
	New  *claudeMessage `json:"new,omitempty"`
}

type claudeCompaction struct {
	Messages     []claudePart `json:"messages"`
	TokensBefore int          `json:"tokensBefore"`
	TokensAfter  int          `json:"tokensAfter"`
}

// compactClaudeCode plans on the session's log, which holds more than a plugin is shown, and carries the plan out on the event's messages.
func compactClaudeCode(event jsonspan.Value) (reply, error) {
	switch {
	case event.Get("agentId").Str() != "":
		return reply{}, nil
	case event.Get("trigger").Is("precompute"): // a summary made ahead of time would cost a request and never be used
		return reply{Skip: "winnow folds when it is needed"}, nil
	case strings.TrimSpace(event.Get("instructions").Str()) != "":
		return reply{}, errInstructions
	}
	var messages []claudeMessage
	if err := json.Unmarshal(event.Get("messages").Raw(), &messages); err != nil {
		return reply{}, fmt.Errorf("the event's messages: %w", err)
	}
	file, log, err := format.OpenLog(format.Options{Name: event.Get("transcript_path").Str(), Format: agent.ClaudeCodeFormat})
	if err != nil {
		return reply{}, err
	}
	defer log.Close() //nolint:errcheck // it was only read
	if err := file.Understood(); err != nil {
		return reply{}, err
	}
	t := file.Transcripts[0]
	unseen, err := matchLog(t, messages)
	if err != nil {
		return reply{}, err
	}
	f, err := planFold(t, occasion{
		recallTool: "mcp__winnow__recall", manual: !event.Get("trigger").Is("auto"),
		tokens: strategy.SizesOf(t).Context + unseen, window: event.Get("window").Int(), unseen: unseen,
	})
	if err != nil || f.Empty() {
		return f.skipped(), err
	}
	parts := f.carryOut(t, messages)
	return reply{Note: f.note(), ClaudeCode: &claudeCompaction{parts, f.before, f.after}}, cmp.Or(f.check(), t.Source.Err())
}

// matchLog finds each message among the live ones of the log, and returns the size of those that are not there.
// Those are the newest, where the log is behind. It goes by content, since a handle may name a copy.
func matchLog(t *transcript.Transcript, messages []claudeMessage) (unseen int, err error) {
	logged, last := map[string][]int{}, transcript.None
	for _, block := range t.LiveBlocks() {
		if block.Message != last {
			key := loggedKey(t, block.Message)
			logged[key], last = append(logged[key], block.Message), block.Message
		}
	}
	missedCall := false
	for i := range messages {
		m := &messages[i]
		if same := logged[m.key()]; len(same) > 0 {
			if m.logged, logged[m.key()] = same[0], same[1:]; missedCall && m.usesTools() {
				return 0, errors.New("the log does not match the conversation")
			}
			continue
		}
		text, _ := json.Marshal(m) // it came from JSON
		m.logged, missedCall, unseen = transcript.None, missedCall || m.usesTools(), unseen+t.Count(string(text))
	}
	return unseen, nil
}

func (m *claudeMessage) usesTools() bool { return len(m.ToolUses)+len(m.ToolResults) > 0 }

func (m *claudeMessage) key() string {
	switch {
	case len(m.ToolUses) > 0:
		return "call " + m.ToolUses[0].ID
	case len(m.ToolResults) > 0:
		return "result " + m.ToolResults[0].ID
	}
	return m.Role + " " + withoutSpaces(m.Text)
}

// loggedKey is key for a message of the log.
func loggedKey(t *transcript.Transcript, message int) string {
	m, role, text := t.Messages[message], "user", ""
	if m.Role == transcript.Assistant {
		role = "assistant"
	}
	for i := m.First; i < m.End; i++ {
		switch block := &t.Blocks[i]; {
		case block.Kind == transcript.ToolUse && !block.Server:
			return "call " + block.ID
		case block.Kind == transcript.ToolResult && !block.Server:
			return "result " + block.ID
		case block.Kind != transcript.Thinking && !block.Server:
			text += t.Text(i)
		}
	}
	return role + " " + withoutSpaces(text)
}

// withoutSpaces leaves it open how the texts of a message's blocks are joined.
func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// carryOut returns the conversation after the fold, and corrects its size.
//
// Plugins are not shown all that is sent. The rest, such as an attachment or what the user typed during a turn, rides on the message
// before it: it stays if that stays whole, and otherwise goes. The client then adds its own lists and instructions again.
func (f *fold) carryOut(t *transcript.Transcript, messages []claudeMessage) (after []claudePart) {
	parts, riders, carrier := map[int]*claudePart{}, map[int][]int{}, transcript.None
	for i, m := range messages {
		if m.logged != transcript.None {
			parts[m.logged] = &claudePart{Keep: i}
		}
	}
	for i, block := range t.LiveBlocks() {
		if parts[block.Message] != nil {
			carrier = block.Message
		} else {
			riders[carrier] = append(riders[carrier], i)
		}
	}
	stays, riding := map[int]bool{}, map[int]bool{}
	for message, part := range parts {
		if part.New, stays[message] = f.edited(t, messages[part.Keep], riders[message]); !stays[message] || part.New != nil {
			continue
		}
		for _, i := range riders[message] {
			if riding[i] = true; f.Removed[i] {
				f.after += t.Blocks[i].Weight()
			}
		}
	}

	written, inserts := map[int][]claudePart{}, transcript.InsertsByMessage(f.Inserts)
	var waiting []claudePart
	write := func(text string) {
		if strings.TrimSpace(text) != "" {
			waiting = append(waiting, claudePart{transcript.None, &claudeMessage{Role: "user", Text: text}})
		}
	}
	for i, block := range t.LiveBlocks() {
		for _, insert := range inserts[block.Message] {
			write(insert.Text)
		}
		delete(inserts, block.Message)
		needed := block.Kind == transcript.User || block.Kind == transcript.Summary || agent.RoleOf(block.Origin) == agent.Skill
		switch shown := parts[block.Message] != nil; {
		case shown && block.Kind != transcript.ToolResult: // nothing may stand between a call and its result
			written[block.Message], waiting = append(written[block.Message], waiting...), nil
		case !shown && needed && !riding[i] && !f.Removed[i]:
			write(f.text(t, i))
		}
	}
	for i, m := range messages {
		if m.logged == transcript.None {
			after = append(after, claudePart{Keep: i})
		} else if after = append(after, written[m.logged]...); stays[m.logged] {
			after = append(after, *parts[m.logged])
		}
	}
	return append(after, waiting...)
}

// edited reports whether a message stays, and returns it if it also changes. The client then builds it of its text and its calls.
func (f fold) edited(t *transcript.Transcript, m claudeMessage, riders []int) (_ *claudeMessage, stays bool) {
	var texts []string
	changed, onlyText := false, !m.usesTools()
	for i := t.Messages[m.logged].First; i < t.Messages[m.logged].End; i++ {
		block := &t.Blocks[i]
		_, rewritten := f.Rewrites[i]
		stays, onlyText = stays || !f.Removed[i], onlyText && block.MediaTokens == 0 && !block.FromModel()
		changed = changed || rewritten && onlyText || f.Removed[i] && block.FromModel()
		if f.Removed[i] && block.Kind == transcript.ToolResult {
			m.ToolResults = nil
		} else if !f.Removed[i] && (block.Kind == transcript.Assistant || !block.FromModel()) {
			texts = append(texts, f.text(t, i))
		}
	}
	folded := 0
	for _, i := range riders {
		if f.Removed[i] {
			folded, changed = folded+t.Blocks[i].Weight(), changed || onlyText && t.Blocks[i].IsLedger() // its steps would be told twice
		}
	}
	if m.Text = strings.Join(texts, "\n"); changed || onlyText && folded > mostRiding {
		return &m, stays
	}
	return nil, stays
}
