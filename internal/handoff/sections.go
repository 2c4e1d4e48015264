package handoff

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/agent"
)

// The sections, in their order: the state that the log proves, then the story, and the request last, since models miss the middle.
const (
	unplaced = iota
	summarySection
	placeSection
	replySection
	changedSection
	commandsSection
	errorsSection
	doneSection
	planSection
	todoSection
	openSection
	factsSection
	notesSection
	goalSection
	abandonedSection
	wordsSection
	storySection
	readSection
	lastStepsSection
	latestSection
	comingSection
	nextSection
	sections
)

// headings are part of the stored format.
var headings = [sections]string{
	summarySection: "Summary", placeSection: "Workplace", replySection: "Where things stand", changedSection: "Files changed",
	commandsSection: "Commands", errorsSection: "Errors still open", doneSection: "Steps done", planSection: "Plan", todoSection: "To-do list",
	openSection: "Open items", factsSection: "Case facts", notesSection: "Notes from memory", goalSection: "Original goal",
	abandonedSection: "Tried and abandoned", wordsSection: "Standing instructions", storySection: "Outcomes and decisions",
	readSection: "Files read", lastStepsSection: "Last steps", latestSection: "Latest request", comingSection: "Coming request", nextSection: "Next",
}

// leads say what a heading alone would overstate.
var leads = [sections]string{
	replySection:     "What you said last, as of its step:",
	commandsSection:  "The last outcome of each, as of its step:",
	errorsSection:    "These failed, and were not seen to work since:",
	doneSection:      "These calls were already made:",
	openSection:      "The log does not show the end of these:",
	abandonedSection: "The user refused these calls:",
	wordsSection: "All that the user said in between, in order, each after the step of its number. " +
		"Some of it was for its moment, and later words override earlier ones.",
}

// arrange sets each entry's Part to its section.
func arrange(entries []account.Entry) {
	latest := latestRequest(entries)
	asked, goal := -1, goalOf(entries)
	if len(latest) > 0 {
		asked = entries[latest[0]].Step
	}
	for i := range entries {
		switch e := &entries[i]; {
		case slices.Contains(latest, i):
			e.Part = latestSection
		case i == goal:
			e.Part = goalSection
		case isFailure(e) && (e.Step > asked || e.Purpose >= agent.Format) && !putRight(e, entries[i+1:]):
			e.Part = errorsSection
		default:
			e.Part = sectionOf(e, e.Step > asked)
		}
	}
}

// isFailure reports whether a call that was to do something failed the last time that it was made.
func isFailure(e *account.Entry) bool {
	return e.Outcome == account.Failed && e.Kind != account.Received && !e.Looks && !e.Outdated
}

func sectionOf(e *account.Entry, sinceRequest bool) int {
	switch {
	case e.Kind.IsUsers():
		return wordsSection
	case e.Kind == account.Todo:
		return todoSection
	case e.IsOpen():
		return openSection
	case e.Outcome == account.Refused:
		return abandonedSection
	case e.Kind.IsChange():
		return changedSection
	case e.Kind == account.Read && e.Outcome == "":
		return readSection
	case e.Outdated, e.Looks:
	case e.Kind == account.Summary:
		return summarySection
	case e.Kind == account.Replied, e.Kind == account.Said:
		return replySection
	case e.Kind == account.Planned:
		return planSection
	case e.Kind == account.Ran:
		return commandsSection
	case e.Kind == account.Called:
		return doneSection
	}
	if sinceRequest {
		return lastStepsSection
	}
	return storySection
}

// latestRequest returns the user's last message, with those that came before it in a row without a reply.
func latestRequest(entries []account.Entry) (latest []int) {
	for i, e := range slices.Backward(entries) {
		if len(latest) > 0 && (e.Kind == account.Replied || e.Kind.IsRequest() && e.Part != unplaced && e.Part != latestSection) {
			break
		}
		if e.Kind.IsRequest() {
			latest = append(latest, i)
		}
	}
	slices.Reverse(latest)
	return latest
}

// goalOf returns the goal that the client set last, or else the first request that is more than a greeting, or -1.
func goalOf(entries []account.Entry) int {
	for i, e := range slices.Backward(entries) {
		if e.Kind == account.Goal {
			return i
		}
	}
	const longestGreeting = 9 // bytes
	if i := slices.IndexFunc(entries, func(e account.Entry) bool { return e.Kind.IsRequest() && len(e.Text) > longestGreeting }); i >= 0 {
		return i
	}
	return slices.IndexFunc(entries, func(e account.Entry) bool { return e.Kind.IsRequest() })
}

// putRight reports whether a later call did what a failed one was for, as tests after an edit do for a build.
// A narrower run, such as a test of one package, does not.
func putRight(failed *account.Entry, later []account.Entry) bool {
	const mostSearched = 500 // entries, which keeps the work linear
	was := agent.MainInvocation(agent.Invocations(failed.Command()))
	edited := false
	return len(later) > mostSearched || slices.ContainsFunc(later, func(e account.Entry) bool {
		edited = edited || e.Kind.IsChange()
		if e.Kind != failed.Kind || e.Outcome == account.Failed || e.Outcome == account.Refused || e.Outcome == account.Running {
			return false
		}
		if e.Kind != account.Ran {
			return e.Tool == failed.Tool && e.Outcome == ""
		}
		return slices.ContainsFunc(agent.Invocations(e.Command()), func(run agent.Invocation) bool {
			if was.Purpose < agent.Format {
				return run.Program == was.Program
			}
			return (run.Purpose == was.Purpose || run.Purpose > was.Purpose && edited) && !isNarrower(run, was)
		})
	})
}

// isNarrower reports whether a run names a target that another does not. Another value for an option that both have is no such target.
func isNarrower(run, other agent.Invocation) bool {
	for i := len(strings.Fields(run.Program)); i < len(run.Words); i++ {
		word, option := run.Words[i], run.Words[i-1]
		shared := slices.Contains(other.Words, word) || strings.HasPrefix(option, "-") && slices.Contains(other.Words, option)
		if !shared && !strings.HasPrefix(word, "-") && word != "." && word != "./..." {
			return true
		}
	}
	return false
}
