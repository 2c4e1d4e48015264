package format

import (
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// miniSWEAgent is a trajectory of mini-swe-agent without tool calls: a fenced command, then its output as the user's text.
var miniSWEAgent = format{
	name:   "mini-swe-agent",
	vendor: model.OpenAI,
	rules:  transcript.Rules{OptionalResults: true},
	claims: claimsDialect(func(message jsonspan.Value) bool { return userTextOpens(message, returnCode) }),
	newReader: func(b *transcript.Builder, request jsonspan.Value) reader {
		return newTextReader(b, request, &miniAgent)
	},
}

const returnCode = "<returncode>"

var miniAgent = textAgent{
	call:             func(text string) (textCall, bool) { return fencedCommand(text, "bash", "mswea_bash_command") },
	result:           miniResult,
	injectedOpenings: []string{"Please always provide EXACTLY ONE action", "Format error:"},
}

func miniResult(text, call string) (textResult, bool) {
	if texts.HasAnyPrefix(text, "The last command <command>", "<exception>") {
		return textResult{failed: true}, true
	}
	status, isOutput := strings.CutPrefix(text, returnCode)
	_, output, closed := strings.Cut(status, "</returncode>\n")
	if !isOutput || !closed { // the output of the command that ends the run comes bare
		return textResult{}, strings.HasPrefix(text, "diff --git ") && strings.Contains(call, "_FINAL_OUTPUT")
	}
	result := textResult{header: len(text) - len(output), failed: isFailure([]byte(status[:1]))}
	if inner, opened := strings.CutPrefix(output, "<output>\n"); opened && strings.HasSuffix(inner, "</output>") {
		result.header = len(text) - len(inner)
		result.footer = len(inner) - len(strings.TrimSuffix(strings.TrimSuffix(inner, "</output>"), "\n"))
	}
	return result, true
}
