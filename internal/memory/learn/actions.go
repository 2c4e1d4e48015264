package learn

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// describeWork lists the files that the turn changed and its last actions that worked.
func (t turn) describeWork() string {
	var files, actions []string
	for _, file := range t.Changed {
		files = appendLatest(files, path.Base(strings.ReplaceAll(file, `\`, "/")), mostFiles)
	}
	for _, action := range t.Actions {
		if action.worked() && isWork(action) {
			actions = appendLatest(actions, describe(action), mostActions)
		}
	}
	if len(files) > 0 {
		actions = slices.Insert(last(actions, mostActions/2), 0, "changed "+strings.Join(files, ", "))
	}
	return labelled("Did", strings.Join(actions, "; "))
}

// failures words the last failed calls of a turn, each with what became of it. Of several with one error, the last stands for all.
func (t turn) failures() (failures []string) {
	worked := map[string]action{} // the next success of each program or tool
	var errors []string
	for _, action := range slices.Backward(t.Actions) {
		name := cmp.Or(action.program, action.Tool)
		if action.worked() {
			worked[name] = action
		}
		if !action.failed() {
			continue
		}
		cause := action.cause()
		if len(failures) == mostFailures || !isWork(action) || t.failedOnOwnEdits(action) || cause == "" || slices.Contains(errors, cause) {
			continue
		}
		text := fmt.Sprintf("Tried: %s\nFailed: %s", describe(action), cause)
		if next, ok := worked[name]; ok && describe(next) == describe(action) {
			text += "\nA later call worked."
		} else if ok {
			text += "\nThen worked: " + describe(next)
		}
		failures = append(failures, text)
		errors = append(errors, cause)
	}
	slices.Reverse(failures)
	return failures
}

func describe(action action) string {
	if action.program == "" {
		return texts.Clip(action.Tool+" "+action.Subject, longestCall)
	}
	return "`" + texts.Clip(agent.MainInvocation(agent.Invocations(action.Command())).Text, longestCall) + "`"
}

// isWork tells a call that does or tests something from one that looks something up or manages the session.
func isWork(action action) bool {
	return !action.Looks && !texts.WordList("mkdir chmod").Has(action.program) && action.program != "git add"
}
