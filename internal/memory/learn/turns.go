package learn

import (
	"strings"
	"time"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// A turn is one request and what came of it. Secrets in it are masked.
type turn struct {
	step    int // its last
	date    time.Time
	Request string
	Words   []string // all that the user said in it, the request too
	Actions []action // without the calls that only look at files
	Changed []string
	Remarks []string // what the agent said on the way
	Reply   string   // empty if the turn was cut short
}

// An action is a call, and for a shell command its main program and how that was run.
type action struct {
	account.Entry
	program, run string
}

func (a *action) failed() bool { return a.Outcome == account.Failed }

// worked is false of a call whose outcome is unknown.
func (a *action) worked() bool {
	return a.Outcome == account.OK || a.Outcome == "" && a.Kind == account.Called
}

// cause is what a failed call said went wrong.
func (a *action) cause() string {
	return texts.Clip(strings.Join(agent.DiagnosisLines(a.Output), " ¦ "), longestError)
}

// turnsOf divides an account at the user's requests. Of what an earlier handoff carried, it takes only a request that is still open.
// Changes that a notice set off after the agent had replied may be other work, and make a turn without a request.
func turnsOf(entries []account.Entry) (turns []turn) {
	resumed := false
	for _, e := range entries {
		if carried := e.Part != 0; carried && (e.Kind != account.User || e.Answered) {
			continue
		}
		if e.Kind.IsRequest() || turns == nil || resumed && e.Kind.IsChange() {
			turns, resumed = append(turns, turn{}), false
		}
		t := &turns[len(turns)-1]
		if t.step = e.Step; e.Kind == account.Received || e.Kind == account.Reported {
			resumed = resumed || t.Reply != ""
		} else if t.Reply != "" {
			t.Remarks, t.Reply = append(t.Remarks, t.Reply), ""
		}
		switch {
		case e.Kind.IsRequest():
			t.Request = agent.TaskStatement(e.Text)
			t.Words = append(t.Words, t.Request)
		case e.Kind == account.Reason:
			t.Words = append(t.Words, e.Text)
		case e.Kind == account.Said:
			t.Remarks = append(t.Remarks, e.Text)
		case e.Kind == account.Replied:
			t.Reply = e.Text
		case e.Kind.IsChange():
			t.Changed = appendLatest(t.Changed, e.Path(), len(entries))
		case e.Outcome == account.Running, e.Outcome == account.Refused, e.Outcome == account.Failed && agent.NeverRan(e.Output):
		case e.Kind == account.Ran && !e.Looks:
			main := agent.MainInvocation(agent.Invocations(e.Command()))
			t.Actions = append(t.Actions, action{e, main.Program, main.Text})
		case e.Kind == account.Called && !agent.IsSearchTool(e.Tool), e.Kind == account.Read:
			t.Actions = append(t.Actions, action{Entry: e})
		}
	}
	return turns
}
