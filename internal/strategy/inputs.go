package strategy

import (
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/fields"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/transcript"
)

// longArgument is the length in bytes from which an argument is content, and no longer a path, a query or a command.
const longArgument = 300

// clearInputs puts placeholders in place of the long arguments of old calls. Short ones say what was done, and stay. So does a to-do list.
func clearInputs(v *View) (p Proposal) {
	if !v.clearsInputs() {
		return p
	}
	for i, call := range v.t.LiveBlocks() {
		answered := call.Kind == transcript.ToolUse && call.Pair != transcript.None
		if !answered || call.Bytes < longArgument || !v.old(i) || !v.editable(i) || v.protected[call.Pair] {
			continue
		}
		if !v.ClearInputs && !fields.AnyCovers(v.ClearInputsOf, call.Tool) {
			continue
		}
		arguments := v.t.Arguments(i)
		if text, cleared := v.clearedArguments(call.Tool, arguments); cleared && !agent.TodoList(call.Tool, arguments).Exists() {
			p.Edits = append(p.Edits, Edit{Block: i, Rewrite: transcript.Rewrite{Text: text}})
		}
	}
	return p
}

func (v *View) clearedArguments(tool string, arguments jsonspan.Value) (text string, cleared bool) {
	if arguments.IsString() { // free text
		return v.clearedValue(tool, arguments)
	}
	var members []string
	for key, value := range arguments.Members() {
		json := string(value.Raw())
		if text, ok := v.clearedValue(tool, value); ok {
			json, cleared = jsonspan.Quote(text), true
		}
		members = append(members, jsonspan.Quote(string(key))+":"+json)
	}
	return "{" + strings.Join(members, ",") + "}", cleared
}

// clearedValue returns the placeholder for a long value. That of a patch keeps the lines that name its files.
func (v *View) clearedValue(tool string, value jsonspan.Value) (text string, cleared bool) {
	if len(value.Raw()) < longArgument {
		return "", false
	}
	if _, _, marked := placeholder.Parse(value.Str()); marked {
		return "", false
	}
	headers := agent.PatchHeaders(string(value.Raw()))
	m := placeholder.Mark{Tool: tool + " input", Tokens: v.t.Tokenizer().Count(string(value.Raw())), Excerpt: headers != ""}
	return m.Over(headers), true
}
