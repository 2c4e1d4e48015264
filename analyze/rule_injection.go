package analyze

import (
	"fmt"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/transcript"
)

// One origin of injected text is heavy from leastInjected tokens and one part in injectedShare of the context.
const (
	leastInjected = 3000
	injectedShare = 50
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
		return weightiest(findings)
	},
}

func (s *session) injectionFinding(origin string, blocks []int) Finding {
	f := Finding{Tokens: s.tokensOf(blocks), Subject: sourceKey{name: origin}.shownName(), Places: s.places(blocks), Advice: injectionAdvice(origin)}
	f.Message = fmt.Sprintf("The client added “%s” %s, which is %d%% of the context.", f.Subject, byCount(len(blocks), "once", "%d times"), s.percent(f.Tokens))
	if owners := s.heaviestOwners(origin, blocks); len(owners) > 0 {
		f.Message += " The largest parts are those of " + display.List(owners, 3) + "."
	}
	if role := agent.RoleOf(origin); role == agent.OneOff || role == agent.Reminder && len(blocks) > 1 {
		f.Fix = s.firstCommandFor(blocks)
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
		phrases = append(phrases, fmt.Sprintf("%s (%s)", shortQuote(owner.Name), display.Tokens(owner.Tokens)))
	}
	return phrases
}

// injectionAdvice says what to trim so that an origin sends less.
func injectionAdvice(origin string) string {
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
