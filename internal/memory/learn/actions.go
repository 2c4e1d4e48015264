package learn

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// work lists the files that the turn changed and its last actions that worked.
func (t turn) work() string {
	var files, actions []string
	for _, file := range t.Changed {
		files = appendLatest(files, path.Base(strings.ReplaceAll(file, `\`, "/")), mostFiles)
	}
	for _, action := range t.Actions {
		if action.worked() && !action.Looks {
			actions = appendLatest(actions, describe(action), mostActions)
		}
	}
	if len(files) > 0 {
		actions = slices.Insert(last(actions, mostActions/2), 0, "changed "+strings.Join(files, ", "))
	}
	return strings.Join(actions, "; ")
}

// setupErrors are in the errors that come from how a machine or a service is set up, which will be the same next month.
var setupErrors = texts.Cues{
	"permission*", "permitted", "denied", "unauthorized", "forbidden", "quota", "command not found", "not installed", "no module named",
	"cannot find", "unknown flag", "unknown option", "unsupported", "deprecated", "requires", "disable", "already in use",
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
		// Tests and builds fail over unfinished edits all the time.
		cause, onOwnEdits := action.cause(), len(t.Changed) > 0 && action.program != "" && !mentions(action.Output, setupErrors)
		if len(failures) == mostFailures || action.Looks || onOwnEdits || cause == "" || slices.Contains(errors, cause) {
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
	return "`" + texts.Clip(action.run, longestCall) + "`"
}

func (t turn) acted() bool {
	return len(t.Changed) > 0 || slices.ContainsFunc(t.Actions, func(a action) bool { return !a.Looks })
}

// changesOtherSystem reports whether the turn changed something, such as a booking, of which no repository has a record.
func (t turn) changesOtherSystem() bool {
	return slices.ContainsFunc(t.Actions, func(a action) bool { return a.program == "" && a.worked() && !a.Looks })
}
