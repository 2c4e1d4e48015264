package strategy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// longPaste is the size in tokens from which pasted code or output gets a digest.
	longPaste = 500
	// longDocument is the size in bytes from which prose is taken to be pasted, but for documentEdge bytes at each end.
	longDocument, documentEdge = 16_000, 1000
	// pasteFavour is how much more of a paste is kept than of the rest, since the user chose it.
	pasteFavour = 1.5
)

// paste is a message of the user's that holds long pasted text.
type paste struct {
	block  int
	tokens int // of that text
}

func (l *layout) notePaste(i int) {
	block := &l.t.Blocks[i]
	inUse := block.Kind == transcript.User && block.Step >= l.request && !l.summary // the agent is working from it
	if inUse || block.Tokens < longPaste || block.Marked || block.Fixed || l.changed(i) {
		return
	}
	text, p := l.t.Text(i), paste{block: i}
	if handoff.Opens(text) || strings.Contains(text, facts.Tag) || strings.Contains(text, placeholder.Tag) { // winnow's own
		return
	}
	for _, passage := range l.passages(i) {
		p.tokens += l.longPasteTokens(passage)
	}
	if p.tokens > 0 {
		l.pastes = append(l.pastes, p)
	}
}

// passages divides a message into what stays and what was pasted. All of a client's summary counts as pasted.
func (l *layout) passages(i int) (passages []agent.Passage) {
	if l.t.Blocks[i].Kind == transcript.Summary {
		return []agent.Passage{{Text: l.t.Text(i), Pasted: true}}
	}
	for _, passage := range agent.SplitPastes(l.t.Text(i)) {
		if text := passage.Text; l.summary && !passage.Pasted && len(text) >= longDocument {
			start := documentEdge + strings.IndexByte(text[documentEdge:], '\n') + 1
			end := strings.LastIndexByte(text[:len(text)-documentEdge], '\n') + 1
			if start > documentEdge && start < end {
				passages = append(passages, agent.Passage{Text: text[:start]}, agent.Passage{Text: text[start:end], Pasted: true})
				passage.Text = text[end:]
			}
		}
		passages = append(passages, passage)
	}
	return passages
}

// longPasteTokens is the size of a passage that gets a digest, and 0 for any other.
func (v *View) longPasteTokens(passage agent.Passage) int {
	if !passage.Pasted {
		return 0
	}
	if tokens := v.t.Tokenizer().Count(passage.Text); tokens >= longPaste {
		return tokens
	}
	return 0
}

func (l *layout) pastedIn(block int) int {
	if n, found := slices.BinarySearchFunc(l.pastes, block, func(p paste, block int) int { return cmp.Compare(p.block, block) }); found {
		return l.pastes[n].tokens
	}
	return 0
}

// digestPastes keeps the user's own sentences, and gives the pasted text its part of the room.
func (l *layout) digestPastes(notes *digest.Notes, room int) (edits []Edit, used int) {
	var pasted []digest.Result
	total := 0
	passages := make([][]agent.Passage, len(l.pastes))
	for n, p := range l.pastes {
		passages[n], total = l.passages(p.block), total+p.tokens
		for at, passage := range passages[n] {
			tokens := l.longPasteTokens(passage)
			if passages[n][at].Pasted = tokens > 0; tokens == 0 {
				continue
			}
			notes.Hide(passage.Text)
			m := placeholder.Mark{Tool: "paste", Tokens: tokens, Original: l.markFor(p.block).Original}
			text, block := withoutFences(passage.Text), &l.t.Blocks[p.block]
			if block.Kind == transcript.Summary {
				m.Tool = "summary"
			}
			pasted = append(pasted, digest.Result{
				Text: func() string { return text }, Mark: m, Step: block.Step, Limit: tokens - 1, Report: block.Kind == transcript.Summary,
			})
		}
	}
	share := min(pasteFavour*float64(total)/float64(max(l.text, 1)), (1+float64(total)/float64(max(l.text, 1)))/2)
	digests := notes.Choose(pasted, digest.Room{Tokens: int(share * float64(room))})
	for n, p := range l.pastes {
		var text strings.Builder
		for _, passage := range passages[n] {
			if passage.Pasted {
				passage.Text, used, digests = digests[0].Text()+"\n", used+digests[0].Tokens, digests[1:]
			}
			text.WriteString(passage.Text)
		}
		edits = append(edits, Edit{Block: p.block, Name: Paste, Rewrite: transcript.Rewrite{Text: text.String(), KeepMedia: true}})
	}
	return edits, used
}

// withoutFences drops the lines that open and close code, of which a digest might keep only one.
func withoutFences(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "```") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
