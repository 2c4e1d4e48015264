package analyze

import (
	"cmp"
	"slices"
	"sync"

	"github.com/winnow/winnow/internal/advice"
	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/parallel"

	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/transcript"
)

const callBytes = 120

// session is a transcript with what the profile and the rules both need of it.
type session struct {
	*transcript.Transcript
	size           transcript.Size
	peak, peakStep int
	bill           bill
	decision       *advice.Decision
	commands       advice.Commands

	unlogged      []int // by request, what it held beyond its blocks; negative where the estimates run high
	replyFraming  int   // what every request has for the reply to come
	bySource      []Source
	dividedBlocks map[int][]share // the blocks that mixedShares has looked at
	dividing      sync.Mutex      // guards dividedBlocks
	refs          []string        // by block, with Options.Detail

	results    []int       // every result, as blocks in file order
	live       []int       // the live ones, in the order that they are sent
	duplicates map[int]int // for a live result, a later one with the same content
}

func newSession(t *transcript.Transcript) *session {
	s := &session{Transcript: t, size: t.Size(), bill: newBill(t), live: agent.LiveResults(t), dividedBlocks: map[int][]share{}}
	for i := range t.Blocks {
		if t.Blocks[i].Kind == transcript.ToolResult {
			s.results = append(s.results, i)
		}
	}
	t.Editor = nil // it holds much of a long log's memory
	s.peak, s.peakStep = t.PeakAt()
	s.duplicates = agent.Duplicates(t, s.live)
	return s
}

// resultsFrom lists the results of at least so many tokens.
func (s *session) resultsFrom(tokens int) (results []int) {
	for _, i := range s.results {
		if s.Blocks[i].Tokens >= tokens {
			results = append(results, i)
		}
	}
	return results
}

// profile describes the session. Conversation is what winnow show takes before a result's name, in a file of several.
func (s *session) profile(options Options, conversation string) *Profile {
	if options.Detail {
		s.nameBlocks(conversation)
	}
	s.addGrowth(s.bill.requests)
	var results []Result
	s.runAll(func() { results = s.describeResults(options.Detail) }, func() { s.bySource = s.divideBySource() })
	p := &Profile{
		Source: display.Line(s.Name), Path: options.Input.Name, Format: s.Format,
		Model: display.Line(s.Model.Name), Session: display.Line(s.Session), Parent: display.Line(s.Parent),
		CountMethod: s.CountMethod(), Recorded: s.size.Recorded,
		Steps: len(s.OwnSteps()), Tokens: s.size.Tokens, PeakTokens: s.peak, PeakStep: s.peakStep, Window: s.Model.Window,
		ByKind:   kindsOf(s.size),
		Results:  results,
		Requests: s.bill.requests, TotalInputTokens: s.bill.inputTokens, Cost: s.bill.total,
		BySource: s.bySource, Jumps: s.jumps(options.Detail),
	}
	s.recommend(p, options)
	p.NotUnderstood, p.Project, p.charges = s.Doubt, display.Line(s.Project), s.bill.charges
	if p.Title = s.title(); p.Steps > 0 {
		p.Updated = s.Steps[p.Steps-1].Time
	}
	if p.CountMethod == transcript.Estimate {
		p.CountCaveat = s.Model.Caveat
	}
	if options.Detail {
		s.divideRequests(p.Requests)
		p.Blocks, p.ShowCommand = s.describeBlocks(), s.commands.Read("show")
	}
	p.ByTool, p.Findings = byTool(p.Results), s.findings(options.Detail)
	s.renumber(p)
	return p
}

func (s *session) title() string {
	title := s.Title
	for i := 0; i < len(s.Blocks) && title == "" && s.Rules.SavedByClient(); i++ {
		if s.Blocks[i].Kind == transcript.User {
			title = agent.OwnWords(s.Text(i))
		}
	}
	return shortQuote(title)
}

func kindsOf(size transcript.Size) Kinds {
	k := size.ByKind
	return Kinds{
		System: k[transcript.System], Tools: k[transcript.Tools], User: k[transcript.User], Assistant: k[transcript.Assistant],
		Thinking: k[transcript.Thinking], ToolUse: k[transcript.ToolUse], ToolResult: k[transcript.ToolResult],
		Injected: k[transcript.Injected], Summary: k[transcript.Summary], Other: k[transcript.Other],
		Framing: size.Framing, Unlogged: size.Unlogged,
	}
}

func (s *session) describeResults(detail bool) []Result {
	blocks := slices.Clone(s.results)
	s.sortBySize(blocks)
	results := make([]Result, len(blocks))
	for n, i := range blocks {
		b := &s.Blocks[i]
		results[n] = Result{
			ID: display.Line(b.ID), Tool: display.Line(b.Tool), Call: s.call(i), Program: s.program(i), Step: b.Step, Line: b.Line,
			Tokens: b.Tokens, Bytes: b.Bytes, Live: b.Live, Error: b.IsError, Placeholder: b.Marked, MediaTokens: b.MediaTokens,
			Resent: b.Resent(), ResentTokens: b.Tokens * b.Resent(), Dollars: s.bill.dollarsFor(b),
		}
		if detail {
			results[n].Preview, results[n].Ref = s.preview(i), s.ref(i)
		}
		if detail && b.Pair != transcript.None {
			results[n].CallRef = s.ref(b.Pair)
		}
	}
	return results
}

// sortBySize puts the largest blocks first, and equal ones in file order.
func (s *session) sortBySize(blocks []int) {
	slices.SortFunc(blocks, func(a, b int) int { return cmp.Or(s.Blocks[b].Tokens-s.Blocks[a].Tokens, a-b) })
}

// call describes a call, or the call that a result answers.
func (s *session) call(block int) string {
	call := agent.Describe(s.Arguments(block))
	if agent.IsPath(call) { // its end tells most
		return display.Line(secret.Mask(call))
	}
	return display.Line(excerpt(call, callBytes))
}

func byTool(results []Result) []Tool {
	tools, index := []Tool{}, map[string]int{}
	for i := range results {
		r := &results[i]
		n, seen := index[r.Tool]
		if !seen {
			n = len(tools)
			index[r.Tool] = len(tools)
			tools = append(tools, Tool{Tool: r.Tool})
		}
		tool := &tools[n]
		tool.Results++
		tool.Tokens += r.Tokens
		tool.ResentTokens += r.ResentTokens
		tool.Dollars = roundDollars(tool.Dollars + r.Dollars)
		if r.Live {
			tool.LiveTokens += r.Tokens
		}
	}
	slices.SortStableFunc(tools, func(a, b Tool) int { return b.Tokens - a.Tokens })
	return tools
}

func (s *session) tokensOf(blocks []int) (tokens int) {
	for _, i := range blocks {
		tokens += s.Blocks[i].Tokens
	}
	return tokens
}

// runAll does some work on the session, on several cores if the session is long enough for that to pay.
func (s *session) runAll(work ...func()) {
	const longSession = 1000 // blocks
	if len(s.Blocks) >= longSession {
		parallel.Do(work...)
		return
	}
	for _, do := range work {
		do()
	}
}

// percent is the share of the context that so many tokens are. Estimates can run above a recorded size.
func (s *session) percent(tokens int) int { return min(100, (200*tokens/max(1, s.size.Tokens)+1)/2) }

// liveWhere lists the blocks of a sort that the model still reads.
func (s *session) liveWhere(wanted func(*transcript.Block) bool) (blocks []int) {
	for i, b := range s.LiveBlocks() {
		if !b.Lapsed && wanted(b) {
			blocks = append(blocks, i)
		}
	}
	return blocks
}
