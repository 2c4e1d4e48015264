package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// How much of a block is read for facts. Rules read all of it.
const (
	mostSpokenBytes = 64 << 10
	mostResultBytes = 8 << 10
)

// Collect adds the facts of blocks, which are in the order that they were sent.
func (s *Set) Collect(t *transcript.Transcript, blocks []int) {
	if s.OnlyRules && len(s.Rules) == 0 {
		return
	}
	for _, i := range blocks {
		switch b := &t.Blocks[i]; b.Kind {
		case transcript.User:
			s.AddText(FromUser, agent.OwnWords(t.Text(i)), b.Step)
		case transcript.Assistant, transcript.Summary:
			s.AddText(FromAgent, t.Text(i), b.Step)
		case transcript.ToolResult:
			s.addResult(t, i)
		}
	}
}

// AddText adds the facts in what the user or the agent said at a step of the history.
func (s *Set) AddText(from, text string, step int) {
	p := passage{set: s, from: from, step: s.StepsBefore + step}
	s.applyRules(from, text, jsonspan.Value{}, p.step, s.general)
	if !s.OnlyRules {
		p.read(texts.Shorten(text, mostSpokenBytes))
	}
}

// AddToolText adds the facts in some lines of a tool's result, where the result itself is gone.
func (s *Set) AddToolText(tool, text string, step int) { s.AddText(sourceName(tool), text, step) }

// sourceName is a tool's name as the source of a fact. A tool must not pass for the user or the agent.
func sourceName(tool string) string {
	if tool = keyOf(tool); tool == FromUser || tool == FromAgent {
		return tool + "_tool"
	}
	return tool
}

func (s *Set) addResult(t *transcript.Transcript, block int) {
	b, arguments, text := &t.Blocks[block], t.Arguments(block), t.Text(block)
	if b.Marked {
		_, text, _ = placeholder.Parse(text)
	}
	tool, step := sourceName(b.Tool), s.StepsBefore+b.Step
	names := wordsOf(tool)
	about, named := identify(arguments, names, jsonspan.Value{})
	subject := func() *Record {
		if named {
			return s.record(about.kind, about.id, step)
		}
		return s.record(tool, texts.Clip(secret.Mask(agent.Describe(arguments)), longestDetail), step)
	}
	parsed := parseLeading(text)
	s.applyRules(b.Tool, text, parsed, step, subject)
	if s.OnlyRules || canBeReadAgain(b.Tool, arguments) {
		return
	}
	s.addCall(arguments, about, Fact{Key: "called_with", Step: step, From: tool}, b.IsError)
	switch d := (document{set: s, tool: tool, step: step, subject: subject, named: named}); {
	case b.IsError:
	case parsed.Exists():
		d.read(parsed, names)
	default:
		d.text(text, names, nil)
	}
}

// parseLeading returns the object or array that text starts with, if it does.
func parseLeading(text string) jsonspan.Value {
	if text = strings.TrimSpace(text); text == "" || text[0] != '{' && text[0] != '[' {
		return jsonspan.Value{}
	}
	v, err := new(jsonspan.Parser).ParseFirst([]byte(text), 0)
	if err != nil || v.IsArray() && v.Span().Len() < len(text)/2 { // a footnote's [1]
		return jsonspan.Value{}
	}
	return v
}

// canBeReadAgain reports whether a tool shows files, pages, a command's output or the agent's own notes. The figures in those are not the case's.
func canBeReadAgain(tool string, arguments jsonspan.Value) bool {
	return agent.Command(arguments) != "" || len(agent.Files(tool, arguments)) > 0 || arguments.IsString() ||
		agent.IsSearch(tool, arguments) || agent.IsWeb(tool) || agent.IsHousekeeping(tool)
}

// addCall marks what a call names as discussed, and keeps the values that it was given.
func (s *Set) addCall(arguments jsonspan.Value, about thing, f Fact, failed bool) {
	owner := s.general()
	if about.id != "" {
		owner = s.record(about.kind, about.id, f.Step)
		owner.Discussed = true
	}
	f.Value = inline(arguments, "")
	values := scan(f.Value)
	for _, v := range values {
		if r := s.byID[identity(v.label, v.text)]; r != nil {
			r.Discussed = true
		}
	}
	if !failed && slices.ContainsFunc(values, func(v found) bool { return v.text != about.id }) {
		s.put(owner, f, outdatesNothing)
	}
}

// Options say what a block holds besides the facts that are found, and how large it may be.
type Options struct {
	Pins  []Pin
	Rules []Rule
	Limit int // in tokens, which pins always survive; 0 is DefaultLimit
}

// DefaultLimit is the size of a block that stands alone.
const DefaultLimit = 1500

// Carry returns text with one block that holds the pins, the facts of the cut
// blocks, and those of the block that text had. Text is a user's message, or a
// system prompt if nothing is cut. With nothing new, it comes back unchanged.
func Carry(t *transcript.Transcript, text string, cut []int, options Options) string {
	s, before, after := Parse(text)
	s.Rules = options.Rules
	s.Pin(options.Pins...)
	s.Collect(t, cut)
	steps := map[int]bool{}
	for _, i := range cut {
		if t.Blocks[i].FromModel() {
			steps[t.Blocks[i].Step] = true
		}
	}
	s.StepsBefore += len(steps)
	if len(cut) > 0 {
		s = s.Ranked().Within(cmp.Or(options.Limit, DefaultLimit), t.Tokenizer().Count)
	}
	if s.Len() == 0 {
		return text
	}
	if len(before) == len(text) && text != "" {
		before += "\n\n"
	}
	return before + s.String() + after
}
