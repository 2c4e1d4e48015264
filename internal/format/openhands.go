package format

import (
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// openHands is what OpenHands sends a model without function calling. With it, its history is plain OpenAI chat.
var openHands = format{
	name:   "openhands",
	vendor: model.OpenAI,
	rules:  transcript.Rules{OptionalResults: true},
	claims: claimsDialect(func(message jsonspan.Value) bool { return userTextOpens(message, executionResult) }),
	newReader: func(b *transcript.Builder, request jsonspan.Value) reader {
		if request.Get("raw_messages").Exists() { // a completion log: its tools are in the system prompt
			request = jsonspan.Value{}
		}
		return newTextReader(b, request, &openHandsAgent)
	},
}

const executionResult = "EXECUTION RESULT of ["

var openHandsAgent = textAgent{call: openHandsCall, result: openHandsResult}

// openHandsCall finds <function=name><parameter=key>value</parameter></function>. A stop word may have cut off the last tag.
func openHandsCall(text string) (textCall, bool) {
	before, rest, found := strings.Cut(text, "<function=")
	tool, rest, named := strings.Cut(rest, ">")
	parameters, after, _ := strings.Cut(rest, "</function>")
	if !found || !named || tool == "" {
		return textCall{}, false
	}
	arguments := taggedArguments(parameters, func(opener string) (string, string) { return strings.TrimPrefix(opener, "parameter="), "</parameter>" })
	return textCall{len(before), len(text) - len(after), tool, arguments}, true
}

func openHandsResult(text, _ string) (textResult, bool) {
	rest, opened := strings.CutPrefix(text, executionResult)
	_, output, closed := strings.Cut(rest, "]:\n")
	if !opened || !closed {
		return textResult{}, false
	}
	return textResult{header: len(text) - len(output), failed: endsInFailure([]byte(output[max(0, len(output)-statusLength):]))}, true
}
