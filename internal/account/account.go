// Package account says what happened in a session, as typed entries in order. Ledgers, handoffs,
// the SessionStart hook and memory are all told from it, so they cannot disagree.
//
// It quotes and does not classify. The speaker comes from the log's structure, and an outcome from what the
// client recorded. No word decides that a sentence is a rule or is out of date: a model that
// reads the words in order sees that, in any language. Fit then shortens the entries to a room.
package account

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
)

// Kind says what an entry is. It is also the entry's verb in a ledger or a handoff.
type Kind string

// The kinds that are somebody's words, which stand in Entry.Text.
const (
	User     Kind = "user"
	Answer   Kind = "user-answered" // a question that the agent put through a tool
	Reason   Kind = "user-refused"  // why they refused a call
	Goal     Kind = "goal"          // the objective that Codex repeats to the agent
	Said     Kind = "said"          // the agent, between calls
	Replied  Kind = "replied"       // the agent, at the end of a turn
	Planned  Kind = "planned"       // a plan that the agent put to the user
	Summary  Kind = "summary"       // of history that is gone
	Reported Kind = "reported"      // a subagent's findings
)

// The kinds that have an Entry.Subject.
const (
	Ran       Kind = "ran"       // a shell command
	Called    Kind = "called"    // the telling part of another call's arguments
	Asked     Kind = "asked"     // a question to the user
	Delegated Kind = "delegated" // a subagent's task; Text is its prompt
	Todo      Kind = "todo"      // an entry of the to-do list; Text is its detail
	Received  Kind = "received"  // the origin of text that the client injected
	Read      Kind = "read"      // a path, as are the rest
	Edited    Kind = "edited"    // Text is the changed lines, each after + or -
	Wrote     Kind = "wrote"     // the same
	Deleted   Kind = "deleted"
	Moved     Kind = "moved"    // two paths, around an arrow
	Restored  Kind = "restored" // by git, which undid the edits before
)

// IsUsers reports whether entries of the kind are the user's own words.
func (k Kind) IsUsers() bool { return k == User || k == Answer || k == Reason || k == Goal }

// IsRequest reports whether entries of the kind ask for work.
func (k Kind) IsRequest() bool { return k == User || k == Goal }

// IsChange reports whether entries of the kind change a file.
func (k Kind) IsChange() bool {
	return k == Edited || k == Wrote || k == Deleted || k == Moved || k == Restored
}

func (k Kind) isWords() bool {
	return k.IsUsers() || k == Said || k == Replied || k == Planned || k == Summary || k == Reported
}

// Outcome is how a call ended. It is "" where there is nothing to tell: for a
// look or an edit that worked, and for a tool whose result speaks for itself.
type Outcome string

// The outcomes.
const (
	OK      Outcome = "ok"
	Failed  Outcome = "failed"
	Refused Outcome = "refused" // by the user
	Running Outcome = "running"
	Unknown Outcome = "outcome unknown" // the result is missing, or a pipe hid the exit status
)

// Entry is one thing that happened, once or several times.
type Entry struct {
	// Step is that of the last time. The user's words and notices have the step that they follow.
	Step    int
	Kind    Kind
	Tool    string
	Times   int
	Outcome Outcome
	Status  string // of a Todo
	ID      string // of a Todo, or the client's name for work in the background
	Subject string
	Text    string
	Output  string // the lines of a result that show how it ended

	Purpose agent.Purpose // of a shell command
	// Looks says that a call only read, searched or ran the agent's own session, so it can be made again.
	Looks bool
	// Outdated says that a later entry tells of the same command, or holds a later plan, summary, reply or remark.
	Outdated bool
	// Answered says that the agent has replied since the user said this.
	Answered bool
	// Pictures are the blocks with the images and documents of the user's message.
	Pictures []int
	// Part is the caller's, and comes through Fit unchanged.
	Part int

	fetched bool            // its Output is the prose of a page or an issue
	inList  bool            // a Todo that came in a whole list
	removed map[string]bool // the lines that later edits took out again, which are not quoted
	sources []digest.Source // what may be quoted under it
}

const arrow = " → "

// Path returns the file that an entry reads or changes, as it is called afterwards.
func (e *Entry) Path() string {
	if _, to, moved := strings.Cut(e.Subject, arrow); moved && e.Kind == Moved {
		return to
	}
	return e.Subject
}

// IsOpen reports whether an entry is work that has not ended, as far as the log shows.
func (e *Entry) IsOpen() bool {
	return e.Outcome == Running && !e.Outdated || e.Kind == Todo && (e.Status == agent.Pending || e.Status == agent.InProgress)
}

// HasEffect reports whether a call did something that must not be done twice, such as a refund, a message or a push.
func (e *Entry) HasEffect() bool {
	return e.Kind == Called && !e.Looks || e.Kind == Ran && e.Purpose == agent.Publish
}

// WithoutWholeLists leaves out the to-do lists that were given whole, for a history in which the last of them stays.
func WithoutWholeLists(entries []Entry) []Entry {
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.inList })
}
