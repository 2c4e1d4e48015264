package format

import (
	"fmt"
	"time"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// mastra is the messages that Mastra stores. Each holds a UI message of the Vercel AI SDK as its content.
var mastra = format{
	name:   "mastra",
	vendor: model.OpenAI,
	rules:  transcript.Rules{Trimmed: true},
	claims: func(entry jsonspan.Value) claim {
		if content := entry.Get("content"); content.Get("format").Int() == 2 && content.Get("parts").IsArray() && entry.Get("role").IsString() {
			return dialect
		}
		return notMine
	},
	newReader: func(b *transcript.Builder, _ jsonspan.Value) reader {
		b.AssumeModel()
		return &mastraReader{vercelUIReader{vercelReader: vercelReader{b: b}, isMastra: true}}
	},
}

type mastraReader struct{ vercelUIReader }

func (r *mastraReader) entry(v jsonspan.Value) {
	if v.Get("role").Is("signal") { // what the framework tells the agent
		r.b.Message(transcript.User, v)
		r.parts(transcript.Injected, v.Get("content"))
	} else if role, ok := knownRole(r.b, v); ok {
		r.b.EndStep()
		r.b.Message(role, v)
		r.parts(role, v.Get("content"))
	}
}

func (r *mastraReader) close(entries *list) transcript.Editor {
	return &listEditor{list: entries, placedMessage: mastraMessage}
}

// mastraMessage writes a message whose time puts it in its place, since Mastra sorts by that.
func mastraMessage(m newMessage) string {
	at := timeOf(m.previous.Get("createdAt")).Add(time.Duration(m.position+1) * time.Millisecond)
	if next := timeOf(m.next.Get("createdAt")); !next.IsZero() {
		at = next.Add(time.Duration(m.position-m.count) * time.Millisecond)
		if previous := timeOf(m.previous.Get("createdAt")); at.Before(previous) {
			at = previous
		}
	}
	return fmt.Sprintf(`{"id":"winnow-%016x","role":"%s","createdAt":"%s",%s"content":{"format":2,"parts":[{"type":"text","text":%s}]}}`,
		m.hash(), m.role, at.UTC().Format(millisecondTime), copyMembers(m.next.Or(m.previous), "threadId", "resourceId"), jsonspan.Quote(m.text))
}
