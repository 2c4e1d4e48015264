package analyze

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"

	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	callBytes    = 120
	previewBytes = 400
)

// session is a transcript with what the profile and the rules both need of it.
type session struct {
	*transcript.Transcript
	size           transcript.Size
	peak, peakStep int
	bill           bill
	writable       bool

	results    []int       // every result, as blocks in file order
	live       []int       // the live ones, in the order that they are sent
	duplicates map[int]int // for a live result, a later one with the same content
}

func newSession(t *transcript.Transcript) *session {
	s := &session{Transcript: t, size: t.Size(), bill: newBill(t), live: agent.LiveResults(t)}
	for i := range t.Blocks {
		if t.Blocks[i].Kind == transcript.ToolResult {
			s.results = append(s.results, i)
		}
	}
	s.writable, t.Editor = t.Editor != nil, nil // it holds much of a long log's memory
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

func (s *session) profile(options Options) *Profile {
	p := &Profile{
		Source: display.Line(s.Name), Path: options.Input.Name, Format: s.Format,
		Model: display.Line(s.Model.Name), Session: display.Line(s.Session), Parent: display.Line(s.Parent),
		CountMethod: s.CountMethod(), Recorded: s.size.Recorded,
		Steps: len(s.OwnSteps()), Tokens: s.size.Tokens, PeakTokens: s.peak, PeakStep: s.peakStep, Window: s.Model.Window,
		ByKind:   kindsOf(s.size),
		Results:  s.describeResults(options.Detail),
		Requests: s.bill.requests, TotalInputTokens: s.bill.inputTokens, Cost: s.bill.total,
		CompactSaves: s.compactSaves(),
	}
	p.NotUnderstood = s.Doubt
	if p.CountMethod == transcript.Estimate {
		p.CountCaveat = s.Model.Caveat
	}
	if options.Detail {
		s.divideRequests(p.Requests)
	}
	p.ByTool, p.Findings = byTool(p.Results), s.findings()
	return p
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

func (s *session) describeResults(previews bool) []Result {
	blocks := slices.Clone(s.results)
	s.sortBySize(blocks)
	results := make([]Result, len(blocks))
	for n, i := range blocks {
		b := &s.Blocks[i]
		results[n] = Result{
			ID: display.Line(b.ID), Tool: display.Line(b.Tool), Call: s.call(i), Step: b.Step, Line: b.Line,
			Tokens: b.Tokens, Bytes: b.Bytes, Live: b.Live, Error: b.IsError, Placeholder: b.Marked, MediaTokens: b.MediaTokens,
			Resent: b.Resent(), ResentTokens: b.Tokens * b.Resent(), Dollars: s.bill.dollarsFor(b),
		}
		if previews {
			results[n].Preview = display.Lines(excerpt(s.Text(i), previewBytes))
		}
	}
	return results
}

// sortBySize puts the largest blocks first, and equal ones in file order.
func (s *session) sortBySize(blocks []int) {
	slices.SortFunc(blocks, func(a, b int) int { return cmp.Or(s.Blocks[b].Tokens-s.Blocks[a].Tokens, a-b) })
}

// call describes the call that a result answers.
func (s *session) call(result int) string {
	call := agent.Describe(s.Arguments(result))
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
		tool.Dollars = rounded(tool.Dollars + r.Dollars)
		if r.Live {
			tool.LiveTokens += r.Tokens
		}
	}
	slices.SortStableFunc(tools, func(a, b Tool) int { return b.Tokens - a.Tokens })
	return tools
}

// divideRequests gives each request its context by kind.
func (s *session) divideRequests(requests []Request) {
	changes := make([]transcript.Size, len(s.Steps)+1)
	for i := range s.Blocks {
		if b := &s.Blocks[i]; b.Resent() > 0 {
			changes[b.Step].ByKind[b.Kind] += b.Tokens
			changes[b.Until].ByKind[b.Kind] -= b.Tokens
		}
	}
	var size transcript.Size
	for i := range requests {
		size.Framing, size.Unlogged = s.Steps[i].Estimate, s.Steps[i].Size()-s.Steps[i].Estimate
		for kind, change := range changes[i].ByKind {
			size.ByKind[kind] += change
			size.Framing -= size.ByKind[kind]
		}
		requests[i].ByKind = new(kindsOf(size))
	}
}
