package editor

import (
	"fmt"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// UsageNote is the member, in usage that winnow rewrote, that keeps the recorded figures:
	//
	//	"winnow":{"version":1,"context":41200,"folded":37,"recorded":{…}}
	//
	// Context is the size of the request after the edit, and folded the last step that the edit folded, if any.
	UsageNote = "winnow"
	// ClientOverhead is the most that a client is taken to add to a resumed
	// history. What usage shows beyond that is history that the log has lost.
	ClientOverhead = 60_000
)

// NoteMembers returns what a usage note says of a change that is made after a step, without the braces.
func NoteMembers(t *transcript.Transcript, c *transcript.Change, step int) string {
	if step == 0 {
		return `"version":1,"context":0`
	}
	context, _ := SizeAfter(t, c, step)
	folded := t.Steps[step-1].Folded
	for i := range c.Removed {
		if b := &t.Blocks[i]; c.Folds && b.Kind != transcript.Thinking && b.Kind != transcript.Injected {
			folded = max(folded, b.Step)
		}
	}
	members := fmt.Sprintf(`"version":1,"context":%d`, context)
	if folded > 0 {
		members += fmt.Sprintf(`,"folded":%d`, folded)
	}
	return members
}

// ReadNote gives a step what its usage note says.
func ReadNote(step *transcript.Step, note jsonspan.Value) {
	step.Rewritten, step.Folded = note.Get("context").Int(), note.Get("folded").Int()
}

// SizeAfter returns the size of a step's request once a change is made: as
// winnow counts it, and as the client should be told.
func SizeAfter(t *transcript.Transcript, c *transcript.Change, step int) (context, forClient int) {
	logged := t.Steps[step-1].Estimate - t.Saved(&c.Plan, step)
	unlogged := t.UnloggedBeside(logged, step) - t.Shed(&c.Plan)
	return max(1, logged+unlogged), max(1, logged+min(unlogged, ClientOverhead))
}
