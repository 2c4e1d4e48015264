package analyze

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/transcript"
)

// The keys of Kinds that are no kind of block.
const (
	framingKind  = "framing"
	unloggedKind = "unlogged"
)

// sourceKey is what makes two sources the same. Its name is transcript text.
type sourceKey struct{ kind, name string }

// share is the part of a block's weight that has one source.
type share struct {
	sourceKey
	tokens int
}

// sourceOf names the source of a block's content, or of most of it.
func (s *session) sourceOf(block int) sourceKey {
	if parts := s.mixed[block]; parts != nil {
		return slices.MaxFunc(parts, func(a, b share) int { return a.tokens - b.tokens }).sourceKey
	}
	return wholeSource(&s.Blocks[block])
}

func wholeSource(b *transcript.Block) sourceKey {
	name := b.Tool
	switch b.Kind {
	case transcript.System:
		name = cmp.Or(b.Origin, "system prompt")
	case transcript.Tools:
		if server := agent.MCPServer(b.Tool); server != "" {
			name = "MCP server " + server
		}
	case transcript.User:
		if name = typedText; b.MediaTokens > 0 {
			name = "images and documents"
		}
	case transcript.Injected:
		name = cmp.Or(b.Origin, agent.OriginClient)
	case transcript.Assistant:
		name = "assistant text"
	case transcript.Summary, transcript.Thinking, transcript.Other:
		if name = b.Kind.String(); b.IsLedger() {
			name = "winnow's ledgers"
		}
	}
	return sourceKey{b.Kind.String(), name}
}

const (
	typedText  = "typed text"
	pastedText = "pasted text"
)

// eachShare visits the sources of a block's content and framing. Their tokens add up to what the block weighs in a request.
func (s *session) eachShare(block int, visit func(share)) {
	b := &s.Blocks[block]
	parts := s.mixed[block]
	if parts == nil {
		visit(share{wholeSource(b), b.Tokens})
	}
	for _, part := range parts {
		visit(part)
	}
	if thinking := transcript.Thinking.String(); b.Reasoning > 0 {
		visit(share{sourceKey{thinking, thinking}, int(b.Reasoning)})
	}
	if framing := b.Framing - int(b.Reasoning); framing != 0 {
		visit(share{framingSource, framing})
	}
}

// divideMixedBlocks finds the blocks with several sources: a prompt with a paste, or a client's list that MCP servers add to.
func (s *session) divideMixedBlocks() {
	const leastBytes = 400
	for i := range s.Blocks {
		switch b := &s.Blocks[i]; {
		case b.Kind == transcript.User && b.MediaTokens == 0 && b.Bytes >= leastBytes:
			s.mixed[i] = s.dividePrompt(i)
		case b.Origin == agent.OriginToolList, b.Origin == agent.OriginMCPInstructions:
			s.mixed[i] = s.divideList(i)
		}
	}
}

func (s *session) dividePrompt(block int) []share {
	b, typed, hasPaste := &s.Blocks[block], 0, false
	passages := agent.SplitPastes(s.Text(block))
	for _, passage := range passages {
		if !passage.Pasted && len(passages) > 1 {
			typed += s.Tokenizer().Count(passage.Text)
		}
		hasPaste = hasPaste || passage.Pasted
	}
	if !hasPaste {
		return nil
	}
	typed = min(typed, b.Tokens)
	parts := []share{{sourceKey{b.Kind.String(), pastedText}, b.Tokens - typed}}
	if typed > 0 {
		parts = append(parts, share{sourceKey{b.Kind.String(), typedText}, typed})
	}
	return parts
}

// divideList shares a list's tokens among its servers by their bytes.
func (s *session) divideList(block int) (parts []share) {
	b, text := &s.Blocks[block], s.Text(block)
	bytes, tokens := 0, 0
	for _, owned := range agent.Owners(b.Origin, text) {
		key := wholeSource(b)
		if owned.Owner != "" {
			key.name += " (" + owned.Owner + ")"
		}
		bytes += owned.Bytes
		part := share{key, b.Tokens*bytes/len(text) - tokens}
		parts, tokens = append(parts, part), tokens+part.tokens
	}
	return parts
}

// sourceTally adds up sources in the order that they come.
type sourceTally struct {
	sources []Source
	index   map[sourceKey]int
}

// of returns a source's entry, which lasts until the next call.
func (t *sourceTally) of(key sourceKey) *Source {
	n, seen := t.index[key]
	if !seen {
		if t.index == nil {
			t.index = map[sourceKey]int{}
		}
		n = len(t.sources)
		t.index[key], t.sources = n, append(t.sources, Source{Kind: key.kind, Name: key.shownName()})
	}
	return &t.sources[n]
}

// shownName is the name as a Profile has it. A hook's is part of its command, which may hold a credential.
func (k sourceKey) shownName() string {
	if _, isHook := agent.HookOf(k.name); isHook {
		return display.Line(secret.Mask(k.name))
	}
	return display.Line(k.name)
}

func (t *sourceTally) add(part share) {
	source := t.of(part.sourceKey)
	source.Count++
	source.Tokens += part.tokens
}

// ranked returns the sources that have tokens or had some in a request, largest first.
func (t *sourceTally) ranked() []Source {
	sources := slices.DeleteFunc(append([]Source{}, t.sources...), func(s Source) bool { return s.Tokens == 0 && s.ResentTokens == 0 && s.Dollars == 0 })
	slices.SortStableFunc(sources, func(a, b Source) int { return b.Tokens - a.Tokens })
	for i := range sources {
		sources[i].Dollars = roundDollars(sources[i].Dollars)
	}
	return sources
}

// divideBySource divides the live context among its sources, and gives each its cost over the session.
func (s *session) divideBySource(costs []sourceCost) []Source {
	var tally sourceTally
	for i := range s.Blocks {
		if b := &s.Blocks[i]; b.Live && !b.Lapsed {
			s.eachShare(i, tally.add)
		}
	}
	tally.of(framingSource).Tokens += s.ReplyFraming()
	for _, cost := range costs {
		source := tally.of(cost.sourceKey)
		source.ResentTokens, source.Dollars = cost.tokens, cost.dollars
	}
	s.divideUnlogged(&tally)
	return tally.ranked()
}
