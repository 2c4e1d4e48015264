package handoff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/texts"
)

// The text is a stored format: what is written today must parse for good. Sections
// hold entries as package account writes them, so no text from the session can close or forge one.
const (
	formatVersion = 2

	opening = "Prior session context:"
	tag     = "[winnow handoff/"
	stamp   = tag + "%d, through step %d]"
	preface = opening + " this handoff replaces the earlier part of our conversation. " + stamp

	sameGoal    = "It stands under Latest request, below."
	leftOutLine = "(%d more left out)"

	answered   = "You have answered that request."
	unfinished = "That request is not finished."
	resumed    = " The client then started more work, which is still under way."
	stillOpen  = " Some tasks or work in the background are still open."
	carryOn    = " Go on from here. Any later message is newer than all of this."
)

// String returns the handoff as Markdown. Call it on what Fit returns.
func (h *Handoff) String() string {
	return fmt.Sprintf(preface, formatVersion, h.Through) + "\n" + h.body() + section(nextSection, h.next())
}

// EmptyStart returns the opening of a session that carries nothing over, with the request that the user will send, if any.
func EmptyStart(coming string) string { return nothingCarried + comingText(coming) }

func comingText(request string) string {
	if request == "" {
		return ""
	}
	return section(comingSection, account.Fence(request))
}

func section(n int, body string) string {
	if body == "" {
		return ""
	}
	return "\n\n## " + headings[n] + "\n" + strings.TrimSuffix(body, "\n")
}

func (h *Handoff) body() string {
	var bodies [sections]strings.Builder
	for i := range h.Entries {
		e := &h.Entries[i]
		if bodies[e.Part].Len() == 0 && leads[e.Part] != "" {
			bodies[e.Part].WriteString(leads[e.Part] + "\n")
		}
		bodies[e.Part].WriteString(e.String())
	}
	for n, count := range h.leftOut {
		isMinor := n == storySection || n == readSection || n == lastStepsSection || n == todoSection // open tasks are told before all these
		if count > 0 && (!isMinor || bodies[n].Len() > 0) {
			fmt.Fprintf(&bodies[n], leftOutLine, count)
		}
	}
	for _, field := range h.placeFields() {
		if *field.value != "" {
			bodies[placeSection].WriteString("- " + field.label + ": " + texts.Defuse(display.Line(*field.value)) + "\n")
		}
	}
	if bodies[goalSection].Len() == 0 && len(h.in(latestSection)) > 0 {
		bodies[goalSection].WriteString(sameGoal)
	}
	// The first step of the next history, the acknowledgement, stands for the last one here.
	facts := h.Facts
	facts.StepsBefore = h.Through - 1
	bodies[factsSection].WriteString(facts.String())
	bodies[notesSection].WriteString(h.Notes)

	text := account.Legend(h.Place.Root, h.recallRoutes())
	for n := range bodies {
		text += section(n, bodies[n].String())
	}
	return text + comingText(h.Coming)
}

const earlierRoute = "; before that, "

// recallRoutes says how to recall from the session before, and from the last few that earlier handoffs stood for.
func (h *Handoff) recallRoutes() string {
	const most = 4
	routes := slices.Compact(strings.Split(h.RecallWith+earlierRoute+h.recalledWith, earlierRoute))
	routes = slices.DeleteFunc(routes, func(route string) bool { return route == "" })
	return strings.Join(routes[:min(len(routes), most)], earlierRoute)
}

type placeField struct {
	label string
	value *string
}

func (h *Handoff) placeFields() []placeField {
	p := &h.Place
	return []placeField{{"folder", &p.Folder}, {"branch", &p.Branch}, {"worktree", &p.Worktree}, {"pull request", &p.PullRequest}}
}

// in returns the entries of a section.
func (h *Handoff) in(section int) (entries []account.Entry) {
	for _, e := range h.Entries {
		if e.Part == section {
			entries = append(entries, e)
		}
	}
	return entries
}

func (h *Handoff) isAnswered() bool {
	return !slices.ContainsFunc(h.Entries, func(e account.Entry) bool { return e.Part == latestSection && !e.Answered })
}

func (h *Handoff) next() string {
	switch {
	case len(h.in(latestSection)) == 0:
		return carryOn[1:]
	case !h.isAnswered():
		return unfinished + carryOn
	case slices.ContainsFunc(h.in(replySection), func(e account.Entry) bool { return e.Kind == account.Replied && e.Step < h.Through }):
		return answered + resumed + carryOn
	case slices.ContainsFunc(h.Entries, func(e account.Entry) bool { return e.IsOpen() }):
		return answered + stillOpen + carryOn
	}
	return answered + carryOn
}
