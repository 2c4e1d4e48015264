package editor

import (
	"fmt"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

const (
	// UsageNote is the member, in usage that winnow rewrote, that keeps the recorded figures:
	//
	//	"winnow":{"version":1,"context":41200,"recorded":{…}}
	UsageNote = "winnow"
	// ClientOverhead is the most that a client is taken to add to a resumed
	// history. What usage shows beyond that is history that the log has lost.
	ClientOverhead = 60_000
)

// UsageNoteJSON keeps recorded usage, beside the size that its request has after winnow's edits.
func UsageNoteJSON(context int, recorded jsonspan.Value) string {
	return fmt.Sprintf(`{"version":1,"context":%d,"recorded":%s}`, context, recorded.AppendCompact(nil))
}

// SizeAfter returns the size of a step's request once a change is made: as
// winnow counts it, and as the client should be told.
func SizeAfter(t *transcript.Transcript, c *transcript.Change, step int) (context, forClient int) {
	logged := t.Steps[step-1].Estimate - t.Saved(&c.Plan, step)
	unlogged := t.UnloggedBeside(logged, step) - t.Shed(&c.Plan)
	return max(1, logged+unlogged), max(1, logged+min(unlogged, ClientOverhead))
}
