package format

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// roleOf reads a message's role, in any case.
func roleOf(message jsonspan.Value) (role transcript.Kind, ok bool) {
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

// knownRole is roleOf for a reader. A message in a role that it does not know is counted and left alone.
func knownRole(b *transcript.Builder, message jsonspan.Value) (role transcript.Kind, ok bool) {
	role, ok = roleOf(message)
	if name := message.Get("role"); !ok && name.IsString() && !name.Is("exit") { // which mini-swe-agent never sends
		if content := firstMember(message, "content", "parts"); content.Exists() {
			b.Message(transcript.User, message)
			b.Add(transcript.Block{Kind: transcript.Other, Shape: unknownShape}, message, content)
		}
	} else if !ok && name.IsString() {
		b.Ignore(message)
	}
	return role, ok
}

// plainMessage is a message of text as Anthropic, OpenAI and most others take it.
func plainMessage(role transcript.Kind, text string) string {
	return `{"role":"` + role.String() + `","content":` + jsonspan.Quote(text) + "}"
}

// addText adds a string as a block of the given kind, unless a client wrote it in the user's name.
func addText(b *transcript.Builder, kind transcript.Kind, entry, text jsonspan.Value) {
	if kind == transcript.User && agent.IsInjected(text.Bytes()) {
		kind = transcript.Injected
	}
	block := transcript.Block{Kind: kind, Shape: stringShape{}}
	if isStoredParts(text) && entry.Span() == text.Span() {
		block.Kind, block.Fixed = transcript.Other, true
	}
	if kind == transcript.Injected {
		block.Origin = cmp.Or(agent.TextOrigin(text.Str()), agent.OriginClient)
	} else if kind == transcript.System && b.Rules.Client {
		block.Origin = agent.TextOrigin(text.Str())
	}
	b.Add(block, entry, text)
}

// isStoredParts recognises a message's parts that were saved as JSON inside a string, as a database row has them.
func isStoredParts(text jsonspan.Value) bool {
	const openingSize = 48
	raw := text.Raw()
	if len(raw) < openingSize || raw[0] != '"' || raw[1] != '[' && raw[1] != '{' {
		return false
	}
	opening := strings.NewReplacer(`\"`, "", " ", "").Replace(string(raw[1:openingSize]))
	return texts.HasAnyPrefix(opening, "{format:2,", "[{type:text,", "[{type:tool_use,", "[{type:tool_result,", "[{type:tool-call,", "[{type:tool-result,")
}

// recordResponse notes the model and the usage, either of which may be missing, of the response that is being read.
func recordResponse(b *transcript.Builder, name, usage jsonspan.Value) {
	step := b.LastStep()
	if name.IsString() {
		step.Model = b.Intern(name)
		b.SetModel(step.Model)
	}
	if usage.IsObject() {
		recordUsage(step, usage)
		keepMessageUsage(b, usage)
	}
}

// callBlock describes a call of one of the agent's own tools.
func callBlock(b *transcript.Builder, id, name jsonspan.Value) transcript.Block {
	return transcript.Block{Kind: transcript.ToolUse, ID: id.Str(), Tool: b.Intern(name), Shape: argumentsShape{}}
}

// addPart adds a part that is text, media or unknown.
func addPart(b *transcript.Builder, kind transcript.Kind, part jsonspan.Value) {
	if text := textOf(part); text.IsString() {
		addText(b, kind, part, text)
	} else if part.IsString() {
		addText(b, kind, part, part)
	} else if _, isMedia := mediaOf(part); isMedia {
		b.Add(transcript.Block{Kind: kind, Shape: mediaShape}, part, part)
	} else {
		b.Add(transcript.Block{Kind: transcript.Other, Shape: unknownShape}, part, part)
	}
}

// addContent adds a message's content: a string, or parts that are neither calls nor results.
func addContent(b *transcript.Builder, kind transcript.Kind, content jsonspan.Value) {
	if content.IsObject() || len(content.Raw()) > len(`""`) && content.IsString() {
		addPart(b, kind, content)
	}
	for part := range content.Items() {
		addPart(b, kind, part)
	}
}

// addBarePart adds a part that has no type, as Gemini and Bedrock write them.
func addBarePart(b *transcript.Builder, kind transcript.Kind, part jsonspan.Value) {
	if text := part.Get("text"); text.IsString() {
		addText(b, kind, part, text)
	} else {
		addPart(b, kind, part)
	}
}

// addBareContent adds one such part, or a list of them.
func addBareContent(b *transcript.Builder, kind transcript.Kind, content jsonspan.Value) {
	if !content.IsArray() {
		addBarePart(b, kind, content)
	}
	for part := range content.Items() {
		addBarePart(b, kind, part)
	}
}

// addSystem adds a system prompt that stands in the request.
func addSystem(b *transcript.Builder, prompt jsonspan.Value) {
	if !prompt.IsNull() {
		b.Message(transcript.System, prompt)
		addContent(b, transcript.System, prompt)
	}
}

// addTools adds a request's tool definitions. Deferred ones are not in the context until they are loaded.
func addTools(b *transcript.Builder, tools jsonspan.Value) {
	if !tools.First().IsObject() {
		return
	}
	b.Message(transcript.System, tools)
	for tool := range tools.Items() {
		if !tool.Get("defer_loading").Bool() {
			addTool(b, tool, tool.Get("name").Or(tool.Get("function", "name")).Or(tool.Get("custom", "name")).Or(tool.Get("type")))
		}
	}
}

func addTool(b *transcript.Builder, definition, name jsonspan.Value) {
	b.Add(transcript.Block{Kind: transcript.Tools, Tool: b.Intern(name), Shape: jsonShape}, definition, definition)
}

// vendorOf returns the maker of the models of a provider, as libraries name those.
func vendorOf(provider string, otherwise model.Vendor) model.Vendor {
	switch {
	case texts.HasAnyPrefix(provider, "anthropic", "bedrock", "amazon-bedrock"):
		return model.Anthropic
	case texts.HasAnyPrefix(provider, "google", "vertex", "gemini"):
		return model.Google
	}
	return otherwise
}

// timeOf reads an RFC 3339 timestamp, and gives the zero time for anything else.
func timeOf(v jsonspan.Value) (at time.Time) {
	if at.UnmarshalText(v.Bytes()) != nil {
		return time.Time{}
	}
	return at
}

// firstMember returns the first of an object's named members that is not null.
func firstMember(object jsonspan.Value, keys ...string) jsonspan.Value {
	for _, key := range keys {
		if member := object.Get(key); !member.IsNull() {
			return member
		}
	}
	return jsonspan.Value{}
}
