package client

import (
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/format/trajectory"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// Cline is Cline's api_conversation_history.json: Anthropic's blocks, with results as the user's text.
var Cline = reader.Format{
	Name:   "cline",
	Vendor: model.Anthropic,
	Rules:  transcript.Rules{Program: transcript.OtherProgram, OptionalResults: true},
	Claims: reader.ClaimsDialect(func(message jsonspan.Value) bool {
		return message.Get("modelInfo", "modelId").Exists() || reader.UserTextOpens(message, "<environment_details>")
	}),
	NewReader: func(b *transcript.Builder, request jsonspan.Value) reader.Reader {
		r := &clineReader{TextReader: trajectory.NewTextReader(b, request, &clineAgent)}
		reader.AddSystem(b, request.Get("system"))
		return r
	},
}

var clineAgent = trajectory.TextAgent{
	Call:       clineCall,
	Result:     clineResult,
	QuotesUser: func(text string) bool { return agent.RelayedWords(text) != "" },
	InjectedOpenings: []string{
		"# task_progress", "# TODO LIST", "[ERROR] You did not use a tool", "[TASK RESUMPTION]",
		"The user has provided feedback on the results",
	},
}

type clineReader struct {
	*trajectory.TextReader
	cached int // the prompt of the request before
}

func (r *clineReader) Entry(v jsonspan.Value) {
	b := r.B
	b.SetModel(v.Get("modelInfo", "modelId").Str())
	r.TextReader.Entry(v)
	if role, _ := reader.RoleOf(v); role != transcript.Assistant || !v.Get("metrics").IsObject() {
		return
	}
	// Cline adds up cache reads and writes. What the request before held is taken to have been read.
	tokens, step := v.Get("metrics", "tokens"), b.LastStep()
	cached := max(0, tokens.Get("cached").Int())
	read := min(cached, r.cached)
	step.Usage = model.Usage{Input: max(0, tokens.Get("prompt").Int()), CacheRead: read, CacheWrite: cached - read, Output: max(0, tokens.Get("completion").Int())}
	step.Model, r.cached = b.Intern(v.Get("modelInfo", "modelId")), step.Usage.Prompt()
	reader.KeepMessageUsage(b, v.Get("metrics"))
}

func (r *clineReader) Close(entries *editor.List) transcript.Editor {
	return &editor.ListEditor{List: entries, NoSystemRole: true, Write: func(m editor.NewMessage) string {
		return `{"role":"` + m.Role.String() + `","content":[{"type":"text","text":` + jsonspan.Quote(m.Text) + "}]}"
	}}
}

// clineCall finds a call written as XML, which ends the text: <read_file><path>a.go</path></read_file>.
func clineCall(text string) (trajectory.TextCall, bool) {
	text = strings.TrimRight(text, " \r\n\t")
	closer := strings.LastIndex(text, "</")
	if closer < 0 || !strings.HasSuffix(text, ">") {
		return trajectory.TextCall{}, false
	}
	tool := text[closer+len("</") : len(text)-1]
	start := strings.LastIndex(text[:closer], "<"+tool+">")
	if start < 0 || !strings.Contains(tool, "_") { // every tool's name has one, unlike <thinking>
		return trajectory.TextCall{}, false
	}
	arguments := trajectory.TaggedArguments(text[start+len(tool)+2:closer], func(opener string) (string, string) { return opener, "</" + opener + ">" })
	return trajectory.TextCall{Start: start, End: len(text), Tool: tool, Arguments: arguments}, true
}

// clineResult recognises "[read_file for 'a.go'] Result:".
func clineResult(text, _ string) (trajectory.TextResult, bool) {
	if !strings.HasPrefix(text, "[") || strings.HasPrefix(text, "["+placeholder.Tag) {
		return trajectory.TextResult{}, false
	}
	subject, output, found := strings.Cut(text[1:], "] Result:")
	tool, _, _ := strings.Cut(subject, " ")
	if texts.HasAnyPrefix(output, "\n", " ") {
		output = output[1:]
	}
	failed := texts.HasAnyPrefix(output, "The tool execution failed", "Command failed")
	return trajectory.TextResult{Header: len(text) - len(output), Tool: tool, Failed: failed}, found && tool != ""
}
