package claudecode

import (
	"cmp"
	"io"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// overview reads the ends of a Claude Code log.
func overview(r *reader.OverviewReader, log *io.SectionReader) (o reader.Overview) {
	sized := false
	for line, following := range r.Backward(log) {
		if sized && following > reader.TailBytes {
			break
		}
		if !sized && (o.Updated.IsZero() || reader.LineHas(line, `"usage"`) || reader.LineHas(line, `"compact_boundary"`)) {
			record := r.Parse(line)
			o.NoteTime(record)
			o.Tokens, sized = contextAfter(record)
		}
		if isTitle(line) {
			noteTitle(&o, r.Parse(line))
		}
	}
	read, command := 0, ""
	for line := range r.Forward(log) {
		record := r.Parse(line)
		read += len(line)
		noteTitle(&o, record)
		if o.Folder == "" {
			o.Folder = record.Get("cwd").Str()
		}
		if kind := record.Get("type"); kind.Is("user") || kind.Is("assistant") {
			o.ID, o.Subagent = cmp.Or(o.ID, record.Get("sessionId").Str()), record.Get("isSidechain").Bool()
			if kind.Is("user") && !record.Get("isMeta").Bool() && !record.Get("isCompactSummary").Bool() {
				content := record.Get("message", "content")
				o.Prompt, command = reader.TypedText(content), cmp.Or(command, agent.SlashCommand(content.Str()))
			}
			if o.Prompt != "" || read > reader.TailBytes {
				break
			}
		}
	}
	o.Prompt = cmp.Or(o.Prompt, command)
	return o
}

func isTitle(line []byte) bool {
	const longest = 2 << 10
	return len(line) < longest && (reader.LineHas(line, `-title"`) || reader.LineHas(line, `"summary"`))
}

// noteTitle keeps the first title of each kind that it is given.
func noteTitle(o *reader.Overview, record jsonspan.Value) {
	switch string(record.Get("type").Bytes()) {
	case "custom-title":
		o.UserTitle = cmp.Or(o.UserTitle, record.Get("customTitle").Str())
	case "ai-title":
		o.Title = cmp.Or(o.Title, record.Get("aiTitle").Str())
	case "summary":
		o.Title = cmp.Or(o.Title, record.Get("summary").Str())
	}
}

// contextAfter returns the size of the context after a record, and whether that record settles it.
func contextAfter(record jsonspan.Value) (tokens int, settled bool) {
	if record.Get("subtype").Is("compact_boundary") {
		return max(0, record.Get("compactMetadata", "postTokens").Int()), true
	}
	if !record.Get("type").Is("assistant") || record.Get("isSidechain").Bool() || record.Get("copyOf").Exists() {
		return 0, false
	}
	var step transcript.Step
	reader.RecordAnthropicUsage(&step, record.Get("message", "usage"))
	return cmp.Or(step.Context, step.Usage.Prompt()) + step.Usage.Output, step.Recorded()
}

// SideTitle reads the file beside a log in which Claude Code keeps the user's title.
func SideTitle(content []byte) string {
	side, _ := jsonspan.Parse(content, 0)
	return side.Get("customTitle").Str()
}
