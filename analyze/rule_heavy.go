package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
		f := Finding{Tokens: s.tokensOf(calls), Subject: worst.Name, Places: s.places(calls), Fix: s.deepFor(calls)}
		f.Message = fmt.Sprintf("The arguments of calls are %d%% of the context. %s of them are in %s of %s.",
			s.percent(f.Tokens), display.Tokens(worst.Tokens), display.Plural(worst.Count, "call"), phrase(worst.Name))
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
		f := Finding{Tokens: s.size.ByKind[transcript.Thinking], Places: s.places(thoughts), Fix: s.deepFor(thoughts)}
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

// One origin of injected text is heavy from leastInjected tokens and one part in injectedShare of the context.
const (
	leastInjected = 3000
	injectedShare = 50
	mostOrigins   = 3 // bounds the findings of the rule
)

var heavyInjection = rule{
	Rule: Rule{"heavy-injection", "A hook, a list, a reminder or other text that the client adds takes a large part of the context."},
	find: func(s *session) (findings []Finding) {
		byOrigin := map[string][]int{}
		for _, i := range s.liveWhere(func(b *transcript.Block) bool { return b.Origin != "" }) {
			byOrigin[s.Blocks[i].Origin] = append(byOrigin[s.Blocks[i].Origin], i)
		}
		for origin, blocks := range byOrigin {
			if s.tokensOf(blocks) >= max(leastInjected, s.size.Tokens/injectedShare) {
				findings = append(findings, s.injectionFinding(origin, blocks))
			}
		}
		slices.SortFunc(findings, func(a, b Finding) int { return cmp.Or(b.Tokens-a.Tokens, strings.Compare(a.Subject, b.Subject)) })
		return findings[:min(len(findings), mostOrigins)]
	},
}

func (s *session) injectionFinding(origin string, blocks []int) Finding {
	f := Finding{Tokens: s.tokensOf(blocks), Subject: sourceKey{name: origin}.shownName(), Places: s.places(blocks), Advice: s.injectionAdvice(origin)}
	f.Message = fmt.Sprintf("The client added “%s” %s, which is %d%% of the context.", f.Subject, either(len(blocks), "once", "%d times"), s.percent(f.Tokens))
	if owners := s.heaviestOwners(origin, blocks); len(owners) > 0 {
		f.Message += " The largest parts are those of " + listed(owners, 3) + "."
	}
	if role := agent.RoleOf(origin); role == agent.OneOff || role == agent.Reminder && len(blocks) > 1 {
		f.Fix = s.deepFor(blocks)
	}
	return f
}

// heaviestOwners names the servers or plugins that add most to a list, each with its tokens.
func (s *session) heaviestOwners(origin string, blocks []int) (phrases []string) {
	if !agent.HasOwners(origin) {
		return nil
	}
	var tally sourceTally
	for _, i := range blocks {
		text := s.Text(i)
		for _, owned := range agent.Owners(origin, text) {
			if owned.Owner != "" {
				tally.add(share{sourceKey{name: owned.Owner}, s.Blocks[i].Tokens * owned.Bytes / len(text)})
			}
		}
	}
	for _, owner := range tally.ranked() {
		phrases = append(phrases, fmt.Sprintf("%s (%s)", phrase(owner.Name), display.Tokens(owner.Tokens)))
	}
	return phrases
}

// injectionAdvice says what to trim so that an origin sends less.
func (s *session) injectionAdvice(origin string) string {
	if _, isHook := agent.HookOf(origin); isHook {
		return "Have this hook print less, or remove it from your settings or with its plugin; /hooks shows where it is set."
	}
	if agent.RoleOf(origin) == agent.Skill {
		return "Shorten the skill, and move its reference material to files that the agent reads when it needs them."
	}
	switch origin {
	case agent.OriginSkillList, agent.OriginAgentList, agent.OriginPluginList:
		return "Turn off the plugins that this project does not need, and shorten the descriptions of your own skills and agents."
	case agent.OriginToolList, agent.OriginMCPInstructions:
		return "Turn off the MCP servers that this project does not need; /mcp lists them."
	case agent.OriginInstructions:
		return "Shorten the instructions file, and move what few tasks need to files that it names."
	case agent.OriginEditedFile:
		return "The client sends a file again when something else changes it. Run formatters and generators once at the end, not after each edit."
	case agent.OriginTaskReminder:
		return "The reminder repeats the whole task list. Ask the agent to delete the tasks that are done."
	case agent.OriginNotification:
		return "Ask subagents and background tasks for conclusions, with the detail left in a file."
	case agent.OriginDiagnostics:
		return "Turn off the language server's hints, or its plugin, if the agent runs the compiler anyway."
	case agent.OriginAttachedFile, agent.OriginEditor:
		return "Name a file in place of attaching or selecting all of it, so that the agent reads only what it needs."
	case agent.OriginCommandOutput:
		return "Pipe the commands that you run in the client through tail or grep."
	}
	return "Start a new session for each task, which leaves this text behind."
}
