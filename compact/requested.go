package compact

import (
	"fmt"
	"maps"
	"slices"

	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// longArgument is the length in bytes from which an argument is content, and no longer a path, a query or a command.
const longArgument = 300

func (j *job) trimFields() {
	for _, i := range j.results {
		block := &j.t.Blocks[i]
		rule, found := fields.For(j.fields, block.Tool)
		if !found || !j.editable(i) || block.Marked {
			continue
		}
		text, matched := fields.Apply(j.t.Text(i), rule)
		if matched {
			j.trimmed[i] = text
			j.rewrite(i, change{strategy: byFields}, transcript.Rewrite{Text: text, KeepMedia: true})
		} else if len(rule.Keep) > 0 && !block.IsError {
			j.unmatched[block.Tool]++
		}
	}
}

// fieldWarnings names the field rules that found nothing to work on.
func fieldWarnings(jobs []*job) (warnings []string) {
	unmatched, called := map[string]int{}, map[string]bool{}
	for _, j := range jobs {
		for tool, n := range j.unmatched {
			unmatched[tool] += n
		}
		for _, i := range j.results {
			called[j.t.Blocks[i].Tool] = true
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(unmatched)) {
		warnings = append(warnings, fmt.Sprintf("the field list for %s matches nothing in %s, so none of their fields were trimmed", tool, display.Plural(unmatched[tool], "result")))
	}
	tools := slices.Collect(maps.Keys(called))
	if rules := jobs[0].fields; len(rules) > 0 && !slices.ContainsFunc(rules, func(r fields.Rule) bool { return slices.ContainsFunc(tools, r.Covers) }) {
		warnings = append(warnings, "no field rule matches a tool that was called")
	}
	return warnings
}

func (j *job) dropOldThinking() {
	if j.DropThinking {
		j.remove(oldThinking(j.t, j.recent), byThinking)
	}
}

// settleThinking drops the thinking that the edits so far invalidate.
func (j *job) settleThinking() {
	j.remove(staleThinking(j.t, &j.plan), byThinking)
}

// clearInputs puts placeholders in place of the long arguments of old calls. Short ones say what was done, and stay.
func (j *job) clearInputs() {
	if !j.clearsInputs() {
		return
	}
	for i, block := range j.t.LiveBlocks() {
		answered := block.Pair != transcript.None
		if block.Kind != transcript.ToolUse || !j.old(i) || !j.clearsInputsOf(block.Tool) || block.Bytes < longArgument || !answered || !j.editable(i) || j.spared[block.Pair] {
			continue
		}
		if text, cleared := j.clearedArguments(block.Tool, j.t.Arguments(i)); cleared {
			j.rewrite(i, change{strategy: byInput}, transcript.Rewrite{Text: text})
		}
	}
}

func (j *job) clearedArguments(tool string, arguments jsonspan.Value) (text string, cleared bool) {
	placeholder := func(v jsonspan.Value) string {
		return placeholder.Mark{Tool: tool + " input", Tokens: j.t.Tokenizer().Count(string(v.Raw()))}.Over("")
	}
	if arguments.IsString() { // free text
		return placeholder(arguments), true
	}
	out := []byte{'{'}
	for key, value := range arguments.Members() {
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(out, jsonspan.Quote(string(key))+":"...)
		if len(value.Raw()) < longArgument {
			out = append(out, value.Raw()...)
		} else {
			out = append(out, jsonspan.Quote(placeholder(value))...)
			cleared = true
		}
	}
	return string(append(out, '}')), cleared
}

// capResults digests each result that is over the cap, however recent.
func (j *job) capResults() {
	var notes *digest.Notes
	for _, i := range j.results {
		if j.MaxResultTokens == 0 || j.tokens(i) <= j.MaxResultTokens || !j.editable(i) {
			continue
		}
		if j.t.Blocks[i].Marked && j.tokens(i) <= max(j.MaxResultTokens, j.leastOf(i)+noteTokens) {
			continue
		}
		if j.Bare {
			j.clear(i, byCap)
			continue
		}
		if notes == nil {
			notes = j.takeNotes(func(int) bool { return false })
		}
		result := j.digestible(i)
		j.replace(i, byCap, notes.Choose([]digest.Result{result}, digest.Room{Tokens: result.Limit})[0])
	}
}
