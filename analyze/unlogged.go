package analyze

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
)

const (
	// Growth that the file lacks is a source of its own from leastNamedRise tokens, or leastLoaded where tools were just loaded.
	leastNamedRise = 1000
	leastLoaded    = 200
	mostNamedRises = 10
)

// divideUnlogged divides what recorded usage shows beyond the file into the
// fixed prompt, which the first request held already, and the growth since.
func (s *session) divideUnlogged(tally *sourceTally) {
	total := s.size.Unlogged
	if total <= 0 {
		return
	}
	if len(s.unlogged) == 0 { // there is no request to tell the parts by
		tally.add(share{sourceKey{unloggedKind, "records that were not understood"}, total})
		return
	}
	least := min(total, s.Overhead())
	fixed := tally.of(s.bill.fixedPrompt)
	fixed.Count, fixed.Tokens = 1, least
	fixed.Advice = s.forUser(remedies{
		claudeCode: "It is Claude Code's prompt and tools, your MCP servers' tools and CLAUDE.md. " +
			"/context lists them; turn off servers in /mcp and shorten CLAUDE.md.",
		codex:     "It is the definitions of Codex's tools and of your MCP servers' tools. Turn off the servers that you do not need in config.toml.",
		client:    "It is the client's prompt, tools and instruction files. Turn off the servers that you do not need, and shorten the files.",
		developer: "It is the system prompt and the tool definitions. Save them with the messages to see each one's size.",
	})
	if s.Rules.Partial {
		fixed.Advice = "This history goes on from one that is kept elsewhere. Analyze that one to see its parts."
	}
	if total > least {
		s.divideGrowth(tally, s.unloggedRises(least, total))
	}
}

// divideGrowth takes the large rises out of the later growth, with their share of its cost.
func (s *session) divideGrowth(tally *sourceTally, rises []Source) {
	var named []Source
	rest, loaded := tally.of(laterGrowth), s.loadedTools()
	rest.Advice = "It is reminders and reasoning that the file does not record, and the error of winnow's estimates. A fold or a fresh start sheds it."
	for _, rise := range rises {
		tools := loaded[rise.Step]
		if len(named) == mostNamedRises || rise.Tokens < leastNamedRise && (tools == "" || rise.Tokens < leastLoaded) {
			rest.Count, rest.Tokens = 1, rest.Tokens+rise.Tokens
			continue
		}
		share := s.tariff.Held(int32(rise.Step), int32(len(s.OwnSteps())), int32(rise.Tokens))
		rise.ResentTokens, rise.Dollars = min(int(share.Tokens), rest.ResentTokens), min(share.Dollars, rest.Dollars)
		rest.ResentTokens, rest.Dollars = rest.ResentTokens-rise.ResentTokens, rest.Dollars-rise.Dollars
		named = append(named, s.explainRise(rise, tools))
	}
	if len(named) > 0 {
		rest.Name = "gradual growth"
	}
	tally.sources = append(tally.sources, named...)
}

// unloggedRises returns the rises from fixed to total that no later request gave back, largest first.
func (s *session) unloggedRises(fixed, total int) (rises []Source) {
	lasting, later := total, 0 // the least that the live requests from the index later on held
	fallTo := func(level int) {
		if level < lasting {
			rises, lasting = append(rises, Source{Kind: unloggedKind, Count: 1, Tokens: lasting - level, Step: later}), level
		}
	}
	for i, step := range slices.Backward(s.OwnSteps()) {
		if step.Live && step.Recorded() {
			if later > 0 {
				fallTo(max(fixed, s.unlogged[i]))
			}
			later = i
		}
	}
	fallTo(fixed)
	slices.SortStableFunc(rises, func(a, b Source) int { return b.Tokens - a.Tokens })
	return rises
}

// explainRise names a rise. Tools says whose definitions its step loaded, if any.
func (s *session) explainRise(rise Source, tools string) Source {
	step := rise.Step
	rise.Step = s.Number(step)
	rise.Name = fmt.Sprint("growth after step ", rise.Step)
	switch {
	case tools != "":
		rise.Name = fmt.Sprintf("%s loaded at step %d", tools, rise.Step)
		rise.Advice = "A tool search loaded these definitions, and they stay. Load only the tools that the task needs."
	case slices.Contains(s.Compactions, step) && !s.HasLedger(): // a fold reloads nothing
		rise.Advice = "It came back with the compaction, which reloads instructions, skills and recent files. A fresh start leaves the files out."
	default:
		rise.Advice = "The file does not record it; it may be a file or instructions that were attached, a server's tools, or reasoning. " +
			"A fold or a fresh start sheds it."
	}
	return rise
}

// loadedTools says, by step, whose definitions a tool search loaded.
func (s *session) loadedTools() map[int]string {
	loaded := map[int]string{}
	for _, i := range s.live {
		b := &s.Blocks[i]
		if !b.Fixed || !agent.LoadsTools(b.Tool) {
			continue
		}
		var servers []string
		for tool := range strings.FieldsSeq(s.Text(i)) {
			if server := shortQuote(agent.MCPServer(tool)); server != "" && !slices.Contains(servers, server) {
				servers = append(servers, server)
			}
		}
		if loaded[b.Step] = "tools"; len(servers) > 0 {
			loaded[b.Step] = "tools of MCP server " + display.List(servers, 2)
		}
	}
	return loaded
}
