package analyze

import (
	"cmp"
	"math"
	"slices"

	"github.com/winnow/winnow/internal/advice"
	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/bill"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/jsonspan"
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
	decision       *advice.Decision
	commands       advice.Commands

	bill     *itemized
	stays    []bill.Stay  // by block
	tariff   *bill.Tariff // of all its charges
	requests []Request

	unlogged []int // by request, what it held beyond its blocks; negative where the estimates run high
	bySource []Source
	mixed    map[int][]share // the blocks that have several sources
	refs     []string        // by block, with Options.Detail

	results    []int       // every result, as blocks in file order
	calls      []call      // of each of those
	live       []int       // the live ones, in the order that they are sent
	duplicates map[int]int // for a live result, a later one with the same content
}

// newSession works out the bill, and then fits the transcript's blocks to its recorded usage.
// Other work that needs the blocks as they were is done meanwhile.
func newSession(t *transcript.Transcript, meanwhile ...func()) *session {
	t.Editor = nil // it holds much of a long log's memory
	s := &session{Transcript: t, mixed: map[int][]share{}}
	var charged *bill.Bill
	s.runAll(append(meanwhile, func() { charged, s.stays = bill.Of(t) })...)
	t.FitToUsage()
	s.divideMixedBlocks()
	s.bill, s.tariff = s.itemize(charged), charged.Tariff(func(int) bool { return true })
	s.requests = s.describeRequests()
	return s
}

// measure finds what the full profile and the rules rest on.
func (s *session) measure() {
	s.size = s.Size()
	s.peak, s.peakStep = s.PeakAt()
	for i := range s.Blocks {
		if s.Blocks[i].Kind == transcript.ToolResult {
			s.results = append(s.results, i)
		}
	}
	s.live = s.keep(agent.LiveResults(s.Transcript), func(b *transcript.Block) bool { return !b.Lapsed })
	s.duplicates = agent.Duplicates(s.Transcript, s.live)
	s.addGrowth(s.requests)
}

// keep returns those of some blocks that are wanted.
func (s *session) keep(blocks []int, wanted func(*transcript.Block) bool) (kept []int) {
	for _, i := range blocks {
		if wanted(&s.Blocks[i]) {
			kept = append(kept, i)
		}
	}
	return kept
}

// stepOf is a block's step as reports give it: the number that it had before any step was folded.
func (s *session) stepOf(block int) int { return s.Number(s.Blocks[block].Step) }

// billingProfile is the part of a profile that Options.ForBilling asks for.
func (s *session) billingProfile(options Options) *Profile {
	p := &Profile{
		Source: display.Line(s.Name), Path: options.Input.Name, Name: options.SessionName, Title: s.title(), Format: s.Format,
		Model: display.Line(s.Model.Name), Session: display.Line(s.Session), Parent: display.Line(s.Parent), Project: display.Line(s.Project),
		CountMethod: s.CountMethod(), Steps: len(s.OwnSteps()), Requests: s.requests, bill: s.bill,
	}
	p.TotalInputTokens, p.Cost = s.totals()
	p.Removed = s.removed()
	return p
}

// profile describes the session. Conversation is what winnow show takes before a result's name, in a file of several.
func (s *session) profile(options Options, conversation string) *Profile {
	if options.Detail {
		s.nameBlocks(conversation)
	}
	s.measure()
	p, costs := s.billingProfile(options), s.bill.divide(s.tariff)
	s.runAll(func() { p.Results, s.calls = s.describeResults(options.Detail), nil }, func() { s.bySource = s.divideBySource(costs) })
	p.Tokens, p.Recorded, p.ByKind, p.BySource = s.size.Tokens, s.size.Recorded, kindsOf(s.size), s.bySource
	p.PeakTokens, p.PeakStep, p.Window, p.Jumps = s.peak, s.Number(s.peakStep), s.Model.Window, s.jumps(options.Detail)
	p.PromptUnknown = s.Rules.Client && p.ByKind.Tools == 0 && !slices.ContainsFunc(s.Steps, func(step transcript.Step) bool { return step.Recorded() })
	s.recommend(p, options)
	if p.NotUnderstood = s.Doubt; p.Steps > 0 {
		p.Updated = s.Steps[p.Steps-1].Time
	}
	if p.CountMethod == transcript.Estimate {
		p.CountCaveat = s.Model.Caveat
	}
	if options.Detail {
		s.divideRequests(p.Requests)
		p.Blocks, p.ShowCommand = s.describeBlocks(), s.commands.Read("show")
	}
	p.ByTool, p.Findings = byTool(p.Results, p.BySource), s.findings(options.Detail)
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
	kinds := Kinds{Framing: size.Framing, Unlogged: size.Unlogged}
	for kind, tokens := range kinds.ofBlocks() {
		*tokens = size.ByKind[kind]
	}
	return kinds
}

func (s *session) describeResults(detail bool) []Result {
	blocks := slices.Clone(s.results)
	s.sortBySize(blocks)
	results := make([]Result, len(blocks))
	for n, i := range blocks {
		b, share := &s.Blocks[i], s.tariff.Content(s.stays[i])
		place, _ := slices.BinarySearch(s.results, i)
		results[n] = Result{
			ID: display.Line(b.ID), Tool: display.Line(b.Tool), Call: s.calls[place].text, Program: s.calls[place].program, Step: s.stepOf(i), Line: b.Line,
			Tokens: b.Tokens, Bytes: b.Bytes, Live: b.Live && !b.Lapsed, Error: b.IsError, Placeholder: b.Marked, MediaTokens: b.MediaTokens,
			Resent: s.stays[i].Requests(), ResentTokens: int(math.Round(share.Tokens)), Dollars: roundDollars(share.Dollars),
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

// call is what a result answers: its description, and what a shell ran for it, if one did.
type call struct{ text, program string }

// describeCalls returns the call of each result, in file order.
func describeCalls(t *transcript.Transcript) (calls []call) {
	for i := range t.Blocks {
		if t.Blocks[i].Kind != transcript.ToolResult {
			continue
		}
		arguments := t.Arguments(i)
		made := call{text: describeCall(arguments)}
		if command := agent.Command(arguments); command != "" {
			made.program = shortQuote(agent.Program(command))
		}
		calls = append(calls, made)
	}
	return calls
}

func describeCall(arguments jsonspan.Value) string {
	call := agent.Describe(arguments)
	if agent.IsPath(call) { // its end tells most
		return display.Line(secret.Mask(call))
	}
	return display.Line(excerpt(call, callBytes))
}

func byTool(results []Result, sources []Source) []Tool {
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
		if r.Live {
			tool.LiveTokens += r.Tokens
		}
	}
	for _, source := range sources {
		if n, found := index[source.Name]; found && source.Kind == transcript.ToolResult.String() {
			tools[n].ResentTokens, tools[n].Dollars = source.ResentTokens, source.Dollars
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
