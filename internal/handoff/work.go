package handoff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	mostSubjects, mostLastCalls, mostErrors = 8, 4, 6
	longestSubject, longestResult           = 160, 300

	noResult = "no result: the call was cut short or is still running"
	// declined opens the result of a call that the user refused.
	declined = "The user doesn't want to"
)

// recency holds the order in which paths were last used.
type recency struct {
	used  map[string]int
	clock int
}

func (r *recency) use(path string) {
	if r.used == nil {
		r.used = map[string]int{}
	}
	r.clock++
	r.used[path] = r.clock
}

func (r *recency) paths() []string {
	return slices.SortedFunc(maps.Keys(r.used), func(a, b string) int { return r.used[a] - r.used[b] })
}

func (h *Handoff) work(tool string) *Work {
	if h.tools == nil {
		h.tools = map[string]int{}
	}
	i, known := h.tools[tool]
	if !known {
		i = len(h.Done)
		h.tools[tool] = len(h.Done)
		h.Done = append(h.Done, Work{Tool: tool})
	}
	return &h.Done[i]
}

// nameOf makes a tool's name safe to write without quotes.
func nameOf(b *transcript.Block) string {
	return cmp.Or(strings.Join(strings.FieldsFunc(texts.Head(b.Tool, longestSubject), func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`|:"<>`, r)
	}), "_"), "tool")
}

func subjectOf(tool string, arguments jsonspan.Value) string {
	if files := agent.Files(tool, arguments); len(files) > 0 && (agent.Command(arguments) == "" || files[0].Action != agent.Read && strings.Contains(tool, "patch")) {
		return texts.Clip(files[0].Path, longestSubject)
	}
	return texts.Clip(secret.Mask(agent.Describe(arguments)), longestSubject)
}

func (h *Handoff) call(t *transcript.Transcript, block int) {
	b, arguments := &t.Blocks[block], t.Arguments(block)
	if final := arguments.Get("result").Or(arguments.Get("response")).Or(arguments.Get("question")).Or(arguments.Get("message")).Str(); final != "" && texts.Among(b.Tool, replyTools) {
		h.agent(final, b.Step)
		return
	}
	h.answerCommand(b.Step)
	h.concluded = false
	work := h.work(nameOf(b))
	work.Calls++
	if b.Pair == transcript.None {
		h.noteLast(Call{h.step(b.Step), work.Tool, subjectOf(b.Tool, arguments), noResult})
		h.Touch(t, block)
		h.updateTodo(b.Tool, arguments, "")
	}
	subject := ""
	if command := agent.Command(arguments); command != "" {
		subject = program(command)
	} else if len(agent.Files(b.Tool, arguments)) == 0 && !isTodo(b.Tool) && !arguments.Get("pattern").Exists() {
		subject = texts.Clip(subjectOf(b.Tool, arguments), longestSubject/3)
	}
	if subject != "" && subject != work.Tool && !strings.Contains(subject, "session_id=") && !strings.Contains(subject, "=[") && !texts.Among(subject, glances) {
		work.Subjects = append(slices.DeleteFunc(work.Subjects, func(old string) bool { return old == subject }), subject)
		work.Subjects = work.Subjects[max(0, len(work.Subjects)-mostSubjects):]
	}
}

// replyTools are how some agents speak to the user.
const replyTools = " attempt_completion plan_mode_respond ask_followup_question finish "

// glances are the programs that only look. When one fails, nothing is left to fix.
const glances = " cat ls grep rg find sed head tail nl wc echo pwd which test diff sleep awk tree stat printf for if "

// program names a command by its program and subcommand: go test, git commit.
func program(command string) string {
	var words []string
	for part := range strings.FieldsFuncSeq(texts.Head(command, longestResult), func(r rune) bool { return strings.ContainsRune("&;|\n", r) }) {
		words = slices.DeleteFunc(strings.Fields(part), func(word string) bool { return strings.Contains(word, "=") })
		if len(words) > 0 && !texts.Among(words[0], " cd export set source # echo ") {
			break
		}
	}
	n := min(1, len(words))
	for n < len(words) && !texts.Among(words[0], glances) && (n == 1 || texts.Among(words[n-1], " run pr exec ")) && strings.Trim(words[n], "abcdefghijklmnopqrstuvwxyz:-") == "" && words[n][0] != '-' {
		n++
	}
	return texts.Clip(secret.Mask(strings.Join(words[:n], " ")), longestSubject/3)
}

// Touch notes the files that a call reads or changes, unless it failed. Absorb does so for its own blocks.
func (h *Handoff) Touch(t *transcript.Transcript, call int) {
	b, arguments := &t.Blocks[call], t.Arguments(call)
	failed := b.Pair != transcript.None && t.Blocks[b.Pair].IsError
	for _, file := range agent.Files(b.Tool, arguments) {
		path := texts.Clip(secret.Mask(file.Path), longestResult)
		switch {
		case failed && (file.Action == agent.Read || agent.Command(arguments) == ""): // a script can change a file and fail later
		case file.Action == agent.Read:
			h.read.use(path)
		default:
			h.changed.use(path)
		}
	}
}

func (h *Handoff) result(t *transcript.Transcript, block int) {
	b, arguments, text := &t.Blocks[block], t.Arguments(block), t.Text(block)
	if _, kept, _ := placeholder.Parse(text); kept != "" {
		text = kept
	}
	call := Call{Step: h.step(b.Step), Tool: nameOf(b), Subject: subjectOf(b.Tool, arguments)}
	if texts.Among(b.Tool, replyTools) {
		return
	}
	if b.Pair != transcript.None {
		h.Touch(t, b.Pair)
	}
	if _, shown, found := strings.Cut(text, "[File: "); found && texts.Among(b.Tool, " create edit insert ") { // SWE-agent's editor names its file only here
		path, _, _ := strings.Cut(shown, " (")
		h.changed.use(texts.Clip(path, longestResult))
	}
	switch {
	case h.userAnswer(call, text, b):
		call.Result = "put to the user"
	case b.IsError:
		call.Result = errorIn(text)
		h.work(call.Tool).Failed++
		h.settle(call, arguments, false)
		if !isGlance(b.Tool, arguments) {
			h.Errors = append(h.Errors[max(0, len(h.Errors)+1-mostErrors):], call)
		}
		call.Result = "failed"
	default:
		call.Result = "done"
		if !isGlance(b.Tool, arguments) && agent.Command(arguments) != "" {
			call.Result = cmp.Or(strings.Join(strings.Fields(secret.Mask(lastLines(text, longestSubject))), " "), call.Result)
		}
		h.settle(call, arguments, true)
		h.updateTodo(b.Tool, arguments, text)
		h.report(call, arguments, text)
	}
	if !isTodo(b.Tool) {
		h.noteLast(call)
	}
}

func lastLines(text string, n int) string {
	tail := texts.Tail(strings.TrimSpace(text), n)
	if _, whole, _ := strings.Cut(tail, "\n"); len(tail) < len(strings.TrimSpace(text)) {
		return whole
	}
	return tail
}

func isGlance(tool string, arguments jsonspan.Value) bool {
	if command := agent.Command(arguments); command != "" {
		return texts.Among(program(command), glances) && !slices.ContainsFunc(agent.Files(tool, arguments), func(a agent.Access) bool { return a.Action != agent.Read })
	}
	return arguments.Get("pattern").Exists()
}

func (h *Handoff) noteLast(call Call) {
	h.LastCalls = append(h.LastCalls[max(0, len(h.LastCalls)+1-mostLastCalls):], call)
}

// settle closes the errors that a call tries again: a success does so for anything like it, a failure for its exact repeats.
func (h *Handoff) settle(call Call, arguments jsonspan.Value, succeeded bool) {
	command, files := agent.Command(arguments), agent.Files(call.Tool, arguments)
	h.Errors = slices.DeleteFunc(h.Errors, func(old Call) bool {
		switch {
		case old.Subject == call.Subject:
			return old.Tool == call.Tool || succeeded && len(files) > 0 && files[0].Action != agent.Read
		case old.Tool != call.Tool:
			return false
		case command != "":
			name := program(old.Subject)
			passed := strings.HasPrefix(name, "git ") && strings.Contains(command, "git commit") || strings.Contains(name, "build") && strings.Contains(program(command), "test")
			return succeeded && (passed || strings.Contains(command, name)) || name == program(command)
		case len(files) > 0:
			return succeeded && files[0].Action == agent.Read
		}
		first := func(subject string) string { head, _, _ := strings.Cut(subject, " "); return head }
		return succeeded && (first(old.Subject) == first(call.Subject) || !strings.Contains(first(old.Subject), "id="))
	})
}

// movedOn reports whether the work has left an error behind. A failing test stays until it is run again.
func (h *Handoff) movedOn(failure Call) bool {
	const afterEdit, afterOther = 10, 40 // steps
	age := h.Through - failure.Step
	if h.changed.used[failure.Subject]+h.read.used[failure.Subject] > 0 || texts.Among(failure.Tool, " Read Edit MultiEdit Write ") {
		return age > afterEdit
	}
	return age > afterOther && !strings.Contains(program(failure.Subject), "test")
}

// errorIn picks the lines of a failed result that say what went wrong.
func errorIn(text string) string {
	const cues = "error|fail|panic|fatal|exception|cannot|denied|not found|undefined|invalid|timed out"
	text = texts.Shorten(text, mostScanned)
	var telling []string
	size := 0
	for line := range strings.Lines(text) {
		if size < longestResult && texts.Phrase(strings.ToLower(line)).Has(cues) {
			telling = append(telling, line)
			size += len(line)
		}
	}
	if len(text) > longestResult && len(telling) > 0 {
		text = strings.Join(telling, "")
	} else if len(text) > longestResult {
		text = texts.Tail(text, longestResult)
	}
	return texts.Clip(secret.Mask(strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "").Replace(text)), longestResult)
}

// userAnswer keeps a result that is the user's decision: an answer to a question, or the refusal of a call.
func (h *Handoff) userAnswer(call Call, text string, b *transcript.Block) bool {
	switch {
	case b.Tool == "AskUserQuestion" && !b.IsError:
		h.addOutcome(Outcome{Step: call.Step, From: call.Tool, Text: clean(text)})
	case b.IsError && strings.HasPrefix(text, declined):
		_, reason, _ := strings.Cut(text, "the user said:")
		h.addOutcome(Outcome{Step: call.Step, From: call.Tool, Text: "declined by the user: " + call.Subject + " " + clean(reason), passing: reason == ""})
	default:
		return false
	}
	return true
}

// report keeps an accepted plan, and a subagent's findings until the agent has summed them up.
func (h *Handoff) report(call Call, arguments jsonspan.Value, text string) {
	if plan := arguments.Get("plan").Str(); plan != "" {
		h.addOutcome(Outcome{Step: call.Step, From: call.Tool, Text: clean(plan)})
	} else if agent.IsSubagent(call.Tool) && len(text) > 2*longestResult && !strings.HasPrefix(text, "Async agent launched") {
		h.addOutcome(Outcome{Step: call.Step, From: call.Tool, Text: clean(text), passing: true})
	}
}
