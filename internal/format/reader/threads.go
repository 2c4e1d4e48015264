package reader

import (
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// Threads follows a log in which the session's own conversation and its subagents' are interleaved.
type Threads struct {
	B      *transcript.Builder
	byName map[string]*Thread // the session's own has the name ""
	Order  []*Thread
}

// Thread is one conversation of a log: the session's own, or a subagent's.
type Thread struct {
	Steps    []int  // indexes into Steps, in file order
	response string // the id of the last
	Messages []threadMessage
	live     map[bool][]int // indexes into messages, by whether they are system messages
}

// threadMessage was sent after step of its thread's steps, and up to until of them where it is retired.
type threadMessage struct {
	Index, Step, until int
	retired            bool
}

// NewThreads starts with the session's own thread.
func NewThreads(b *transcript.Builder) Threads {
	t := Threads{B: b, byName: map[string]*Thread{}}
	t.Named("")
	return t
}

// Named returns the thread with a name, which it starts if need be.
func (t *Threads) Named(name string) *Thread {
	found := t.byName[name]
	if found == nil {
		found = &Thread{live: map[bool][]int{}}
		t.byName[name], t.Order = found, append(t.Order, found)
	}
	return found
}

// Respond returns the step of a thread's response, which is a new one unless the last had the same id.
func (t *Threads) Respond(th *Thread, id string, entry jsonspan.Value) *transcript.Step {
	if id == "" || id != th.response {
		th.Steps, th.response = append(th.Steps, len(t.B.Steps)), id
		t.B.OpenStep(t.B.LineOf(entry))
	}
	t.B.ResumeStep()
	step := &t.B.Steps[th.Steps[len(th.Steps)-1]]
	step.Subagent = th != t.Order[0]
	return step
}

// Message opens a message of a thread.
func (t *Threads) Message(th *Thread, role transcript.Kind, entry jsonspan.Value) {
	th.live[role == transcript.System] = append(th.live[role == transcript.System], len(th.Messages))
	th.Messages = append(th.Messages, threadMessage{Index: t.B.Message(role, entry), Step: len(th.Steps)})
}

// Retire takes a thread's system messages, or all of its others, out of the context.
func (t *Threads) Retire(th *Thread, system bool) {
	for _, i := range th.live[system] {
		th.Messages[i].retired, th.Messages[i].until = true, len(th.Steps)
	}
	th.live[system] = nil
}

// Arrange numbers the steps thread by thread, the session's own first. It returns each step's new index by its old one.
func (t *Threads) Arrange() (renumbered []int) {
	b := t.B
	var steps []transcript.Step
	var live []int
	renumbered = make([]int, len(b.Steps))
	for _, th := range t.Order {
		before := len(steps)
		for _, step := range th.Steps {
			renumbered[step], steps = len(steps), append(steps, b.Steps[step])
		}
		for _, m := range th.Messages {
			if !m.retired {
				m.until = len(th.Steps)
				if th == t.Order[0] {
					live = append(live, m.Index)
				}
			}
			b.Place(m.Index, before+m.Step, before+m.until)
		}
	}
	b.Steps = steps
	b.Arrange(live)
	return renumbered
}
