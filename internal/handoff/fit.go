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
	longestAnswer  = 2200 // the outcome that the latest request follows
	longestReply   = 6000
	mostFilesRead  = 12
)

// Each section's claim on the room. What one does not need goes to the others.
const (
	summaryShare      = 50
	seenShare         = 15 // more, for the facts that were only seen in tool results
	factsShare        = 40
	changedShare      = 45
	outcomesShare     = 40
	requestShare      = 15
	replyShare        = 15
	instructionsShare = 15
	todoShare         = 10
	openShare         = 8
	errorsShare       = 15
	doneShare         = 8
	readShare         = 6
	commandsShare     = 25
	remarksShare      = 20
	callsShare        = 8
	abandonedShare    = 12
)

// Fit returns the handoff cut down to limit tokens. Pins, notes and the latest
// request stay even if they exceed it. The result is only for writing out.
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
	whole.listFiles()
	whole.Open = openItemsIn(texts.Defuse(h.Reply.Text))
	ranking := h.Facts.Ranked()
	most := limit*bytesPerToken/requestShare + 1
	if all := whole.within(most, request, ranking); count(all.String()) <= limit {
		return all
	}
	unit := largest(most, func(unit int) bool { return count(whole.within(unit, request, ranking).String()) <= limit })
	return whole.within(unit, request, ranking)
}

// largest returns the greatest n up to most that fits, or 0.
func largest(most int, fits func(n int) bool) int {
	return sort.Search(most, func(n int) bool { return !fits(n + 1) })
}

// within gives each section its share times unit bytes.
func (h *Handoff) within(unit, request int, ranking facts.Ranking) *Handoff {
	coding, factsUnit, replyUnit := h.isCoding(), unit, unit
	if len(h.Changed.Paths) > 0 { // the state of such work is in its files
		factsUnit = unit / 3
	}
	if coding {
		replyUnit *= 4
	}
	fitted := &Handoff{
		Through:      h.Through,
		Summary:      shorten(h.Summary, summaryShare*unit),
		Reply:        Said{h.Reply.Step, shorten(h.Reply.Text, min(replyShare*replyUnit, longestReply))},
		Goal:         shorten(h.Goal, requestShare*unit),
		GoalFinished: h.GoalFinished,
		Instructions: fitInstructions(h.Instructions, instructionsShare*unit),
		Done:         fitWork(h.Done, doneShare*unit),
		Changed:      h.Changed.fit(changedShare*unit, len(h.Changed.Paths)),
		Read:         h.Read.fit(readShare*unit, mostFilesRead),
		Commands:     h.fitCommands(commandsShare * unit),
		Abandoned:    newest(h.Abandoned, abandonedShare*unit, attemptLine),
		Errors:       newest(h.Errors, errorsShare*unit, callLine),
		Todo:         fitTodo(h.Todo, todoShare*replyUnit),
		Notes:        h.Notes,
		Latest:       texts.Shorten(h.Latest, max(request, requestShare*unit)),
		Coming:       shorten(h.Coming, requestShare*unit),
		Facts:        *ranking.WithinBytes(factsShare*factsUnit, seenShare*factsUnit),
		progress:     progress{turnState: h.turnState},
	}
	if unit > 0 {
		fitted.Place = h.Place
	}
	if len(fitted.Errors) == 0 && unit > 0 { // the latest failure always stays
		fitted.Errors = append(fitted.Errors, last(h.Errors, 1)...)
	}
	for i, earlier := range h.Earlier {
		room := requestShare * unit
		if i == 0 { // it set the task
			room *= 3
		}
		if text := shorten(earlier, room); text != "" {
			fitted.Earlier = append(fitted.Earlier, text)
		}
	}
	if h.Goal == h.Latest {
		fitted.Goal = fitted.Latest
	} else if len(fitted.Earlier) > 0 && h.Goal == h.Earlier[0] {
		fitted.Goal = fitted.Earlier[0]
	}
	outcomes := h.Outcomes
	if h.concluded {
		fitted.Open = newest(h.Open, openShare*unit, texts.Quote)
	}
	if h.concluded && len(h.Reply.Text) > longestSentence {
		outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(o Outcome) bool { return o.temporary })
	}
	fitted.LastCalls = newest(h.LastCalls, callsShare*unit, callLine)
	fitted.Remarks = newest(h.Remarks, remarksShare*unit, func(remark Said) string { return remark.Text })
	fitted.Outcomes = fitOutcomes(outcomes, outcomesShare*unit, coding)
	return fitted
}

// fitCommands drops the oldest commands, but the last of each purpose only after all the others.
func (h *Handoff) fitCommands(room int) []Command {
	kept := slices.Clone(h.Commands)
	for len(newest(kept, room, h.commandLine)) < len(kept) {
		spare := 0
		for i, c := range slices.Backward(kept) {
			if slices.ContainsFunc(kept[i+1:], func(later Command) bool { return later.purpose == c.purpose }) {
				spare = i
			}
		}
		kept = slices.Delete(kept, spare, spare+1)
	}
	return kept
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

// fitOutcomes gives older outcomes less room than newer ones, and then drops the least needed.
// Focused outcomes have been shortened by their age already, so they are cut only as far as the room demands.
func fitOutcomes(outcomes []Outcome, room int, focused bool) []Outcome {
	const mostFindings = 8
	fitted, findings := slices.Clone(outcomes), 0
	for i, o := range slices.Backward(outcomes) {
		if o.isFinding() && !focused {
			if findings++; findings > mostFindings {
				fitted = slices.Delete(fitted, i, i+1)
			}
		}
	}
	newestSize := min(longestOutcome, room/4)
	if focused {
		most := longestAnswer * (2 + len(fitted))
		newestSize = largest(most, func(n int) bool { return sizeOf(shortened(fitted, n, room, true)) <= room })
	}
	fitted = shortened(fitted, newestSize, room, focused)
	for size := sizeOf(fitted); size > room; {
		i := leastNeeded(fitted)
		size -= sizeOf(fitted[i : i+1])
		fitted = slices.Delete(fitted, i, i+1)
	}
	return fitted
}

// shortened cuts the newest outcome to n bytes, and older ones to less.
func shortened(outcomes []Outcome, n, room int, focused bool) []Outcome {
	const shortest = 160
	outcomes = slices.Clone(outcomes)
	age := 0
	for i := range slices.Backward(outcomes) {
		o, size := &outcomes[i], max(shortest, n*2/(2+age))
		if o.From == fromSummary {
			size = max(size, min(n, longestOutcome))
		}
		if o.Asked != "" || !focused { // there, an answer ages by turns and not by the findings after it
			age++
		}
		o.Asked, o.Text = keepOpening(o.Asked, min(longestAsked, max(size, room/8))), keepEnds(o.Text, size)
	}
	return outcomes
}

func sizeOf(outcomes []Outcome) (size int) {
	const overhead = 35
	for _, o := range outcomes {
		size += len(o.Asked) + len(o.Text) + overhead
	}
	return size
}

func fitInstructions(instructions []string, room int) []string {
	kept := slices.Clone(instructions)
	for len(strings.Join(kept, "- \n")) > room {
		kept = slices.Delete(kept, len(kept)/2, len(kept)/2+1)
	}
	return kept
}

// fitWork drops subjects first, and then the tools that were used least. What the text does not show takes no room.
func fitWork(done []Work, room int) []Work {
	done = slices.SortedStableFunc(slices.Values(done), func(a, b Work) int { return b.Calls - a.Calls })
	unshown := slices.DeleteFunc(slices.Clone(done), func(w Work) bool { return w.shown })
	done = slices.DeleteFunc(done, func(w Work) bool { return !w.shown })
	for subjects := mostSubjects; ; subjects /= 2 {
		for i := range done {
			done[i].Subjects = slices.Clone(last(done[i].Subjects, subjects))
		}
		n := len(newest(done, room, workLine))
		if n == len(done) || subjects == 0 {
			return append(unshown, done[:n]...)
		}
	}
}

// fitTodo keeps what is left to do ahead of what is done.
func fitTodo(todo []Task, room int) []Task {
	const mostCompleted = 3
	kept, open := slices.Clone(todo), 0
	for _, task := range todo {
		if !task.isClosed() {
			open++
		}
	}
	for len(kept) > open+mostCompleted || len(newest(kept, room, taskLine)) < len(kept) {
		i := slices.IndexFunc(kept, Task.isClosed)
		if i < 0 {
			i = len(kept) - 1
		}
		kept = slices.Delete(kept, i, i+1)
	}
	return kept
}

// fit abbreviates the paths' folder, where that saves room, and then drops the oldest.
func (f Files) fit(room, most int) Files {
	fitted := Files{Paths: last(f.Paths, most), Deleted: f.Deleted}
	fitted.root = commonFolder(newest(fitted.Paths, room, path.Base))
	fitted.Paths = newest(fitted.Paths, room, fitted.line)
	fitted.Deleted = slices.DeleteFunc(slices.Sorted(slices.Values(fitted.Paths)), func(name string) bool {
		_, gone := slices.BinarySearch(f.Deleted, name)
		return !gone
	})
	if fitted.root != "" { // the same paths must get the same folder in the next round
		fitted.root = commonFolder(fitted.Paths)
	}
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
