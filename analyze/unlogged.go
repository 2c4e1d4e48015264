package analyze

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// Growth that the file lacks is a source of its own from leastNamedRise tokens, or leastLoaded where tools were just loaded.
	leastNamedRise = 1000
	leastLoaded    = 200
	mostNamedRises = 10
)

// unloggedSources divides what recorded usage shows beyond the file into the
// fixed prompt, which the first request held already, and the growth since.
func (s *session) unloggedSources() []Source {
	total := s.size.Unlogged
	if total <= 0 {
		return nil
	}
	if len(s.unlogged) == 0 { // there is no request to tell the parts by
		return []Source{s.unloggedSource("records that were not understood", total, 0)}
	}
	first := slices.IndexFunc(s.OwnSteps(), func(step transcript.Step) bool { return step.Recorded() })
	fixed := s.unloggedSource("fixed prompt", min(total, max(0, s.unlogged[max(0, first)])), 0)
	fixed.Advice = s.forUser(remedies{
		claudeCode: "It is Claude Code's prompt and tools, your MCP servers' tools and CLAUDE.md. " +
			"/context lists them; turn off servers in /mcp and shorten CLAUDE.md.",
		codex:     "It is the definitions of Codex's tools and of your MCP servers' tools. Turn off the servers that you do not need in config.toml.",
		client:    "It is the client's prompt, tools and instruction files. Turn off the servers that you do not need, and shorten the files.",
		developer: "It is the system prompt and the tool definitions. Save them with the messages to see each one's size.",
	})
	if s.Rules.Partial {
		fixed.Name, fixed.Advice = "fixed prompt and earlier history", "This history goes on from one that is kept elsewhere. Analyze that one to see its parts."
	}
	sources := []Source{fixed}
	gradual := Source{
		Kind: unloggedKind, Name: "gradual growth", Count: 1,
		Advice: "It is reminders and reasoning that the file does not record, and the error of winnow's estimates. A fresh start sheds it.",
	}
	loaded := s.loadedTools()
	for _, rise := range s.unloggedRises(fixed.Tokens, total) {
		if tools := loaded[rise.Step]; len(sources) <= mostNamedRises && (rise.Tokens >= leastNamedRise || tools != "" && rise.Tokens >= leastLoaded) {
			sources = append(sources, s.explainRise(rise, tools))
			continue
		}
		gradual.Tokens += rise.Tokens
		gradual.ResentTokens += rise.ResentTokens
		gradual.Dollars += rise.Dollars
	}
	return append(sources, gradual)
}

// unloggedSource describes tokens that every request after a step held.
func (s *session) unloggedSource(name string, tokens, step int) Source {
	held := transcript.Block{Tokens: tokens, Step: step, Until: len(s.OwnSteps())}
	return Source{Kind: unloggedKind, Name: name, Count: 1, Tokens: tokens, Step: step, ResentTokens: tokens * held.Resent(), Dollars: s.bill.dollarsFor(&held)}
}

// unloggedRises returns the rises from fixed to total that no later request gave back, largest first.
func (s *session) unloggedRises(fixed, total int) (rises []Source) {
	lasting, later := total, 0 // the least that the live requests from the index later on held
	fallTo := func(level int) {
		if level < lasting {
			rises, lasting = append(rises, s.unloggedSource("", lasting-level, later)), level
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
	rise.Name = fmt.Sprint("growth after step ", s.Number(step))
	switch {
	case tools != "":
		rise.Name = fmt.Sprintf("%s loaded at step %d", tools, s.Number(step))
		rise.Advice = "A tool search loaded these definitions, and they stay. Load only the tools that the task needs."
	case s.foldedAfter(step):
		rise.Name = "growth before the fold"
		rise.Advice = "It built up over the steps that winnow folded, and is taken to stay. The next request will show how much of it does."
	case slices.Contains(s.Compactions, step):
		rise.Advice = "It came back with the compaction, which reloads instructions, skills and recent files. A fresh start leaves the files out."
	default:
		rise.Advice = "The file does not record it; it may be a file or instructions that were attached, a server's tools, or reasoning. A fresh start sheds it."
	}
	return rise
}

// foldedAfter reports whether the compaction after a step is winnow's, and not the client's.
func (s *session) foldedAfter(step int) bool {
	return slices.Contains(s.Compactions, step) &&
		slices.ContainsFunc(s.Live, func(i int) bool { return s.Blocks[i].IsLedger() && s.Blocks[i].Step == step })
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
