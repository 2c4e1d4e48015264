package handoff

import (
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/texts"
)

// recentSteps is how long a finding or a remark counts as part of the work in hand.
const recentSteps = 25

// focus drops what no longer matters to the current work, however much room there is. Fit then cuts only for size.
// A merged handoff that nothing has followed stays as it is.
func (h *Handoff) focus() {
	if h.mergedThrough > 0 && h.Through == h.mergedThrough {
		return
	}
	h.dropOldErrors()
	if !h.isCoding() {
		h.focusCase()
		return
	}
	h.focusTodo()
	topic, recentFrom := h.topic(), h.recentFrom() // before the outcomes that they go by are dropped
	h.focusSteps()
	h.focusOutcomes(topic)
	h.focusCommands(recentFrom)
	h.focusReads(recentFrom)
	h.focusInstructions()
	h.Facts.Prune(recentFrom, strings.Join(h.current(), "\n")+list(h.Commands, h.commandLine), texts.Head(h.Goal, longestSubject))
	h.Abandoned = slices.DeleteFunc(h.Abandoned, func(attempt Call) bool { return !h.stillMatters(attempt, topic, recentFrom) })
}

// stillMatters reports whether the next agent might try again what was given up, and does not read of it in the last steps.
func (h *Handoff) stillMatters(attempt Call, topic topic, recentFrom int) bool {
	const rememberedFor, related = 80, 2 // steps and words
	switch {
	case attempt.Tool == facts.FromAgent && (attempt.Step == h.Reply.Step || len(h.Remarks) > 0 && attempt.Step >= h.Remarks[0].Step):
		return false
	case attempt.Result == resultDeclined: // with no reason it may only have been a way to interrupt
		return attempt.Step >= recentFrom && h.Through-attempt.Step <= rememberedFor
	}
	return h.Through-attempt.Step <= rememberedFor || attempt.Step >= recentFrom || topic.shared(attempt.Subject+" "+attempt.Result) >= related
}

// focusCase leaves a session that is not about code nearly whole.
func (h *Handoff) focusCase() {
	const mostCalls = 4
	h.keepRemarks(0)
	h.GoalFinished = false // a case is about its first request until it ends
	for i := range h.Done {
		h.Done[i].shown = true
	}
	for i, o := range h.Outcomes {
		h.Outcomes[i].Text = keepEnds(o.Text, longestOutcome)
	}
	if h.LastCalls = last(h.LastCalls, mostCalls); h.concluded {
		h.LastCalls = nil
	}
}

// focusReads keeps the files that were read lately, and those that the user or the current work names.
func (h *Handoff) focusReads(recentFrom int) {
	const recent = 60 // steps
	named := strings.Join(append(h.current(), h.Goal), " ")
	from := max(recentFrom, h.Through-recent)
	for name := range h.read.used {
		if base := path.Base(name); max(h.readAt[base], h.mergedThrough) < from && !strings.Contains(named, base) {
			delete(h.read.used, name)
		}
	}
}

// recentFrom returns the step at which the turn before the latest began.
func (h *Handoff) recentFrom() int {
	turns := 0
	for _, o := range slices.Backward(h.Outcomes) {
		if o.isAnswer() {
			if turns++; turns == 2 {
				return o.Step
			}
		}
	}
	return 0
}

// current returns the texts that say what the work is about now.
func (h *Handoff) current() []string {
	current := append(slices.Clone(h.Earlier), h.Latest, h.Reply.Text)
	for _, remark := range h.Remarks {
		current = append(current, remark.Text)
	}
	for _, call := range h.LastCalls {
		current = append(current, call.Subject)
	}
	for _, task := range h.Todo {
		if !task.isClosed() {
			current = append(current, task.Text)
		}
	}
	return current
}

// topic is the words of the current work that few other turns use.
type topic map[string]bool

func longWords(text string) []string {
	const shortest = 5
	words := slices.DeleteFunc(texts.Words(texts.Shorten(text, mostScanned)), func(word string) bool { return len(word) < shortest })
	slices.Sort(words)
	return slices.Compact(words)
}

func (h *Handoff) topic() topic {
	uses := map[string]int{}
	for _, o := range h.Outcomes {
		for _, word := range longWords(o.Asked + " " + o.Text) {
			uses[word]++
		}
	}
	words := topic{}
	for _, word := range longWords(strings.Join(h.current(), " ")) {
		words[word] = uses[word] <= 2+len(h.Outcomes)/4
	}
	return words
}

func (t topic) shared(text string) (n int) {
	for _, word := range longWords(text) {
		if t[word] {
			n++
		}
	}
	return n
}

// focusSteps shortens the last steps. A reply that reports on the turn takes their place.
func (h *Handoff) focusSteps() {
	const mostLooks, longestRemark, shortestRemark = 3, 280, 60
	if h.concluded && len(h.Reply.Text) > longestSentence {
		h.keepRemarks(0)
		h.LastCalls = nil
	}
	for i, remark := range slices.Backward(h.Remarks) {
		if i == len(h.Remarks)-1 && h.Through-remark.Step <= recentSteps/2 {
			h.Remarks[i].Text = gist(remark.Text, 2*longestRemark)
			continue
		}
		text := withoutAnnouncement(remark.Text)
		h.Remarks[i].Text = gist(text, longestRemark)
		if findings, lasting := findingsIn(text); !lasting && (findings == "" && len(text) < shortestRemark || h.Through-remark.Step > recentSteps) {
			h.Remarks = slices.Delete(h.Remarks, i, i+1)
		}
	}
	looks := 0
	for i, call := range slices.Backward(h.LastCalls) {
		if looks += oneIf(call.looks); call.looks && looks > mostLooks || i < len(h.LastCalls)-1 && h.isListed(call) {
			h.LastCalls = slices.Delete(h.LastCalls, i, i+1)
			continue
		}
		if call.excerpt != "" && call.Step == h.Through {
			h.LastCalls[i].Result = call.excerpt
		}
		if h.Place.Folder != "" {
			call.Subject = strings.TrimPrefix(call.Subject, h.Place.Folder+"/")
		}
		h.LastCalls[i].Subject = texts.Clip(call.Subject, longestSubject+longestSubject/2)
	}
}

// isListed reports whether another section says all there is to say of a call. A failure is among the errors, or has been put right.
func (h *Handoff) isListed(call Call) bool {
	return call.Result == resultFailed && !call.looks || slices.ContainsFunc(h.Commands, func(c Command) bool {
		return c.Step == call.Step && (c.Text == call.Subject && call.Result == resultDone || c.purpose >= agent.Build && strings.HasSuffix(call.Subject, c.Text))
	})
}

// focusOutcomes keeps the current turn's findings and the answer that the latest request follows. An answer before that stays only
// while the requests since have leant on it. Of older turns it keeps what was decided.
func (h *Handoff) focusOutcomes(topic topic) {
	const (
		mostFindings, mostReports, mostOld = 4, 4, 6
		fewTurns, related, sameBatch       = 3, 3, 3
		oldAnswer, recentAnswer            = 200, 340 // bytes
	)
	turns, findings, reports, old, reported, hasAgenda := 0, 0, 0, 0, 0, false
	isYoung := h.answersSince(-1) <= fewTurns // its first turns still say what the work is for
	leans := isGoAhead(h.firstOpenRequest())
	for i := range slices.Backward(h.Outcomes) {
		o, keep := &h.Outcomes[i], true
		isRecent := h.Through-o.Step <= recentSteps
		isLive := isRecent || o.Step >= h.todoChangedAt && topic.shared(o.Text) >= related // the agent has not moved on to another task
		turns += oneIf(o.isAnswer())
		switch {
		case o.From == fromSummary:
		case o.agenda && turns == 0 && !hasAgenda:
			hasAgenda, o.Text = true, keepEnds(o.Text, longestOutcome+longestAsked)
		case o.Asked == "" && o.From == facts.FromAgent:
			switch {
			case h.answered && !o.temporary && turns == 0:
			case findings > 0 && isGuess(o.Text): // a later finding has settled it
				keep, findings = false, findings+1
			case o.temporary:
				keep = turns == 0 && isLive && findings < mostFindings && len(o.Text) > longestSubject/2
			default:
				isCurrent := turns == 0 || turns == 1 && leans || isLive && (turns == 1 || isYoung)
				keep = isCurrent && (findings < mostFindings/2 || findings < mostFindings && isRecent) || isChoice(o.Text) && findings < mostFindings
			}
			if findings += oneIf(keep); turns > 0 {
				o.Text = keepEnds(o.Text, recentAnswer)
			}
		case o.temporary: // a subagent's report or a notification; the agent may be working through the last batch
			reported = max(reported, o.Step)
			isDigested := hasAgenda || o.Step < h.todoChangedAt && h.Through-o.Step > recentSteps/3
			keep = reports < mostReports && reported-o.Step <= sameBatch && isLive && !isDigested
			reports, o.Text = reports+oneIf(keep), keepEnds(o.Text, longestOutcome)
		case o.Asked == "": // an accepted plan, or the user's answer to a question
			if turns > 0 {
				o.Text = keepEnds(o.Text, recentAnswer)
			}
		case turns == 1 && o.isAnswer():
			leans = leans && isGoAhead(o.Asked)
			o.Text = keepEnds(o.Text, h.roomForLastAnswer(o.Text))
		case turns <= 1 || turns == 2 && leans || turns == 2 && isYoung && (isRecent && !h.GoalFinished || topic.shared(texts.Head(o.Text, recentAnswer)) >= related):
			o.Asked, o.Text = texts.Clip(o.Asked, recentAnswer), Opening(o.Text, recentAnswer)
		default:
			o.Asked, o.Text = texts.Clip(o.Asked, recentAnswer), Opening(o.Text, oldAnswer)
			if isFreshCause := hasDecision(o.Text) && isLive && turns <= fewTurns; !isFreshCause && !isChoice(o.Text) {
				o.Text = ""
			}
			restates := func(rule string) bool { return len(rule) > len(o.Asked)/2 && strings.Contains(o.Asked, rule) }
			keep = old < mostOld && (o.Text != "" || isDecision(o.Asked) && !slices.ContainsFunc(h.Instructions, restates))
			old += oneIf(keep)
		}
		if !keep {
			h.Outcomes = slices.Delete(h.Outcomes, i, i+1)
		}
	}
}

func (o Outcome) isAnswer() bool { return o.Asked != "" && o.Text != "" }

// answersSince counts the turns that ended after a step, the latest aside.
func (h *Handoff) answersSince(step int) (n int) {
	for _, o := range h.Outcomes {
		n += oneIf(o.isAnswer() && o.Step > step)
	}
	return n
}

func (h *Handoff) firstOpenRequest() string {
	if len(h.Earlier) > 0 {
		return h.Earlier[0]
	}
	return h.Latest
}

// roomForLastAnswer is more where the latest request leans on that answer, as "yes, do that" does, or has only just begun.
func (h *Handoff) roomForLastAnswer(answer string) int {
	const short, young = 200, 12 // bytes and steps
	first := h.firstOpenRequest()
	switch {
	case h.concluded:
		return longestOutcome * 2 / 3
	case len(first) < short && (h.Through-h.askedAt < 2*young || isGoAhead(first) || offersOptions(answer)):
		return longestAnswer
	case h.Through-h.askedAt < young:
		return longestOutcome
	}
	return longestOutcome / 2
}

// focusCommands keeps the newest command of each program that checks the work, and the others while they are recent.
func (h *Handoff) focusCommands(recentFrom int) {
	const recent = 50 // steps
	seen, ofPurpose := map[string]int{}, map[agent.Purpose]int{}
	for i, c := range slices.Backward(h.Commands) {
		seen[c.program]++
		ofPurpose[c.purpose]++
		isRecent := h.Through-c.Step <= recent
		isWhole := c.purpose >= agent.Build && len(c.Text) < len(c.program)+len(" -race -count=1 ./...") // it checks everything
		keep := ofPurpose[c.purpose] == 1 && c.purpose != agent.Publish || isWhole ||
			seen[c.program] == 1 && (isRecent || c.purpose >= agent.Format || c.repeated) || seen[c.program] <= 2+oneIf(c.purpose == agent.Test) && isRecent
		if c.purpose == agent.Run && strings.HasSuffix(c.Text, "…") && strings.Contains(c.Text, " -c ") { // a script that was written for its moment
			keep = isRecent && seen[c.program] == 1
		}
		if c.purpose == agent.Run && strings.HasPrefix(c.program, "gh ") && c.Step <= h.askedAt && !c.repeated { // it looked something up for an earlier request
			keep = false
		}
		if c.ByUser {
			keep = !strings.Contains(h.Latest, "❯ ") && !strings.Contains(h.Latest, "$ ") && (isRecent || c.Step >= recentFrom)
		}
		if !keep || slices.ContainsFunc(h.LastCalls, func(call Call) bool { return call.Result == resultRunning && call.Subject == c.Text }) {
			h.Commands = slices.Delete(h.Commands, i, i+1)
		}
	}
}

// focusTodo drops a list that an earlier request finished or that the agent has long left alone, and the details of all but the next few tasks.
func (h *Handoff) focusTodo() {
	const mostDetailed = 3
	open := 0
	for i, task := range h.Todo {
		if !task.isClosed() {
			open++
		}
		if task.isClosed() || open > mostDetailed {
			h.Todo[i].Detail = ""
		}
	}
	forgottenAfter := 1 // turns
	if isGoAhead(h.firstOpenRequest()) {
		forgottenAfter = 3
	}
	if open == 0 && h.todoChangedAt < h.askedAt || h.answersSince(max(h.todoChangedAt, h.mergedThrough)) > forgottenAfter {
		h.Todo = nil
	}
}

// focusInstructions drops what held for one request only, once that is answered. The goal's holds until the agent has changed something.
func (h *Handoff) focusInstructions() {
	open := strings.Join(h.Earlier, "\n") + h.Latest
	if len(h.changed.used) == 0 {
		open += h.Goal
	}
	h.Instructions = slices.DeleteFunc(h.Instructions, func(rule string) bool { return isForOneRequest(rule) && !strings.Contains(open, rule) })
}
