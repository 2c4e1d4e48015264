package plugin

import (
	"errors"
	"strings"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// piCompaction is a summary, which pi sends in place of all before the first kept entry.
type piCompaction struct {
	Summary          string `json:"summary"`
	FirstKeptEntryID string `json:"firstKeptEntryId"`
	TokensBefore     int    `json:"tokensBefore"`
	Details          struct {
		Version int `json:"winnow"`
	} `json:"details"`
}

// compactPi folds the whole session anew each time, so that no ledger is written from an earlier one.
func compactPi(event jsonspan.Value) (reply, error) {
	if strings.TrimSpace(event.Get("instructions").Str()) != "" {
		return reply{}, errInstructions
	}
	file, err := format.Open(strings.NewReader(unfolded(event)), format.Options{Name: "the session", Format: "pi"})
	if err == nil {
		err = file.Understood()
	}
	if err != nil {
		return reply{}, err
	}
	t := file.Transcripts[0]
	o := occasion{recallTool: "recall", manual: event.Get("reason").Is("manual"), tokens: event.Get("tokens").Int(), window: event.Get("window").Int()}
	f, err := planFold(t, o)
	if err != nil || o.manual && (len(f.Inserts) == 0 || f.after >= f.before) {
		return f.skipped(), err
	}
	if len(f.Inserts) == 0 || f.Inserts[len(f.Inserts)-1].Before == transcript.None {
		return reply{}, errors.New("there are no steps to fold")
	}
	firstKept := f.Inserts[len(f.Inserts)-1].Before
	c := &piCompaction{Summary: f.summary(t, firstKept), FirstKeptEntryID: t.Source.Value(t.Messages[firstKept].Span).Get("id").Str(), TokensBefore: f.before}
	c.Details.Version = 1
	return reply{Note: f.note(), Pi: c}, t.Source.Err()
}

// unfolded returns the log of the event's entries as if winnow had never compacted it. It leaves out
// the recorded usage, which is that of the compacted context, and ends on the branch that pi is on.
func unfolded(event jsonspan.Value) string {
	var log strings.Builder
	for item := range event.Get("entries").Items() {
		entry, _ := jsonspan.Parse(item.Raw(), 0) // it is part of valid JSON
		var splices []source.Splice
		if usage := entry.Get("message", "usage"); usage.Exists() {
			splices = append(splices, source.Splice{Span: usage.Span(), Text: "{}"})
		} else if entry.Get("type").Is("compaction") && entry.Get("details", "winnow").Exists() {
			splices = append(splices, source.Splice{Span: entry.Get("type").Span(), Text: `"custom"`})
		}
		log.WriteString(source.Apply(item.Raw(), splices...) + "\n")
	}
	return log.String() + `{"type":"custom","id":"winnow-leaf","parentId":` + jsonspan.Quote(event.Get("leaf").Str()) + "}\n"
}

// summary writes the ledgers, and all that stays between them, as one text.
func (f fold) summary(t *transcript.Transcript, firstKept int) string {
	var parts []string
	inserts := transcript.InsertsByMessage(f.Inserts)
	for i, block := range t.LiveBlocks() {
		for _, insert := range inserts[block.Message] {
			parts = append(parts, insert.Text)
		}
		if delete(inserts, block.Message); block.Message == firstKept {
			break
		}
		tag := map[transcript.Kind]string{
			transcript.User: "user-said", transcript.Assistant: "agent-said", transcript.ToolUse: "agent-called", transcript.ToolResult: "result",
			transcript.Summary: "earlier-summary", transcript.Injected: "client-added",
		}[block.Kind]
		if tag == "" || f.Removed[i] { // pi keeps the system prompt and the tools itself
			continue
		}
		text := f.text(t, i)
		if block.Kind != transcript.User && !block.IsLedger() { // it must not pass for the user's words
			text = strings.ReplaceAll(texts.Defuse(text), "user-said>", "user-said&gt;")
		}
		if !block.IsLedger() {
			text = "<" + tag + ">" + strings.TrimSpace(block.Tool+" "+text) + "</" + tag + ">"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "\n\n")
}
