package trajectory

import (
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// MiniSWEAgent is a trajectory of mini-swe-agent without tool calls: a fenced command, then its output as the user's text.
var MiniSWEAgent = reader.Format{
	Name:   "mini-swe-agent",
	Vendor: model.OpenAI,
	Rules:  transcript.Rules{FlagsExit: true, OptionalResults: true, AnyServer: true},
	Claims: reader.ClaimsDialect(func(message jsonspan.Value) bool { return reader.UserTextOpens(message, returnCode) }),
	NewReader: func(b *transcript.Builder, request jsonspan.Value) reader.Reader {
		return NewTextReader(b, request, &miniAgent)
	},
}

const returnCode = "<returncode>"

var miniAgent = TextAgent{
	Call:             func(text string) (TextCall, bool) { return fencedCommand(text, "bash", "mswea_bash_command") },
	Result:           miniResult,
	InjectedOpenings: []string{"Please always provide EXACTLY ONE action", "Format error:"},
}

func miniResult(text, call string) (TextResult, bool) {
	if texts.HasAnyPrefix(text, "The last command <command>", "<exception>") {
		return TextResult{Failed: true}, true
	}
	status, isOutput := strings.CutPrefix(text, returnCode)
	_, output, closed := strings.Cut(status, "</returncode>\n")
	if !isOutput || !closed { // the output of the command that ends the run comes bare
		return TextResult{}, strings.HasPrefix(text, "diff --git ") && strings.Contains(call, "_FINAL_OUTPUT")
	}
	result := TextResult{Header: len(text) - len(output), Failed: agent.ReadOutput(text[:len(text)-len(output)]).Failed}
	if inner, opened := strings.CutPrefix(output, "<output>\n"); opened && strings.HasSuffix(inner, "</output>") {
		result.Header = len(text) - len(inner)
		result.footer = len(inner) - len(strings.TrimSuffix(strings.TrimSuffix(inner, "</output>"), "\n"))
	}
	return result, true
}
