package trajectory

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// SWEAgent is the history of a SWE-agent trajectory: OpenAI chat, with or without
// tool calls. Without them, the message after an action is its result.
var SWEAgent = reader.Format{
	Name:   "swe-agent",
	Vendor: model.OpenAI,
	Rules:  transcript.Rules{OptionalResults: true, AnyServer: true},
	Claims: reader.ClaimsDialect(func(message jsonspan.Value) bool {
		isAction := message.Get("action").IsString() && message.Get("thought").Exists()
		return message.Get("agent").IsString() && (isAction || message.Get("message_type").Is("system_prompt"))
	}),
	NewReader: func(b *transcript.Builder, request jsonspan.Value) reader.Reader {
		r := &sweReader{ChatReader: *provider.StartChat(b, request), agent: `"main"`, observations: map[string][]jsonspan.Value{}}
		for step := range request.Get("trajectory").Items() {
			action := strings.TrimSpace(step.Get("action").Str())
			r.observations[action] = append(r.observations[action], step.Get("observation"))
		}
		return r
	},
}

type sweReader struct {
	provider.ChatReader
	agent string // its name, as JSON
	// observations are the trajectory's copies of results, by action.
	observations map[string][]jsonspan.Value
	action       string // of the last response
	waiting      string // the tool of an action in text that has no result yet
}

func (r *sweReader) Entry(v jsonspan.Value) {
	role, ok := reader.KnownRole(r.B, v)
	if !ok {
		return
	}
	b, content, waiting, first := r.B, v.Get("content"), r.waiting, len(r.B.Blocks)
	r.waiting = ""
	if v.Get("agent").IsString() {
		r.agent = string(v.Get("agent").Raw())
	}
	if role == transcript.Assistant {
		r.action = strings.TrimSpace(v.Get("action").Str())
	}
	switch kind := v.Get("message_type"); {
	case v.Get("is_demo").Bool():
		reader.AddMessage(b, transcript.Injected, v, content)
	case role == transcript.Assistant && r.action != "" && content.IsString() && v.Get("tool_calls").Len() == 0:
		r.textAction(v, content)
	case role == transcript.User && waiting != "" && v.Get("agent").Exists() && (kind.IsNull() || kind.Is("observation")):
		b.Message(role, v)
		b.Add(transcript.Block{Kind: transcript.ToolResult, Tool: waiting, Shape: reader.TextParts}, v, content)
	default:
		b.Rules.ResultsFirst = b.Rules.ResultsFirst || role == transcript.ToolResult
		r.ChatReader.Entry(v)
	}
	switch last := len(b.Blocks) - 1; {
	case last < first:
	case b.Blocks[last].Kind == transcript.ToolResult:
		r.copyOf(last)
	case b.Blocks[last].Kind == transcript.ToolUse:
		b.DropWith(last, v.Get("action"))
	}
}

func (r *sweReader) textAction(v, content jsonspan.Value) {
	b := r.B
	b.Message(transcript.Assistant, v)
	const ownCommands = "open goto scroll_up scroll_down create edit insert append find_file search_dir search_file filemap str_replace_editor submit"
	if r.waiting = strings.Fields(r.action)[0]; !slices.Contains(strings.Fields(ownCommands), r.waiting) {
		r.waiting = "bash" // which runs any other action
	}
	find := func(text string) (TextCall, bool) { return fencedCommand(text, "", "bash") }
	if call, found := find(content.Str()); found {
		call.Tool = r.waiting
		addTextCall(b, content, content, call, find)
	} else { // in a wording that is counted with the prose
		reader.AddContent(b, transcript.Assistant, content)
		b.Add(transcript.Block{Kind: transcript.ToolUse, Tool: r.waiting, Shape: reader.JSONShape}, jsonspan.Value{}, jsonspan.Value{})
	}
}

// copyOf has a result edited together with the trajectory's observation, which it holds within a template.
func (r *sweReader) copyOf(result int) {
	copies := r.observations[r.action]
	if len(copies) == 0 {
		return
	}
	r.observations[r.action] = copies[1:]
	if observation := copies[0].Str(); observation != "" && strings.Contains(r.B.Text(result), observation) {
		r.B.AddCopy(result, copies[0], reader.StringShape{})
	}
}

func (r *sweReader) Close(entries *editor.List) transcript.Editor {
	return &editor.ListEditor{List: entries, Write: func(m editor.NewMessage) string {
		kind := m.Role.String()
		if m.Role == transcript.System {
			kind = "system_prompt"
		}
		return strings.TrimSuffix(m.Plain(), "}") + `,"agent":` + r.agent + `,"message_type":"` + kind + `"}`
	}}
}
