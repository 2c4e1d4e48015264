package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/transcript"
)

// entriesShare is the part of the room that goes to entries before any line is quoted. What quotations leave goes to entries too.
const entriesShare = 0.5

// History is what ledgers are written from.
type History struct {
	Transcript *transcript.Transcript
	// Text returns the text of a result or an injected block, without any placeholder.
	Text func(block int) string
	// Numbers is StepNumbers.
	Numbers []int
	// Request is the number of the step after which the running request was made.
	Request int
	// Needless holds the results that later ones have outdated, which are not quoted.
	Needless map[int]bool
	// Notes knows what stays visible, and what the user and the agent have mentioned.
	Notes *digest.Notes
}

// Fill gives each ledger the entries for its run of blocks. Together they take about the room, in tokens,
// beside their tags. The entries come first, by importance; then one choice of lines is made across all runs.
func (h *History) Fill(ledgers []Ledger, runs [][]int, room int) {
	byRun := make([][]*event, len(runs))
	for n, blocks := range runs {
		byRun[n] = h.eventsOf(blocks)
	}
	events := slices.Concat(byRun...)
	markLaterWorked(events)
	h.markCurrent(events)
	waiting := rank(events)

	waiting, spent := h.list(waiting, int(entriesShare*float64(room)))
	for _, e := range events {
		if e.listed {
			h.Notes.Show(e.Subject + "\n" + strings.Join(e.Quotes, "\n"))
		}
	}
	spent += h.quote(events, room-spent)
	// An entry with quotations gets no more detail, which they may hold already.
	h.list(slices.DeleteFunc(waiting, func(c choice) bool { return c.detail != briefly && len(c.Quotes) > 0 }), room-spent)

	// A text counts a little differently from the sum of its lines.
	for _, l := range ledgers {
		room += h.Transcript.Tokenizer().Count(l.String())
	}
	for {
		over := -room
		for n, events := range byRun {
			ledgers[n].Entries = listed(events)
			over += h.Transcript.Tokenizer().Count(ledgers[n].String())
		}
		if over <= 0 || !h.trim(events, over) {
			return
		}
	}
}

func listed(events []*event) (entries []Entry) {
	for _, e := range events {
		if e.listed {
			entries = append(entries, e.Entry)
		}
	}
	return entries
}

// trim takes back about so many tokens, and reports whether there were any: the last of
// several quotations under each entry from the oldest on, and failing those the least important entries.
func (h *History) trim(events []*event, tokens int) bool {
	left := tokens
	for _, e := range events {
		if last := len(e.Quotes) - 1; e.listed && last > 0 && left > 0 {
			left, e.Quotes = left-h.Transcript.Tokenizer().Count(quoteMark+e.Quotes[last]+"\n"), e.Quotes[:last]
		}
	}
	if left < tokens {
		return true
	}
	byImportance := func(a, b *event) int { return cmp.Compare(a.importance(), b.importance()) }
	for _, e := range slices.SortedStableFunc(slices.Values(events), byImportance) {
		if e.listed && left > 0 {
			left, e.listed = left-h.size(e.Entry), false
		}
	}
	return left < tokens
}

func markLaterWorked(events []*event) {
	worked := map[eventKey]bool{}
	for _, e := range slices.Backward(events) {
		key := eventKey{verb: e.Verb, tool: e.Tool, subject: e.Subject}
		e.laterWorked = e.Outcome == Failed && worked[key]
		worked[key] = worked[key] || e.Outcome == ""
	}
}

// markCurrent marks what the agent still works from: the open entries of its to-do list, and the running request's latest plan.
func (h *History) markCurrent(events []*event) {
	closed, hasPlan := map[string]bool{}, false
	for _, e := range slices.Backward(events) {
		switch {
		case e.Verb != Planned || e.Outcome != "":
		case agent.IsTodoTool(e.Tool):
			todo := agent.TodoOf(agent.TodoArguments(e.Subject), strings.Join(e.Quotes, "\n"))
			if _, known := closed[todo.ID]; !known && todo.Status != "" {
				closed[todo.ID] = todo.Status != agent.Pending && todo.Status != agent.InProgress
			}
			e.current = todo.ID != "" && !closed[todo.ID]
		case !hasPlan:
			e.current, hasPlan = e.Step > h.Request, true
		}
	}
}

// importance says how much the next agent would miss an entry, from 0 to 10.
func (e *event) importance() float64 {
	switch looks := e.Verb == Read || e.Verb == Ran && agent.OnlyLooks(e.Subject); {
	case e.current, e.Verb == Asked || e.Outcome == Refused && len(e.Quotes) > 0: // what the agent works from, or the user's own decision
		return 10
	case e.trivial, agent.IsSearchTool(e.Tool): // a search is told only with what it found
		return 0
	case e.Verb == Replied, e.Verb == Edited, e.Verb == Wrote, e.Verb == Deleted:
		return 9
	case e.Verb == Ran && e.Outcome == "" && agent.ChangesProject(e.Subject):
		return 8
	case e.Verb == Planned:
		return 7
	case looks:
		return 1.5
	case e.laterWorked:
		return 3
	case e.Outcome != "":
		return 7
	case e.Verb == Ran, e.Verb == Called:
		return min(4+float64(e.Times), 8) // what is run again and again is how this project is built and tested
	case e.Verb == Said && isFinding(e.Subject):
		return 6.5
	case e.Verb == Said:
		return 3
	}
	return 1
}

// choice is to list an event with some detail, or to add that to a listed one.
type choice struct {
	*event
	detail detail
	worth  float64
}

type detail uint8

const (
	briefly detail = iota
	withFullerSubject
	withGist
	withEnding
)

// rank orders the choices by importance. The oldest event counts for about half of what it would as the newest.
func rank(events []*event) (choices []choice) {
	const fullerWorth, endingWorth, gistWorth, publishedWorth = 0.55, 0.65, 6, 8
	const currentWorth = 20 // above any importance, with its fuller subject too
	const earliest = 6      // events, among which a gist may be the task itself
	for n, e := range events {
		recency := 0.55 + 0.45*float64(n+1)/float64(len(events))
		worth := e.importance() * recency
		if e.current {
			worth = currentWorth
		}
		if worth > 0 {
			choices = append(choices, choice{e, briefly, worth})
		}
		if e.fuller != "" {
			choices = append(choices, choice{e, withFullerSubject, fullerWorth * worth})
		}
		if namesPublished(e.ending) {
			choices = append(choices, choice{e, withEnding, publishedWorth * recency})
		} else if e.ending != "" && worth > 0 {
			choices = append(choices, choice{e, withEnding, endingWorth * worth})
		}
		if e.gist != "" && n < earliest {
			recency = 1
		}
		if e.gist != "" {
			choices = append(choices, choice{e, withGist, gistWorth * recency})
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.worth, a.worth) })
	return choices
}

// list makes the choices that fit the room, in order, and returns the others.
func (h *History) list(choices []choice, room int) (left []choice, spent int) {
	const leastEntry = 5 // tokens
	for n, c := range choices {
		if room-spent < leastEntry {
			return append(left, choices[n:]...), spent
		}
		entry, after, was := c.Entry, c.after, 0
		switch c.detail {
		case withFullerSubject:
			entry.Subject, after = c.fuller, c.afterFuller
		case withGist:
			entry.Quotes = append(slices.Clip(entry.Quotes), c.gist)
		case withEnding:
			entry.Quotes = append(slices.Clip(entry.Quotes), c.ending)
		}
		if c.listed {
			was = h.size(c.Entry)
		}
		if cost := h.size(entry) - was; cost > room-spent {
			left = append(left, c)
		} else {
			c.Entry, c.after, c.listed, spent = entry, after, true, spent+cost
		}
	}
	return left, spent
}

func (h *History) size(e Entry) int {
	count := h.Transcript.Tokenizer().Count
	size := count(e.heading())
	for _, quote := range e.Quotes {
		size += count(quoteMark + quote + "\n")
	}
	return size
}

// quote adds the lines likeliest to be needed, and lists the events that they stand under.
func (h *History) quote(events []*event, room int) (spent int) {
	var sources []digest.Source
	var owners []*event
	step := 0
	for _, e := range events {
		if len(e.sources) > 0 {
			step = e.sources[len(e.sources)-1].Step
		}
		if text := e.after; text != "" {
			e.sources = append(e.sources, digest.Source{Text: func() string { return text }, Step: step, Tokens: h.Transcript.Tokenizer().Count(text)})
		}
		heading := 0
		if !e.listed && len(e.sources) > 0 {
			heading = h.size(e.Entry)
		}
		for _, source := range e.sources {
			source.Heading = heading
			sources, owners = append(sources, source), append(owners, e)
		}
	}
	for n, lines := range h.Notes.Excerpt(sources, room) {
		e := owners[n]
		if len(lines) > 0 && !e.listed {
			e.listed, spent = true, spent+h.size(e.Entry)
		}
		for _, line := range lines {
			if len(e.Quotes) == 0 || !strings.Contains(e.Quotes[0], line) { // a diagnosis or a gist may have it
				e.Quotes, spent = append(e.Quotes, line), spent+h.Transcript.Tokenizer().Count(quoteMark+line+"\n")
			}
		}
	}
	return spent
}
