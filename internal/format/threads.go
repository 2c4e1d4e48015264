package format

import (
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// threads follows a log in which the session's own conversation and its subagents' are interleaved.
type threads struct {
	b      *transcript.Builder
	byName map[string]*thread // the session's own has the name ""
	order  []*thread
}

type thread struct {
	steps    []int  // indexes into Steps, in file order
	response string // the id of the last
	messages []threadMessage
	live     map[bool][]int // indexes into messages, by whether they are system messages
}

// threadMessage was sent after step of its thread's steps, and up to until of them where it is retired.
type threadMessage struct {
	index, step, until int
	retired            bool
}

func newThreads(b *transcript.Builder) threads {
	t := threads{b: b, byName: map[string]*thread{}}
	t.named("")
	return t
}

func (t *threads) named(name string) *thread {
	found := t.byName[name]
	if found == nil {
		found = &thread{live: map[bool][]int{}}
		t.byName[name], t.order = found, append(t.order, found)
	}
	return found
}

// respond returns the step of a thread's response, which is a new one unless the last had the same id.
func (t *threads) respond(th *thread, id string, entry jsonspan.Value) *transcript.Step {
	if id == "" || id != th.response {
		th.steps, th.response = append(th.steps, len(t.b.Steps)), id
		t.b.OpenStep(t.b.LineOf(entry))
	}
	t.b.ResumeStep()
	step := &t.b.Steps[th.steps[len(th.steps)-1]]
	step.Subagent = th != t.order[0]
	return step
}

// message opens a message of a thread.
func (t *threads) message(th *thread, role transcript.Kind, entry jsonspan.Value) {
	th.live[role == transcript.System] = append(th.live[role == transcript.System], len(th.messages))
	th.messages = append(th.messages, threadMessage{index: t.b.Message(role, entry), step: len(th.steps)})
}

// retire takes a thread's system messages, or all of its others, out of the context.
func (t *threads) retire(th *thread, system bool) {
	for _, i := range th.live[system] {
		th.messages[i].retired, th.messages[i].until = true, len(th.steps)
	}
	th.live[system] = nil
}

// arrange numbers the steps thread by thread, the session's own first. It returns each step's new index by its old one.
func (t *threads) arrange() (renumbered []int) {
	b := t.b
	var steps []transcript.Step
	var live []int
	renumbered = make([]int, len(b.Steps))
	for _, th := range t.order {
		before := len(steps)
		for _, step := range th.steps {
			renumbered[step], steps = len(steps), append(steps, b.Steps[step])
		}
		for _, m := range th.messages {
			if !m.retired {
				m.until = len(th.steps)
				if th == t.order[0] {
					live = append(live, m.index)
				}
			}
			b.Place(m.index, before+m.step, before+m.until)
		}
	}
	b.Steps = steps
	b.Arrange(live)
	return renumbered
}
