package handoff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/transcript"
)

// Opens reports whether text is a handoff that winnow wrote.
func Opens(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.HasPrefix(first, opening) && strings.Contains(first, tag)
}

// GoalIn returns the original goal that a handoff's text states, or "".
func GoalIn(text string) string {
	var h Handoff
	if _, err := h.parse(text); err != nil || goalOf(h.Entries) < 0 {
		return ""
	}
	return h.Entries[goalOf(h.Entries)].Text
}

// merge takes in the handoff or the facts in a conversation's first text, which follows a step, and returns the rest of it.
func (r *reader) merge(text string, step int) (rest string, err error) {
	if set, before, after := facts.Parse(text); len(before) < len(text) {
		set.Rules, set.OnlyRules = r.Facts.Rules, r.Facts.OnlyRules
		r.Facts, r.StepsBefore, r.merged, text = *set, set.StepsBefore, true, before+after
	}
	if !Opens(text) {
		if theirs, found := strings.CutPrefix(text, opening); found { // somebody else's handoff
			r.Carry([]account.Entry{{Kind: account.Summary, Times: 1, Text: strings.TrimSpace(theirs)}})
			r.Facts.AddText(facts.FromAgent, theirs, step)
			return "", nil
		}
		return text, nil
	}
	earlier := Handoff{Place: r.Reader.Place}
	if rest, err = earlier.parse(text); err != nil {
		return "", err
	}
	for n := range slices.Backward(earlier.Entries) {
		if e := &earlier.Entries[n]; e.Kind == account.Called {
			r.tally(e.Tool, e.Times, e.Outcome == account.Failed)
		} else if e.Part == latestSection && r.carried == nil {
			e.Pictures = r.carriedPictures()
		}
	}
	r.Through, r.leftOut, r.Reader.Place, r.merged, r.renumber = earlier.Through, earlier.leftOut, earlier.Place, true, true
	r.recalledWith = earlier.recalledWith
	r.StepsBefore = r.Through - r.t.Number(step)
	r.Carry(earlier.Entries)
	return rest, nil
}

// carriedPictures returns the pictures that follow the acknowledgement of a handoff.
func (r *reader) carriedPictures() (pictures []int) {
	r.carried = map[int]bool{}
	for i, b := range r.t.LiveBlocks() {
		switch {
		case b.Kind == transcript.User && r.t.Text(i) == "":
			pictures = append(pictures, i)
		case b.Kind == transcript.Assistant && r.t.Text(i) == picturesSeen:
			for _, picture := range pictures {
				r.carried[picture] = true
			}
			return pictures
		case b.FromModel() && r.t.Text(i) != Acknowledgement:
			return nil
		}
	}
	return nil
}

// parse reads a handoff's text, and returns what follows its last section.
func (h *Handoff) parse(text string) (rest string, err error) {
	first, text, _ := strings.Cut(text, "\n")
	var version int
	_, figures, _ := strings.Cut(first, tag)
	if _, err := fmt.Sscanf(tag+figures, stamp, &version, &h.Through); version > formatVersion || err != nil {
		return "", fmt.Errorf("the history opens with a handoff of version %d, and this winnow reads up to version %d; upgrade winnow", version, formatVersion)
	}
	bodies, rest := splitSections(text)
	root, recallWith := account.ParseLegend(bodies[unplaced])
	h.Place.Root, h.recalledWith = cmp.Or(root, h.Place.Root), recallWith // the new session may have started elsewhere
	for n, body := range bodies {
		entries := account.Parse(body)
		if version == 1 {
			entries = h.parseFirstVersion(n, bodies)
		}
		for _, e := range entries {
			e.Part, e.Answered = n, n != latestSection || strings.HasPrefix(bodies[nextSection], answered)
			h.Entries = append(h.Entries, e)
		}
		lastLine := body[strings.LastIndexByte(body, '\n')+1:]
		_, _ = fmt.Sscanf(lastLine, leftOutLine, &h.leftOut[n]) // most sections have none
	}
	for line := range strings.SplitSeq(bodies[placeSection], "\n") {
		for _, field := range h.placeFields() {
			if value, found := strings.CutPrefix(line, "- "+field.label+": "); found {
				*field.value = unquoted(value)
			}
		}
	}
	slices.SortStableFunc(h.Entries, func(a, b account.Entry) int { return cmp.Compare(orderOf(a), orderOf(b)) })
	return rest, nil
}

// orderOf puts the user's words after the step that they follow. The to-do list keeps an order of its own.
func orderOf(e account.Entry) int {
	switch {
	case e.Kind == account.Todo:
		return -1
	case e.Kind.IsUsers():
		return 2*e.Step + 1
	}
	return 2 * e.Step
}

// splitSections returns the body of each section, and what follows the last.
func splitSections(text string) (bodies [sections]string, rest string) {
	var lines [sections][]string
	for n := unplaced; text != "" && len(lines[nextSection]) == 0; {
		line, after, _ := strings.Cut(text, "\n")
		if _, afterFence, fenced := account.Unfence(text); fenced {
			line, after = strings.TrimSuffix(text[:len(text)-len(afterFence)], "\n"), afterFence
		}
		switch heading, isHeading := strings.CutPrefix(line, "## "); {
		case isHeading && heading == "Last calls": // the first release's name
			n = lastStepsSection
		case isHeading:
			n = max(slices.Index(headings[:], heading), unplaced)
		case line != "" || n == nextSection:
			lines[n] = append(lines[n], line)
		}
		text = after
	}
	for n := range lines {
		bodies[n] = strings.Join(lines[n], "\n")
	}
	return bodies, text
}
