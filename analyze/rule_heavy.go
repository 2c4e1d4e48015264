package analyze

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/transcript"
)

// Calls or thinking are heavy from leastHeavy tokens and heavyPercent of the context.
const (
	leastHeavy   = 5000
	heavyPercent = 15
)

var heavyInputs = rule{
	Rule: Rule{"heavy-inputs", "The arguments of calls take a large part of the context."},
	find: func(s *session) []Finding {
		if !s.isHeavy(transcript.ToolUse) {
			return nil
		}
		calls := s.liveWhere(func(b *transcript.Block) bool { return b.Kind == transcript.ToolUse })
		worst := s.bySource[slices.IndexFunc(s.bySource, func(source Source) bool { return source.Kind == transcript.ToolUse.String() })]
		f := Finding{Tokens: s.tokensOf(calls), Subject: worst.Name, Places: s.places(calls), Fix: s.firstCommandFor(calls)}
		f.Message = fmt.Sprintf("The arguments of calls are %d%% of the context. %s of them are in %s of %s.",
			s.percent(f.Tokens), display.Tokens(worst.Tokens), display.Plural(worst.Count, "call"), shortQuote(worst.Name))
		largest := slices.IndexFunc(f.Places, func(place Place) bool { return place.Tool == worst.Name })
		f.Advice = s.inputsAdvice(calls[largest])
		return []Finding{f}
	},
}

// inputsAdvice says how calls like this one could be shorter.
func (s *session) inputsAdvice(call int) string {
	tool, arguments := s.Blocks[call].Tool, s.Arguments(call)
	files := agent.Files(tool, arguments)
	switch {
	case agent.IsSubagent(tool):
		return "Have the agent put what its subagents share in a file, and name the file in their prompts."
	case len(agent.Commands(arguments)) > 0:
		return "Have the agent keep a long script in a file, and run that again."
	case len(files) > 0 && files[0].Action == agent.Write:
		return "Have the agent change a file with edits once it exists, and leave large new files to a subagent."
	case len(files) > 0:
		return "Each edit carries its old and its new text. Have the agent make mechanical changes with a script or a formatter."
	}
	return s.forUser(remedies{
		client:    "Have the agent pass a file's name in place of its content, where the tool takes one.",
		developer: "Let the tool take a change or a reference in place of the whole content.",
	})
}

var heavyThinking = rule{
	Rule: Rule{"heavy-thinking", "Thinking takes a large part of the context."},
	find: func(s *session) []Finding {
		if !s.isHeavy(transcript.Thinking) {
			return nil
		}
		thoughts := s.liveWhere(func(b *transcript.Block) bool { return b.Kind == transcript.Thinking || b.Reasoning > 0 })
		f := Finding{Tokens: s.size.ByKind[transcript.Thinking], Places: s.places(thoughts), Fix: s.firstCommandFor(thoughts)}
		f.Message = fmt.Sprintf("Thinking is %d%% of the context, and this model reads it again with every request", s.percent(f.Tokens))
		if !s.Model.KeepsThinking {
			f.Message += " until the next prompt"
		}
		f.Message += "."
		f.Advice = s.forUser(remedies{
			claudeCode: "For routine work, choose a lower effort in /model.",
			codex:      "For routine work, choose a lower reasoning effort in /model.",
			client:     "For routine work, lower the client's thinking setting.",
			developer:  "For routine work, ask for a lower reasoning effort.",
		})
		return []Finding{f}
	},
}

func (s *session) isHeavy(kind transcript.Kind) bool {
	tokens := s.size.ByKind[kind]
	return tokens >= leastHeavy && s.percent(tokens) >= heavyPercent
}
