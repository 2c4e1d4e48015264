package account

import (
	"math"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// The tiers in which room is given out.
const (
	requestTier = iota // the running request
	wordsTier          // the user's other words
	summaryTier        // the latest summary
	planTier           // the open plan and tasks, work that is still running, refused calls, and the agent's last words
	storyTier          // all the rest, and what the user pasted earlier
	proseTier          // no entry's own: it raises the agent's words and subagents' reports above the rest of the story
	tiers
)

// weight says how much the next agent would miss an entry. With twice the weight, an entry
// is listed in half the room, and gets twice the bytes.
type weight struct {
	tier    int
	listing float64 // of being told at all
	text    float64 // of its text and output
}

// weigh weighs entries by their kind and their age. Request is the step that the running request follows.
func weigh(entries []Entry, request int) []weight {
	const (
		oldest      = 0.5 // of the newest's weight
		running     = 1.5 // for what came after the request
		latest      = 3.0 // more, for the very last step, and half of that latestSteps before it
		latestSteps = 3.0
		lastOfKind  = 20 // for listing the last test, build or lint
	)
	weights := make([]weight, len(entries))
	first, last := slices.IndexFunc(entries, func(e Entry) bool { return e.Kind.IsUsers() }), 0
	lastCheck := map[agent.Purpose]int{}
	for i := range entries {
		if last = max(last, entries[i].Step); entries[i].Kind == Ran && entries[i].Purpose >= agent.Build {
			lastCheck[entries[i].Purpose] = i
		}
	}
	for i := range entries {
		e, w := &entries[i], &weights[i]
		age := oldest + (1-oldest)*float64(i+1)/float64(len(entries))
		if e.Step > request {
			age *= running
		}
		if !e.Kind.IsChange() { // the agent has yet to act on the last results
			age *= 1 + latest*math.Exp2(-float64(last-e.Step)/latestSteps)
		}
		switch w.listing, w.text = weightsOf(e); {
		case e.Kind.IsRequest() && e.Step >= request:
			w.tier = requestTier
		case e.Kind.IsUsers():
			w.tier = wordsTier
		case e.Kind == Summary && !e.Outdated:
			w.tier = summaryTier
		case e.IsOpen(), e.Outcome == Refused, !e.Outdated && (e.Kind == Replied || e.Kind == Said || e.Kind == Planned && e.Outcome == "" && e.Step >= request):
			w.tier = planTier
		default:
			w.tier = storyTier
		}
		if check, found := lastCheck[e.Purpose]; found && check == i { // an older failure without it would mislead
			w.listing = max(w.listing, lastOfKind)
		}
		if i == first { // the first request usually sets the task
			age = max(age, running)
		}
		w.listing, w.text = age*w.listing, age*w.text
	}
	return weights
}

func weightsOf(e *Entry) (listing, text float64) {
	switch {
	case e.Kind.IsUsers():
		return 1, 2
	case e.Outcome == Running && e.IsOpen():
		return 100, 1
	case e.IsOpen():
		return 100, 4
	case (e.Kind == Planned && e.Outcome == "" || e.Kind == Replied || e.Kind == Said) && !e.Outdated:
		return 50, 8
	case e.Kind == Replied, e.Kind == Summary:
		return 4, 5
	case e.Subject == relayed:
		return 20, 8
	case e.Kind == Reported, e.Kind == Planned, e.fetched:
		return 1.5, 2.5
	case e.Kind == Said:
		return remarkWeight(e.Text), 2.5
	case e.Kind.IsChange():
		return 20, 1.5 * math.Sqrt(float64(min(e.Times, 4)))
	case e.Kind == Asked, e.Outcome == Refused:
		return 8, 1
	case e.Kind == Todo, e.Kind == Delegated, e.Kind == Received && e.Output != "":
		return 1.2, 0.4
	case e.Looks && e.Output == "", e.Kind == Received, e.Outcome == Failed && (e.Looks || agent.NeverRan(e.Output)):
		return 0.15, 0.3
	case e.Looks, e.Outdated:
		return 0.6, 0.6
	case e.HasEffect(), e.Purpose == agent.Rewrite:
		return 8, 1.2
	case e.Outcome == Failed && e.Purpose >= agent.Format:
		return 15, 3
	case e.Outcome == Failed:
		return 10, 1.5
	case e.Purpose >= agent.Format:
		return 3, 1.5
	}
	return 1.5, 0.8
}

// remarkWeight goes by length, since in any language a short remark mostly announces the next call.
func remarkWeight(remark string) float64 {
	const usual, most = 120, 2.5 // bytes, and weight
	weight := min(float64(len(remark))/usual, most)
	if strings.HasSuffix(remark, ":") && len(slices.Collect(texts.AllSentences(remark))) == 1 {
		weight /= 2
	}
	return weight
}

// Request returns the step that the running request follows, or math.MaxInt if the user has said nothing. A request takes in the
// messages that came in a row without a reply, and goes on through a short one that answers the agent's question or only says to go on.
func Request(entries []Entry) int {
	step, words, reply := math.MaxInt, "", ""
	for _, e := range slices.Backward(entries) {
		switch {
		case e.Kind == Replied && step != math.MaxInt && reply == "":
			reply = e.Text
		case !e.Kind.IsRequest():
		case step != math.MaxInt && e.Answered && (reply == "" && len(words) > longestNudge || !Continues(reply, words)):
			return step
		default:
			step, words, reply = e.Step, e.Text, ""
		}
	}
	return step
}

// longestNudge is the size in bytes of a message such as "ok, go on", which is too short to be a request.
const longestNudge = 16

// Continues reports whether the user's message after a reply goes on with the same request.
func Continues(reply, message string) bool {
	const longestAnswer = 300 // bytes
	return len(message) <= longestNudge || len(message) <= longestAnswer && texts.EndsWithQuestion(reply)
}
