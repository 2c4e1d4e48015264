package format

import (
	"cmp"
	"slices"
	"sort"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// tracedThread is the requests of a run that carry on one conversation: the agent's own, a subagent's, or a side task's.
type tracedThread struct {
	requests []*tracedRequest
	sent     []threadEntry
	index    map[messageKey]int // into sent
	context  []int              // into sent: what the last request held, and then its response
}

// messageKey tells apart the messages of a request, of which several may have the same words.
type messageKey struct{ message, occurrence int }

// threadEntry was sent with its thread's requests step+1 to until.
type threadEntry struct{ message, step, until int }

// threadsOf divides a run, and puts first the thread whose context grew largest.
func (t *trace) threadsOf(run []*tracedRequest) (threads []*tracedThread) {
	owners := map[int]*tracedThread{} // the thread that last held each message
	for _, r := range run {
		thread := t.threadFor(r, owners)
		if thread == nil && len(r.input) == 0 && len(threads) > 0 {
			thread = threads[0]
		} else if thread == nil {
			thread = &tracedThread{index: map[messageKey]int{}}
			threads = append(threads, thread)
		}
		t.extend(thread, r)
		for _, message := range r.input {
			owners[message] = thread
		}
	}
	sizes := map[*tracedThread]int{}
	for _, thread := range threads {
		t.addResponse(thread)
		for _, sent := range thread.sent {
			sizes[thread] += len(t.messages[sent.message].json)
		}
	}
	own := slices.MaxFunc(threads, func(a, b *tracedThread) int { return sizes[a] - sizes[b] })
	return append([]*tracedThread{own}, slices.DeleteFunc(threads, func(thread *tracedThread) bool { return thread == own })...)
}

// threadFor returns the thread that shares the most messages with a request. A shared system prompt counts only where nothing else is shared.
func (t *trace) threadFor(r *tracedRequest, owners map[int]*tracedThread) (best *tracedThread) {
	scores := map[*tracedThread]int{}
	for _, message := range r.input {
		owner := owners[message]
		if owner == nil {
			continue
		}
		if scores[owner]++; !t.messages[message].system {
			scores[owner] += len(r.input)
		}
		if best == nil || scores[owner] > scores[best] {
			best = owner
		}
	}
	return best
}

// extend adds a request to a thread, with those of its messages that the thread has not had.
func (t *trace) extend(thread *tracedThread, r *tracedRequest) {
	input, step := r.input, len(thread.requests)
	if r.tools != transcript.None {
		input = slices.Concat([]int{r.tools}, input)
	}
	keys, counts, echoed := make([]messageKey, len(input)), map[int]int{}, false
	for i, message := range input {
		keys[i] = messageKey{message, counts[message]}
		counts[message]++
		_, seen := thread.index[keys[i]]
		echoed = echoed || !seen && t.messages[message].reply
	}
	if !echoed { // otherwise the response is read as this request holds it
		t.addResponse(thread)
	}
	if thread.requests = append(thread.requests, r); len(r.input) == 0 {
		return
	}
	thread.context = thread.context[:0]
	for _, key := range keys {
		index, seen := thread.index[key]
		if !seen {
			index, thread.index[key] = len(thread.sent), len(thread.sent)
			thread.sent = append(thread.sent, threadEntry{message: key.message, step: step})
		}
		thread.sent[index].until, thread.context = step+1, append(thread.context, index)
	}
}

// addResponse adds the output of a thread's last request.
func (t *trace) addResponse(thread *tracedThread) {
	if step := len(thread.requests); step > 0 {
		for _, message := range thread.requests[step-1].output {
			thread.context, thread.sent = append(thread.context, len(thread.sent)), append(thread.sent, threadEntry{message, step, step})
		}
	}
}

// addToolRuns gives a run that recorded no messages the calls and results of its tools' spans. It reports whether there were any.
func (t *trace) addToolRuns(run []*tracedRequest, own *tracedThread) (found bool) {
	traces := map[string]bool{}
	for _, r := range run {
		traces[r.trace] = true
	}
	for _, tool := range t.toolRuns {
		if !traces[tool.trace] {
			continue
		}
		step := sort.Search(len(own.requests), func(i int) bool { return own.requests[i].start.After(tool.start) })
		for _, message := range tool.input {
			own.context, own.sent = append(own.context, len(own.sent)), append(own.sent, threadEntry{message, step, len(own.requests)})
		}
		found = true
	}
	return found
}

// readRun reads one run's messages, each with the reader of its own format, and gives it a step for each request.
func (f *File) readRun(kind *format, t *trace, run []*tracedRequest) error {
	threads := t.threadsOf(run)
	hasMessages := slices.ContainsFunc(run, func(r *tracedRequest) bool {
		return len(r.input) > 1 || len(r.input) == 1 && !t.messages[r.input[0]].system
	})
	usageOnly := !hasMessages && !t.addToolRuns(run, threads[0])
	var text []byte
	var spans []jsonspan.Span
	for _, thread := range threads {
		for _, sent := range thread.sent {
			start := int64(len(text))
			text = append(text, t.messages[sent.message].json...)
			spans = append(spans, jsonspan.Span{Start: start, End: int64(len(text))})
		}
	}
	line, own := 0, threads[0].requests
	history := &transcript.Transcript{Name: f.Source.Name, Format: kind.name, Source: source.FromText(f.Source.Name, text)}
	history.Rules.Trimmed = !hasMessages
	b := transcript.NewBuilder(history, kind.vendor, f.options.counting(), func(int64) int { return line })
	name, readers := own[len(own)-1].model, map[*format]reader{}
	b.SetModel(name)

	hasUsage := slices.ContainsFunc(run, func(r *tracedRequest) bool { return r.usage.Prompt() > 0 })
	var steps []transcript.Step
	var live []int
	for _, thread := range threads {
		read := make([][2]int, len(thread.sent)) // the messages that each became
		for i, sent := range thread.sent {
			line, read[i][0] = t.messages[sent.message].line, len(b.Messages)
			f.readAnyMessage(b, readers, b.Source.Value(spans[0]))
			spans, read[i][1] = spans[1:], len(b.Messages)
			for message := read[i][0]; message < read[i][1]; message++ {
				b.Place(message, len(steps)+sent.step, len(steps)+sent.until)
			}
		}
		for _, i := range thread.context {
			for message := read[i][0]; message < read[i][1] && thread == threads[0]; message++ {
				live = append(live, message)
			}
		}
		for _, r := range thread.requests {
			step := transcript.Step{Line: r.line, Time: r.start, Model: r.model, Usage: r.usage, Live: thread == threads[0], Subagent: thread != threads[0]}
			step.Unbilled = hasUsage && !step.Recorded() && len(r.output) == 0 // it failed
			steps = append(steps, step)
		}
	}
	b.SetModel(name)
	b.Format, b.Session, b.Steps, b.Compactions, b.Usages = kind.name, run[0].run, steps, nil, transcript.Usages{}
	b.Arrange(live)
	err := f.finish(b)
	if history.Faults = nil; usageOnly { // nobody will send this history again, so it has no faults
		history.Doubt = "its requests were recorded without their messages, so only their usage is known; turn on the capture of content where they are traced"
	}
	return cmp.Or(err, history.Source.Err())
}

// readAnyMessage reads a message in whichever format it is, or a list of tools.
func (f *File) readAnyMessage(b *transcript.Builder, readers map[*format]reader, v jsonspan.Value) {
	if v.IsArray() {
		addTools(b, v)
		return
	}
	d := detector{candidates: []*format{&anthropic, &openAIChat, &responses, &gemini, &bedrock, &vercelModel, &vercelUI, &langChain, &genAIMessages}}
	if d.entry(v); d.best == nil {
		d.best = &openAIChat
	}
	if readers[d.best] == nil {
		readers[d.best] = f.start(d.best, b, history{})
	}
	readers[d.best].entry(v)
}
