package trajectory

import (
	"cmp"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// TextAgent is how an agent without function calling words its calls, which
// stand in the model's text, and their results, which come as the user's.
type TextAgent struct {
	Call func(text string) (TextCall, bool)
	// Result recognises a tool's output by its wording. Call is the wording of the call before it.
	Result func(text, call string) (TextResult, bool)
	// InjectedOpenings lists the openings of what the agent itself tells the model.
	InjectedOpenings []string
	// QuotesUser, if set, reports whether a text holds the person's own words, whatever else it holds.
	QuotesUser func(text string) bool
}

// TextCall is a call at text[Start:End].
type TextCall struct {
	Start, End int
	Tool       string
	Arguments  string // a JSON object
}

// TextResult is a tool's output, between a header and a footer of these lengths.
type TextResult struct {
	Header, footer int
	Tool           string // "" for whichever was called
	Failed         bool
}

// TextReader reads such an agent's messages. Text is a result only if it is
// worded as one and a call is waiting for it, so the user's own words never are.
type TextReader struct {
	provider.ChatReader
	agent *TextAgent

	waiting  map[string][]string // by tool, the ids of the last response's unanswered calls
	lastTool string
	lastCall string
	// announced is a result whose header was a part of its own.
	announced *transcript.Block
	header    string
}

// NewTextReader reads the request around the messages, which may be missing.
func NewTextReader(b *transcript.Builder, request jsonspan.Value, agent *TextAgent) *TextReader {
	return &TextReader{ChatReader: *provider.StartChat(b, request), agent: agent, waiting: map[string][]string{}}
}

// Entry implements reader.Reader.
func (r *TextReader) Entry(v jsonspan.Value) {
	role, ok := reader.RoleOf(v)
	if role == transcript.Assistant {
		clear(r.waiting)
	}
	if !ok || role != transcript.User && role != transcript.Assistant || v.Get("tool_calls").Len() > 0 {
		r.ChatReader.Entry(v)
		return
	}
	r.B.Message(role, v)
	content := v.Get("content")
	if role == transcript.Assistant {
		provider.AddGatewayThinking(r.B, v)
		r.Usage(v)
	}
	if len(content.Raw()) > len(`""`) && content.IsString() {
		r.part(role, content, content)
	}
	for part := range content.Items() {
		r.part(role, part, reader.TextOf(part))
	}
	r.announced = nil
	if role == transcript.User {
		clear(r.waiting)
	}
}

func (r *TextReader) part(role transcript.Kind, part, text jsonspan.Value) {
	b := r.B
	switch {
	case text.IsString() && role == transcript.Assistant:
		r.response(part, text)
	case text.IsString():
		r.reply(part, text)
	default:
		provider.AddAnthropicBlock(b, role, part)
		switch last := len(b.Blocks) - 1; b.Blocks[last].Kind {
		case transcript.ToolUse:
			r.await(b.Blocks[last].Tool, b.Blocks[last].ID, "")
		case transcript.ToolResult:
			b.Blocks[last].Fixed = b.Blocks[last].Fixed || r.agent.QuotesUser != nil && r.agent.QuotesUser(b.Text(last))
		}
	}
}

func (r *TextReader) await(tool, id, wording string) {
	r.waiting[tool] = append(r.waiting[tool], id)
	r.lastTool = tool
	r.lastCall = wording
}

// response adds the model's text: as prose, and as a call if it makes one.
func (r *TextReader) response(entry, body jsonspan.Value) {
	text := body.Str()
	call, found := r.agent.Call(text)
	if !found {
		reader.AddText(r.B, transcript.Assistant, entry, body)
		return
	}
	addTextCall(r.B, entry, body, call, r.agent.Call)
	r.await(call.Tool, "", text[call.Start:call.End])
}

// addTextCall adds two blocks for one string: the prose, and the call that stands in it.
func addTextCall(b *transcript.Builder, entry, body jsonspan.Value, call TextCall, find func(string) (TextCall, bool)) {
	prose := besideCall{call.Start, call.End}
	if text, _ := prose.split(body); text != "" {
		b.Add(transcript.Block{Kind: transcript.Assistant, Shape: prose}, entry, body)
	}
	b.Add(transcript.Block{Kind: transcript.ToolUse, Tool: call.Tool, Shape: callInText{prose, find}}, entry, body)
}

// reply adds a text in the user's name.
func (r *TextReader) reply(entry, body jsonspan.Value) {
	b, text, announced := r.B, body.Str(), r.announced
	header := ""
	if r.announced = nil; announced != nil {
		header = r.header
	}
	if r.agent.QuotesUser != nil && r.agent.QuotesUser(header+text) {
		b.Add(transcript.Block{Kind: transcript.User, Shape: reader.StringShape{}}, entry, body)
		return
	}
	result, isResult := r.agent.Result(text, r.lastCall)
	if !isResult && announced != nil && !agent.IsInjected(body.Bytes()) {
		b.Add(*announced, entry, body)
		return
	}
	if !isResult {
		_, _, isResult = placeholder.Parse(text)
	}
	tool := cmp.Or(result.Tool, r.lastTool)
	if ids := r.waiting[tool]; isResult && len(ids) > 0 {
		r.waiting[tool] = ids[1:]
		block := transcript.Block{Kind: transcript.ToolResult, ID: ids[0], Tool: tool, IsError: result.Failed, Shape: framedShape{result.Header, result.footer}}
		block.KnownByText = result.Header == 0
		if result.Header == len(text) && entry.IsObject() {
			r.announced = &transcript.Block{Kind: transcript.ToolResult, ID: ids[0], Tool: tool, Shape: reader.StringShape{}}
			block, r.header = transcript.Block{Kind: transcript.Injected, Shape: reader.StringShape{}}, text
		}
		b.Add(block, entry, body)
		return
	}
	kind := transcript.User
	if texts.HasAnyPrefix(strings.TrimSpace(text), r.agent.InjectedOpenings...) {
		kind = transcript.Injected
	}
	reader.AddText(b, kind, entry, body)
}
