package trace

import (
	"cmp"
	"slices"
	"sort"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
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

// tracedRun is the requests of one conversation, divided into threads.
type tracedRun struct {
	trace    *trace
	requests []*tracedRequest
	threads  []*tracedThread
	line     int // of the message that is being read
}

func (t *trace) newRun(requests []*tracedRequest) reader.Run {
	r := &tracedRun{trace: t, requests: requests, threads: t.threadsOf(requests)}
	hasMessages := slices.ContainsFunc(requests, func(r *tracedRequest) bool {
		return len(r.input) > 1 || len(r.input) == 1 && !t.messages[r.input[0]].system
	})
	usageOnly := !hasMessages && !t.addToolRuns(requests, r.threads[0])
	run := reader.Run{Name: cmp.Or(requests[0].run, requests[0].trace), LineAt: func(int64) int { return r.line }}
	for _, thread := range r.threads {
		for _, sent := range thread.sent {
			run.Messages = append(run.Messages, t.messages[sent.message].json...)
		}
	}
	run.Read = func(b *transcript.Builder, message func(jsonspan.Value)) {
		b.Rules.Trimmed = !hasMessages
		if r.read(b, message); usageOnly {
			b.Doubt = "its requests were recorded without their messages, so only their usage is known; turn on the capture of content where they are traced"
		}
	}
	return run
}

// read has the run's messages read, and gives it a step for each request.
func (r *tracedRun) read(b *transcript.Builder, readMessage func(jsonspan.Value)) {
	own := r.threads[0]
	name := own.requests[len(own.requests)-1].model
	b.SetModel(name)
	hasUsage := slices.ContainsFunc(r.requests, func(r *tracedRequest) bool { return r.usage.Prompt() > 0 })
	var steps []transcript.Step
	var live []int
	var span jsonspan.Span
	for _, thread := range r.threads {
		read := make([][2]int, len(thread.sent)) // the messages that each became
		for i, sent := range thread.sent {
			traced := r.trace.messages[sent.message]
			span, r.line = jsonspan.Span{Start: span.End, End: span.End + int64(len(traced.json))}, traced.line
			first := len(b.Messages)
			readMessage(b.Source.Value(span))
			read[i] = [2]int{first, len(b.Messages)}
			for message := first; message < len(b.Messages); message++ {
				b.Place(message, len(steps)+sent.step, len(steps)+sent.until)
			}
		}
		for _, i := range thread.context {
			for message := read[i][0]; message < read[i][1] && thread == own; message++ {
				live = append(live, message)
			}
		}
		for _, request := range thread.requests {
			step := transcript.Step{Line: request.line, Time: request.start, Model: request.model, Usage: request.usage, Live: thread == own, Subagent: thread != own}
			step.Unbilled = hasUsage && !step.Recorded() && len(request.output) == 0 // it failed
			steps = append(steps, step)
		}
	}
	b.SetModel(name)
	b.Session, b.Steps, b.Compactions, b.Usages = r.requests[0].run, steps, nil, transcript.Usages{}
	b.Arrange(live)
}
