package reader

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// RoleOf reads a message's role, in any case.
func RoleOf(message jsonspan.Value) (role transcript.Kind, ok bool) {
	name := message.Get("role").Bytes()
	if slices.ContainsFunc(name, func(c byte) bool { return c < 'a' }) {
		name = bytes.ToLower(bytes.TrimSpace(name))
	}
	switch string(name) {
	case "user", "human":
		return transcript.User, true
	case "assistant", "model", "ai":
		return transcript.Assistant, true
	case "system", "developer":
		return transcript.System, true
	case "tool", "function", "ipython":
		return transcript.ToolResult, true
	}
	return 0, false
}

// KnownRole is RoleOf for a reader. A message in a role that it does not know is counted and left alone.
func KnownRole(b *transcript.Builder, message jsonspan.Value) (role transcript.Kind, ok bool) {
	role, ok = RoleOf(message)
	if name := message.Get("role"); !ok && name.IsString() && !name.Is("exit") { // which mini-swe-agent never sends
		if content := message.GetAny("content", "parts", "tool_calls"); content.Exists() {
			AddUnknownMessage(b, message, content)
		}
	} else if !ok && name.IsString() {
		b.Ignore(message)
	}
	return role, ok
}

// AddText adds a string as a block of the given kind, unless a client wrote it in the user's name.
func AddText(b *transcript.Builder, kind transcript.Kind, entry, text jsonspan.Value) {
	if kind == transcript.User && agent.IsInjected(text.Bytes()) {
		kind = transcript.Injected
	}
	block := transcript.Block{Kind: kind, Shape: StringShape{}}
	if IsStoredParts(text) && entry.Span() == text.Span() {
		block.Kind, block.Fixed = transcript.Other, true
	}
	if kind == transcript.Injected {
		block.Origin = cmp.Or(agent.TextOrigin(text.Str()), agent.OriginClient)
	} else if kind == transcript.System && b.Rules.Client {
		block.Origin = agent.TextOrigin(text.Str())
	}
	b.Add(block, entry, text)
}

// IsStoredParts recognises a message's parts that were saved as JSON inside a string, as a database row has them.
func IsStoredParts(text jsonspan.Value) bool {
	const openingSize = 48
	raw := text.Raw()
	if len(raw) < openingSize || raw[0] != '"' || raw[1] != '[' && raw[1] != '{' {
		return false
	}
	opening := strings.NewReplacer(`\"`, "", " ", "").Replace(string(raw[1:openingSize]))
	return texts.HasAnyPrefix(opening, "{format:2,", "[{type:text,", "[{type:tool_use,", "[{type:tool_result,", "[{type:tool-call,", "[{type:tool-result,")
}

// RecordModel notes the model that answered a step, which is also the history's unless the step is a subagent's. A missing name changes nothing.
func RecordModel(b *transcript.Builder, step *transcript.Step, name jsonspan.Value) {
	if step.Model = cmp.Or(b.Intern(name), step.Model); !step.Subagent {
		b.SetModel(step.Model)
	}
}

// RecordResponse notes the model and the usage, either of which may be missing, of the response that is being read.
func RecordResponse(b *transcript.Builder, name, usage jsonspan.Value) {
	RecordModel(b, b.LastStep(), name)
	if usage.IsObject() {
		RecordUsage(b.LastStep(), usage)
		KeepMessageUsage(b, usage)
	}
}

// CallBlock describes a call of one of the agent's own tools.
func CallBlock(b *transcript.Builder, id, name jsonspan.Value) transcript.Block {
	return transcript.Block{Kind: transcript.ToolUse, ID: id.Str(), Tool: b.Intern(name), Shape: ArgumentsShape{}}
}

// ResultBlock describes the result of such a call, which is a string or a list of parts. Its id or its tool's name may be missing.
func ResultBlock(b *transcript.Builder, id, name jsonspan.Value, failed bool) transcript.Block {
	return transcript.Block{Kind: transcript.ToolResult, ID: id.Str(), Tool: b.Intern(name), IsError: failed, Shape: TextParts}
}

// AddMessage adds a message that holds no calls or results, and returns its index. What a client injects or sums up stands in the user's name.
func AddMessage(b *transcript.Builder, kind transcript.Kind, entry, content jsonspan.Value) int {
	role := kind
	if kind == transcript.Injected || kind == transcript.Summary {
		role = transcript.User
	}
	message := b.Message(role, entry)
	AddContent(b, kind, content)
	return message
}

// AddUnknownMessage adds a message of a role or type that the reader does not know. It is counted and left alone.
func AddUnknownMessage(b *transcript.Builder, entry, content jsonspan.Value) {
	b.Message(transcript.User, entry)
	b.Add(transcript.Block{Kind: transcript.Other, Shape: UnknownShape}, entry, content)
}

// AddPart adds a part that is text, media or unknown. Gemini's and Bedrock's parts have no type.
func AddPart(b *transcript.Builder, kind transcript.Kind, part jsonspan.Value) {
	if text := TextOf(part); text.IsString() {
		AddText(b, kind, part, text)
	} else if text := part.Get("text").Or(part); text.IsString() && !part.Get("type").Exists() {
		AddText(b, kind, part, text)
	} else if _, isMedia := MediaOf(part); isMedia {
		b.Add(transcript.Block{Kind: kind, Shape: MediaShape}, part, part)
	} else {
		b.Add(transcript.Block{Kind: transcript.Other, Shape: UnknownShape}, part, part)
	}
}

// AddContent adds a message's content: a string, or parts that are neither calls nor results.
func AddContent(b *transcript.Builder, kind transcript.Kind, content jsonspan.Value) {
	if content.IsObject() || len(content.Raw()) > len(`""`) && content.IsString() {
		AddPart(b, kind, content)
	}
	for part := range content.Items() {
		AddPart(b, kind, part)
	}
}

// AddSystem adds a system prompt that stands in the request.
func AddSystem(b *transcript.Builder, prompt jsonspan.Value) {
	if !prompt.IsNull() {
		AddMessage(b, transcript.System, prompt, prompt)
	}
}

// AddTools adds a request's tool definitions. Deferred ones are not in the context until they are loaded.
func AddTools(b *transcript.Builder, tools jsonspan.Value) {
	if !tools.First().IsObject() {
		return
	}
	b.Message(transcript.System, tools)
	for tool := range tools.Items() {
		declarations := tool.GetAny("functionDeclarations", "function_declarations") // Gemini's
		for declaration := range declarations.Items() {
			AddTool(b, declaration)
		}
		if !declarations.Exists() && !tool.Get("defer_loading").Bool() && !tool.Get("cachePoint").Exists() {
			AddTool(b, tool.Get("toolSpec").Or(tool))
		}
	}
}

// AddTool adds one tool's definition.
func AddTool(b *transcript.Builder, definition jsonspan.Value) {
	name := definition.Get("name").Or(definition.GetAny("function", "custom").Get("name")).Or(definition.Get("type"))
	b.Add(transcript.Block{Kind: transcript.Tools, Tool: b.Intern(name), Shape: JSONShape}, definition, definition)
}

// UserTextOpens reports whether a user's message has a text with the given ASCII opening.
func UserTextOpens(message jsonspan.Value, opening string) bool {
	if role, _ := RoleOf(message); role != transcript.User {
		return false
	}
	content := message.Get("content")
	for part := range content.Items() {
		if TextOpens(TextOf(part), opening) {
			return true
		}
	}
	return TextOpens(content, opening)
}

// AddUnknownRecord counts the content of a record whose type the reader does not know, which is missing if it holds no message.
func AddUnknownRecord(b *transcript.Builder, record, content jsonspan.Value) {
	if content.Exists() {
		b.Ignore(content)
		b.Unplaced = append(b.Unplaced, transcript.Unplaced{Span: record.Span(), Line: b.LineOf(record), Tokens: content.Span().Len() / 4})
	}
}
