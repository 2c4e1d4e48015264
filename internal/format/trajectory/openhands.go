package trajectory

import (
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// OpenHands is what OpenHands sends a model without function calling. With it, its history is plain OpenAI chat.
var OpenHands = reader.Format{
	Name:   "openhands",
	Vendor: model.OpenAI,
	Rules:  transcript.Rules{OptionalResults: true, AnyServer: true},
	Claims: reader.ClaimsDialect(func(message jsonspan.Value) bool { return reader.UserTextOpens(message, executionResult) }),
	NewReader: func(b *transcript.Builder, request jsonspan.Value) reader.Reader {
		if request.Get("raw_messages").Exists() { // a completion log: its tools are in the system prompt
			request = jsonspan.Value{}
		}
		return NewTextReader(b, request, &openHandsAgent)
	},
}

const executionResult = "EXECUTION RESULT of ["

var openHandsAgent = TextAgent{Call: openHandsCall, Result: openHandsResult}

// openHandsCall finds <function=name><parameter=key>value</parameter></function>. A stop word may have cut off the last tag.
func openHandsCall(text string) (TextCall, bool) {
	before, rest, found := strings.Cut(text, "<function=")
	tool, rest, named := strings.Cut(rest, ">")
	parameters, after, _ := strings.Cut(rest, "</function>")
	if !found || !named || tool == "" {
		return TextCall{}, false
	}
	arguments := TaggedArguments(parameters, func(opener string) (string, string) { return strings.TrimPrefix(opener, "parameter="), "</parameter>" })
	return TextCall{len(before), len(text) - len(after), tool, arguments}, true
}

func openHandsResult(text, _ string) (TextResult, bool) {
	rest, opened := strings.CutPrefix(text, executionResult)
	_, output, closed := strings.Cut(rest, "]:\n")
	if !opened || !closed {
		return TextResult{}, false
	}
	return TextResult{Header: len(text) - len(output), Failed: agent.ReadOutput(output).Failed}, true
}
