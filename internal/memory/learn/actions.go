package learn

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/texts"
)

// describeWork lists the files that the turn changed and its last actions that worked.
func (t turn) describeWork() string {
	var files, actions []string
	for _, file := range t.Changed {
		files = appendLatest(files, path.Base(strings.ReplaceAll(file, `\`, "/")), mostFiles)
	}
	for _, action := range t.Actions {
		if !action.Failed && isWork(action) {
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
	worked := map[string]handoff.Action{} // the next success of each program or tool
	var errors []string
	for _, action := range slices.Backward(t.Actions) {
		name := cmp.Or(action.Program, action.Tool)
		if !action.Failed {
			worked[name] = action
			continue
		}
		cause := texts.Clip(action.Error, longestError)
		if len(failures) == mostFailures || !isWork(action) || t.failedOnOwnEdits(action) || cause == "" || slices.Contains(errors, cause) {
			continue
		}
		text := fmt.Sprintf("Tried: %s\nFailed: %s", describe(action), cause)
		if next, ok := worked[name]; ok && describe(next) == describe(action) {
			text += "\nA later call worked."
		} else if ok && alike(action, next) {
			text += "\nThen worked: " + describe(next)
		}
		failures = append(failures, text)
		errors = append(errors, cause)
	}
	slices.Reverse(failures)
	return failures
}

// alike reports whether most of what a failed call was given is in another.
func alike(failed, other handoff.Action) bool {
	words, others := texts.Words(describe(failed)), texts.Words(describe(other))
	shared := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !slices.Contains(others, word) })
	return 3*len(shared) >= 2*len(words) || failed.Program == "" || strings.Contains(failed.Program, " ")
}

func describe(action handoff.Action) string {
	if action.Program == "" {
		return texts.Clip(action.Tool+" "+action.Subject, longestCall)
	}
	command := action.Subject
	if name, _, _ := strings.Cut(action.Program, " "); strings.HasPrefix(command, "cd ") {
		command = command[strings.Index(command, " "+name+" ")+1:]
	}
	return "`" + texts.Clip(command, longestCall) + "`"
}

// isWork tells a call that does or tests something from one that looks something up or manages the session.
func isWork(action handoff.Action) bool {
	const lookups texts.WordList = `get list search read find view fetch query lookup open scroll goto describe show retrieve
		screenshot snapshot calculate`
	if action.Program != "" {
		return action.Purpose == agent.Publish || !texts.PhraseOf(action.Program).StartsWith(texts.Cues{"gh", "git add", "mkdir", "chmod"})
	}
	return !action.OnFile && !action.Housekeeping && !agent.IsClientTool(action.Tool) && !slices.ContainsFunc(texts.NameParts(action.Tool), lookups.Has)
}
