package format

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// textAgent is how an agent without function calling words its calls, which
// stand in the model's text, and their results, which come as the user's.
type textAgent struct {
	call func(text string) (textCall, bool)
	// result recognises a tool's output by its wording. Call is the wording of the call before it.
	result func(text, call string) (textResult, bool)
	// injectedOpenings lists the openings of what the agent itself tells the model.
	injectedOpenings []string
	// quotesUser, if set, reports whether a text holds the person's own words, whatever else it holds.
	quotesUser func(text string) bool
}

// textCall is a call at text[start:end].
type textCall struct {
	start, end int
	tool       string
	arguments  string // a JSON object
}

// textResult is a tool's output, between a header and a footer of these lengths.
type textResult struct {
	header, footer int
	tool           string // "" for whichever was called
	failed         bool
}

// textReader reads such an agent's messages. Text is a result only if it is
// worded as one and a call is waiting for it, so the user's own words never are.
type textReader struct {
	chatReader
	agent *textAgent

	waiting  map[string][]string // by tool, the ids of the last response's unanswered calls
	lastTool string
	lastCall string
	// announced is a result whose header was a part of its own.
	announced *transcript.Block
}

func newTextReader(b *transcript.Builder, request jsonspan.Value, agent *textAgent) *textReader {
	return &textReader{chatReader: *startChat(b, request), agent: agent, waiting: map[string][]string{}}
}

func (r *textReader) entry(v jsonspan.Value) {
	role, ok := roleOf(v)
	if role == transcript.Assistant {
		clear(r.waiting)
	}
	if !ok || role != transcript.User && role != transcript.Assistant || v.Get("tool_calls").Len() > 0 {
		r.chatReader.entry(v)
		return
	}
	r.b.Message(role, v)
	content := v.Get("content")
	if role == transcript.Assistant {
		addGatewayThinking(r.b, v)
		r.usage(v)
	}
	if len(content.Raw()) > len(`""`) && content.IsString() {
		r.part(role, content, content)
	}
	for part := range content.Items() {
		r.part(role, part, textOf(part))
	}
	r.announced = nil
	if role == transcript.User {
		clear(r.waiting)
	}
}

func (r *textReader) part(role transcript.Kind, part, text jsonspan.Value) {
	b := r.b
	switch {
	case text.IsString() && role == transcript.Assistant:
		r.response(part, text)
	case text.IsString():
		r.reply(part, text)
	default:
		addAnthropicBlock(b, role, part)
		switch last := len(b.Blocks) - 1; b.Blocks[last].Kind {
		case transcript.ToolUse:
			r.await(b.Blocks[last].Tool, b.Blocks[last].ID, "")
		case transcript.ToolResult:
			b.Blocks[last].Fixed = b.Blocks[last].Fixed || r.agent.quotesUser != nil && r.agent.quotesUser(b.Text(last))
		}
	}
}

func (r *textReader) await(tool, id, wording string) {
	r.waiting[tool] = append(r.waiting[tool], id)
	r.lastTool = tool
	r.lastCall = wording
}

// response adds the model's text: as prose, and as a call if it makes one.
func (r *textReader) response(entry, body jsonspan.Value) {
	text := body.Str()
	call, found := r.agent.call(text)
	if !found {
		addText(r.b, transcript.Assistant, entry, body)
		return
	}
	addTextCall(r.b, entry, body, call, r.agent.call)
	r.await(call.tool, "", text[call.start:call.end])
}

// addTextCall adds two blocks for one string: the prose, and the call that stands in it.
func addTextCall(b *transcript.Builder, entry, body jsonspan.Value, call textCall, find func(string) (textCall, bool)) {
	prose := besideCall{call.start, call.end}
	if text, _ := prose.split(body); text != "" {
		b.Add(transcript.Block{Kind: transcript.Assistant, Shape: prose}, entry, body)
	}
	b.Add(transcript.Block{Kind: transcript.ToolUse, Tool: call.tool, Shape: callInText{prose, find}}, entry, body)
}

// reply adds a text in the user's name.
func (r *textReader) reply(entry, body jsonspan.Value) {
	b, text, announced := r.b, body.Str(), r.announced
	r.announced = nil
	if r.agent.quotesUser != nil && r.agent.quotesUser(text) {
		b.Add(transcript.Block{Kind: transcript.User, Shape: stringShape{}}, entry, body)
		return
	}
	result, isResult := r.agent.result(text, r.lastCall)
	if !isResult && announced != nil && !agent.IsInjected(body.Bytes()) {
		b.Add(*announced, entry, body)
		return
	}
	if !isResult {
		_, _, isResult = placeholder.Parse(text)
	}
	tool := cmp.Or(result.tool, r.lastTool)
	if ids := r.waiting[tool]; isResult && len(ids) > 0 {
		r.waiting[tool] = ids[1:]
		block := transcript.Block{Kind: transcript.ToolResult, ID: ids[0], Tool: tool, IsError: result.failed, Shape: framedShape{result.header, result.footer}}
		block.KnownByText = result.header == 0
		if result.header == len(text) && entry.IsObject() {
			r.announced = &transcript.Block{Kind: transcript.ToolResult, ID: ids[0], Tool: tool, Shape: stringShape{}}
			block = transcript.Block{Kind: transcript.Injected, Shape: stringShape{}}
		}
		b.Add(block, entry, body)
		return
	}
	kind := transcript.User
	if texts.HasAnyPrefix(strings.TrimSpace(text), r.agent.injectedOpenings...) {
		kind = transcript.Injected
	}
	addText(b, kind, entry, body)
}

// claimsDialect returns the claims of a format whose messages are plain but for the signs that shows looks for.
func claimsDialect(shows func(message jsonspan.Value) bool) func(jsonspan.Value) claim {
	return func(entry jsonspan.Value) claim {
		plain := claimsPlain(entry)
		if plain != notMine && shows(entry) {
			return dialect
		}
		return plain
	}
}

// claimsPlain is the claim of a dialect on a message that shows nothing of it.
func claimsPlain(entry jsonspan.Value) claim {
	if _, ok := roleOf(entry); ok && entry.Get("content").Exists() {
		return possible
	}
	return notMine
}

// userTextOpens reports whether a user's message has a text with the given ASCII opening.
func userTextOpens(message jsonspan.Value, opening string) bool {
	if role, _ := roleOf(message); role != transcript.User {
		return false
	}
	content := message.Get("content")
	for part := range content.Items() {
		if textOpens(textOf(part), opening) {
			return true
		}
	}
	return textOpens(content, opening)
}

// textOpens decodes a string only if its first character could be the opening's.
func textOpens(text jsonspan.Value, opening string) bool {
	return text.IsString() && (text.Raw()[1] == opening[0] || text.Raw()[1] == '\\') && bytes.HasPrefix(text.Bytes(), []byte(opening))
}
