package framework

import (
	"fmt"
	"time"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// Mastra is the messages that Mastra stores. Each holds a UI message of the Vercel AI SDK as its content.
var Mastra = reader.Format{
	Name:   "mastra",
	Vendor: model.OpenAI,
	Rules:  transcript.Rules{Trimmed: true, AnyServer: true},
	Claims: func(entry jsonspan.Value) reader.Claim {
		content := entry.Get("content")
		return reader.Dialect.If(content.Get("format").Int() == 2 && content.Get("parts").IsArray() && entry.Get("role").IsString())
	},
	NewReader: func(b *transcript.Builder, _ jsonspan.Value) reader.Reader {
		return &mastraReader{vercelUIReader{VercelReader: VercelReader{B: b}, isMastra: true}}
	},
}

type mastraReader struct{ vercelUIReader }

func (r *mastraReader) Entry(v jsonspan.Value) {
	if v.Get("role").Is("signal") { // what the framework tells the agent
		r.B.Message(transcript.User, v)
		r.parts(transcript.Injected, v.Get("content"))
	} else if role, ok := reader.KnownRole(r.B, v); ok {
		r.B.EndStep()
		r.B.Message(role, v)
		r.parts(role, v.Get("content"))
	}
}

func (r *mastraReader) Close(entries *editor.List) transcript.Editor {
	return &editor.ListEditor{List: entries, Write: mastraMessage}
}

// mastraMessage writes a message whose time puts it in its place, since Mastra sorts by that.
func mastraMessage(m editor.NewMessage) string {
	previous := reader.TimeOf(m.Previous.Get("createdAt"))
	at := previous.Add(time.Duration(m.Position+1) * time.Millisecond)
	if next := reader.TimeOf(m.Next.Get("createdAt")); !next.IsZero() {
		at = next.Add(time.Duration(m.Position-m.Count) * time.Millisecond)
		if at.Before(previous) {
			at = previous
		}
	}
	return fmt.Sprintf(`{"id":"winnow-%016x","role":"%s","createdAt":"%s",%s"content":{"format":2,"parts":[{"type":"text","text":%s}]}}`,
		m.Hash(), m.Role, at.UTC().Format(editor.MillisecondTime), editor.CopyMembers(m.Next.Or(m.Previous), "threadId", "resourceId"), jsonspan.Quote(m.Text))
}
