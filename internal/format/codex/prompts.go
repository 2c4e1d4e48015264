package codex

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// prompts tells the user's messages from those that Codex sends in their
// name. Codex logs an event beside each one that the user typed.
type prompts struct {
	b        *transcript.Builder
	last     transcript.Message // the last item, if it is in the user's name and its event may still come
	typed    map[uint64]bool    // the hashes of the events' texts
	injected map[uint64]bool    // the hashes of the texts that had no event, which a compaction may retell
}

// event reads the record of what the user typed, in its older or newer shape.
func (p *prompts) event(payload jsonspan.Value) {
	text := payload.Get("message")
	for part := range payload.Get("item", "content").Items() {
		text = text.Or(part.Get("text"))
	}
	p.typed[xxhash.Sum64(text.Bytes())] = true
	p.classify(p.last)
	p.last = transcript.Message{}
}

// item takes the message that was just read. Content is its list of parts. Retold says
// that it was copied from an earlier history, by a compaction or a fresh start, without its event.
func (p *prompts) item(content jsonspan.Value, retold bool) {
	p.closeLast()
	m := p.b.Messages[len(p.b.Messages)-1]
	if m.Role != transcript.User || content.Len() != m.End-m.First {
		return
	}
	i, byWinnow := m.First, false
	for part := range content.Items() {
		text := part.Get("text").Str()
		if block := &p.b.Blocks[i]; block.Kind == transcript.User && agent.IsOneElement(text) && !isWrittenByWinnow(text) {
			block.Kind, block.Origin = transcript.Injected, agent.TextOrigin(text)
		}
		i, byWinnow = i+1, byWinnow || isWrittenByWinnow(text)
	}
	if !p.classify(m) && !retold && !byWinnow {
		p.last = m
	}
}

// isWrittenByWinnow recognises a handoff or a ledger, which stands in the user's name without an event.
func isWrittenByWinnow(text string) bool {
	const opening = 200
	return strings.Contains(text[:min(len(text), opening)], "winnow")
}

// classify applies what the events have shown to a message, and reports whether the user typed any of it.
func (p *prompts) classify(m transcript.Message) (typed bool) {
	for i := m.First; i < m.End; i++ {
		switch block := &p.b.Blocks[i]; {
		case block.Kind != transcript.User && block.Kind != transcript.Injected:
		case p.typed[block.Hash]:
			block.Kind, block.Origin, typed = transcript.User, "", true
		case p.injected[block.Hash] && block.Kind == transcript.User:
			block.Kind, block.Origin = transcript.Injected, agent.OriginClient
		}
	}
	return typed
}

// closeLast settles that the last message had no event. That counts only in a log that has shown events.
func (p *prompts) closeLast() {
	for i := p.last.First; i < p.last.End && len(p.typed) > 0; i++ {
		p.injected[p.b.Blocks[i].Hash] = true
	}
	p.classify(p.last)
	p.last = transcript.Message{}
}
