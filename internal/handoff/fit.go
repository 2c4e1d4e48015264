package handoff

import (
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/texts"
)

// The longest that an entry gets, in bytes, however much room there is.
const (
	longestAsked   = 500
	longestOutcome = 1000
	longestReply   = 3000
	mostFilesRead  = 20
)

// Each section's claim on the room. What one does not need goes to the others.
const (
	summaryShare      = 50
	seenShare         = 15 // more, for the facts that were only seen in tool results
	factsShare        = 40
	changedShare      = 30
	outcomesShare     = 40
	requestShare      = 15
	replyShare        = 15
	instructionsShare = 15
	todoShare         = 10
	errorsShare       = 8
	doneShare         = 8
	readShare         = 3
)

// Fit returns the handoff cut down to limit tokens. Pins, notes and the latest
// request stay even if they exceed it. The result can Absorb more, and repeating
// that keeps the work of a whole session linear.
func (h *Handoff) Fit(limit int, count func(string) int) *Handoff {
	const (
		leastRequest  = 100 // tokens
		requestOfAll  = 0.5
		bytesPerToken = 8 // more than any text has
	)
	floor := max(leastRequest, int(requestOfAll*float64(limit)))
	request := largest(min(len(h.Latest), floor*bytesPerToken), func(n int) bool { return count(texts.Shorten(h.Latest, n)) <= floor })
	if request < len(h.Latest) { // it cannot be whole, so it need not crowd out the rest
		request /= 2
	}
	whole := *h
	whole.Changed.Paths = h.changed.paths()
	whole.Read.Paths = without(h.read.paths(), whole.Changed.Paths)
	whole.Errors = slices.DeleteFunc(slices.Clone(h.Errors), h.movedOn)
	whole.Open = openItemsIn(texts.Defuse(h.Reply.Text))
	ranking := h.Facts.Ranked()
	most := limit*bytesPerToken/requestShare + 1
	if all := whole.within(most, request, ranking); count(all.String()) <= limit {
		return all
	}
	unit := largest(most, func(unit int) bool { return count(whole.within(unit, request, ranking).String()) <= limit })
	return whole.within(unit, request, ranking)
}

// without drops the paths that are among others, be they relative or absolute.
func without(paths, others []string) []string {
	endings := map[string]bool{}
	for _, other := range others {
		for found := true; found; _, other, found = strings.Cut(other, "/") {
			endings[other] = true
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return endings[path] })
}

// largest returns the greatest n up to most that fits, or 0.
func largest(most int, fits func(n int) bool) int {
	return sort.Search(most, func(n int) bool { return !fits(n + 1) })
}

// within gives each section its share times unit bytes.
func (h *Handoff) within(unit, request int, ranking facts.Ranking) *Handoff {
	factsUnit := unit
	if len(h.Changed.Paths) > 0 { // the state of such work is in its files
		factsUnit = unit / 3
	}
	fitted := &Handoff{
		Through:      h.Through,
		Summary:      shorten(h.Summary, summaryShare*unit),
		Reply:        Said{h.Reply.Step, shorten(h.Reply.Text, min(replyShare*unit, longestReply))},
		Outcomes:     fitOutcomes(h.Outcomes, outcomesShare*unit),
		Goal:         shorten(h.Goal, requestShare*unit),
		Instructions: fitInstructions(h.Instructions, instructionsShare*unit),
		Done:         fitWork(h.Done, doneShare*unit),
		Changed:      h.Changed.fit(changedShare*unit, len(h.Changed.Paths), true),
		Read:         h.Read.fit(readShare*unit, mostFilesRead, false),
		Errors:       newest(h.Errors, errorsShare*unit, callLine),
		Todo:         fitTodo(h.Todo, todoShare*unit),
		Notes:        h.Notes,
		Latest:       texts.Shorten(h.Latest, max(request, requestShare*unit)),
		Facts:        *ranking.About(factsShare*factsUnit, seenShare*factsUnit),
		progress:     progress{asked: h.asked, message: h.message, command: h.command, concluded: h.concluded, summarized: h.summarized},
	}
	if h.Goal == h.Latest {
		fitted.Goal = fitted.Latest
	}
	if h.concluded {
		fitted.Open = newest(h.Open, errorsShare*unit, texts.Quote)
		if len(h.Reply.Text) > longestSentence {
			fitted.Outcomes = fitOutcomes(slices.DeleteFunc(slices.Clone(h.Outcomes), func(o Outcome) bool { return o.passing }), outcomesShare*unit)
		}
	} else {
		fitted.LastCalls = newest(h.LastCalls, errorsShare*unit, callLine)
	}
	fitted.index()
	return fitted
}

// index rebuilds what extraction looks things up in.
func (h *Handoff) index() {
	h.tools = map[string]int{}
	for i, work := range h.Done {
		h.tools[work.Tool] = i
	}
	for _, path := range h.Changed.Paths {
		h.changed.use(path)
	}
	for _, path := range h.Read.Paths {
		h.read.use(path)
	}
}

// shorten leaves out a text that would have too little left to mean anything.
func shorten(text string, n int) string {
	const shortest = 60
	if n < min(len(text), shortest) {
		return ""
	}
	return texts.Shorten(text, n)
}

// newest returns the last items whose lines fit in room bytes.
func newest[T any](items []T, room int, line func(T) string) []T {
	first := len(items)
	for ; first > 0; first-- {
		if room -= len(line(items[first-1])); room < 0 {
			break
		}
	}
	return append([]T{}, items[first:]...)
}

// fitOutcomes gives older outcomes less room than newer ones, and then drops the least.
func fitOutcomes(outcomes []Outcome, room int) []Outcome {
	const shortest, overhead, mostFindings = 160, 35, 8
	fitted, size, findings := slices.Clone(outcomes), 0, 0
	for i, o := range slices.Backward(outcomes) {
		if o.isFinding() {
			findings++
			if findings > mostFindings {
				fitted = slices.Delete(fitted, i, i+1)
			}
		}
	}
	for i := range fitted {
		o, age := &fitted[i], len(fitted)-1-i
		n := max(shortest, min(longestOutcome, room/4)*2/(2+age))
		if o.From == FromSummary {
			n = max(n, min(longestOutcome, room/4))
		}
		o.Asked, o.Text = texts.Clip(o.Asked, min(longestAsked, max(n, room/8))), cut(o.Text, n)
		size += len(o.Asked) + len(o.Text) + overhead
	}
	for size > room {
		i := least(fitted)
		size -= len(fitted[i].Asked) + len(fitted[i].Text) + overhead
		fitted = slices.Delete(fitted, i, i+1)
	}
	return fitted
}

func fitInstructions(instructions []string, room int) []string {
	kept := slices.Clone(instructions)
	for len(strings.Join(kept, "- \n")) > room {
		kept = slices.Delete(kept, len(kept)/2, len(kept)/2+1)
	}
	return kept
}

// fitWork drops subjects first, and then the tools that were used least.
func fitWork(done []Work, room int) []Work {
	done = slices.SortedStableFunc(slices.Values(done), func(a, b Work) int { return b.Calls - a.Calls })
	for subjects := mostSubjects; ; subjects /= 2 {
		for i := range done {
			done[i].Subjects = slices.Clone(done[i].Subjects[max(0, len(done[i].Subjects)-subjects):])
		}
		n := len(newest(done, room, workLine))
		if n == len(done) || subjects == 0 {
			return done[:n]
		}
	}
}

// fitTodo keeps what is left to do ahead of what is done.
func fitTodo(todo []Task, room int) []Task {
	const mostCompleted = 5
	kept, open := slices.Clone(todo), 0
	for _, task := range todo {
		if task.Status != completed {
			open++
		}
	}
	for len(kept) > open+mostCompleted || len(newest(kept, room, taskLine)) < len(kept) {
		i := slices.IndexFunc(kept, func(t Task) bool { return t.Status == completed })
		if i < 0 {
			i = len(kept) - 1
		}
		kept = slices.Delete(kept, i, i+1)
	}
	return kept
}

// fit abbreviates the paths' folder, unless they are wanted whole and fit so, and then drops the oldest.
func (f Files) fit(room, most int, whole bool) Files {
	fitted := Files{Paths: f.Paths[max(0, len(f.Paths)-most):]}
	if !whole || len(newest(fitted.Paths, room, fitted.line)) < len(fitted.Paths) {
		fitted.root = commonFolder(newest(fitted.Paths, room, path.Base))
	}
	fitted.Paths = newest(fitted.Paths, room, fitted.line)
	fitted.LeftOut = f.LeftOut + len(f.Paths) - len(fitted.Paths)
	return fitted
}

// commonFolder returns the folder whose abbreviation saves most.
func commonFolder(paths []string) (best string) {
	saved := map[string]int{}
	for _, name := range paths {
		for i := 1; i < len(name); i++ {
			if name[i] != '/' && name[i] != '\\' {
				continue
			}
			folder := name[:i]
			if _, seen := saved[folder]; !seen {
				saved[folder] = -2*len(folder) - len(rootLine)
			}
			if saved[folder] += len(folder); saved[folder] > saved[best] {
				best = folder
			}
		}
	}
	return best
}
