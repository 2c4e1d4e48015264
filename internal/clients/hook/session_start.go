package hook

import (
	"errors"
	"fmt"
	"unicode/utf16"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// Past these limits a client gives the model a preview in place of a hook's context.
const (
	claudeCodeCharacters = 10_000
	// Codex's limit is about 2,500 tokens, which it may count or take for four bytes each.
	codexBytesPerToken = 4
	codexBytes         = 2400 * codexBytesPerToken
)

// afterCompaction returns the reply to a SessionStart event: what the client's summary tends to lose, from the log.
func afterCompaction(event jsonspan.Value) (string, error) {
	// In a subagent the path is of the main session's log, which is another conversation.
	if !event.Get("source").Is("compact") || event.Get("agent_id").Str() != "" {
		return "", nil
	}
	path := event.Get("transcript_path").Str()
	file, log, err := format.OpenLog(format.Options{Name: path, Model: event.Get("model").Str(), Count: transcript.Chars4})
	if err != nil {
		return "", err
	}
	defer log.Close() //nolint:errcheck // it was only read
	if len(file.Transcripts) != 1 {
		return "", errors.New(path + " is not the log of one session")
	}
	t := file.Transcripts[0]
	limit, size := claudeCodeCharacters, func(text string) int { return len(utf16.Encode([]rune(text))) }
	if t.Rules.Program != transcript.ClaudeCode {
		limit, size = codexBytes, func(text string) int { return max(len(text), codexBytesPerToken*t.Model.Tokenizer.Count(text)) }
	}
	text, err := handoff.Reminder(t, limit, size)
	if err != nil || text == "" {
		return "", err
	}
	return fmt.Sprintf(`{"hookSpecificOutput":{"hookEventName":%q,"additionalContext":%s}}`+"\n", sessionStart, jsonspan.Quote(text)), nil
}
