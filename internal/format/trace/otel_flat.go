package trace

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
)

// OpenInference and OpenLLMetry spread a message over attributes such as llm.input_messages.0.message.role.
// These functions put them together again as Chat Completions messages.

// under returns the attributes whose names are a prefix, a number and more, grouped by the number and without it.
func (a attributes) under(prefixes ...string) []attributes {
	groups := map[int]attributes{}
	for name, value := range a {
		for _, prefix := range prefixes {
			rest, found := strings.CutPrefix(name, prefix)
			number, rest, _ := strings.Cut(rest, ".")
			n, err := strconv.Atoi(number)
			if !found || err != nil {
				continue
			}
			if groups[n] == nil {
				groups[n] = attributes{}
			}
			groups[n][rest] = value
		}
	}
	var ordered []attributes
	for _, n := range slices.Sorted(maps.Keys(groups)) {
		ordered = append(ordered, groups[n])
	}
	return ordered
}

// flatMessages returns the messages under the first of the prefixes that has any, or a missing value.
func (a attributes) flatMessages(prefixes ...string) jsonspan.Value {
	for _, prefix := range prefixes {
		var messages []string
		for _, message := range a.under(prefix) {
			messages = append(messages, message.chatMessage())
		}
		if len(messages) > 0 {
			return jsonspan.Of("[" + strings.Join(messages, ",") + "]")
		}
	}
	return jsonspan.Value{}
}

func (a attributes) chatMessage() string {
	var parts, calls []string
	for _, part := range a.under("message.contents.") {
		if text := part["message_content.text"]; text.IsString() {
			parts = append(parts, `{"type":"text","text":`+string(text.Raw())+"}")
		} else if url := part["message_content.image.image.url"]; url.IsString() {
			parts = append(parts, `{"type":"image_url","image_url":{"url":`+string(url.Raw())+"}}")
		}
	}
	for _, call := range a.under("message.tool_calls.", "tool_calls.") {
		id := jsonspan.Quote(call.first("tool_call.id", "id").Str())
		calls = append(calls, chatCall(id, call.first("tool_call.function.name", "name"), call.first("tool_call.function.arguments", "arguments")))
	}
	role := cmp.Or(a.first("message.role", "role").Str(), "assistant")
	content, id := a.first("message.content", "content"), a.first("message.tool_call_id", "tool_call_id")
	if blocks := jsonspan.Of(content.Str()); id.IsString() {
		role = "tool"
	} else if blocks.First().Get("type").IsString() && role != "tool" { // a provider's own blocks
		content = blocks
	}
	members := []string{`"role":` + jsonspan.Quote(role), `"content":` + cmp.Or(string(content.Raw()), "["+strings.Join(parts, ",")+"]")}
	if id.IsString() {
		members = append(members, `"tool_call_id":`+string(id.Raw()))
	}
	if len(calls) > 0 {
		members = append(members, `"tool_calls":[`+strings.Join(calls, ",")+"]")
	}
	return "{" + strings.Join(members, ",") + "}"
}

// chatCall is a call as Chat Completions writes it. Its id is JSON.
func chatCall(id string, name, arguments jsonspan.Value) string {
	return `{"id":` + id + `,"function":{"name":` + jsonspan.Quote(name.Str()) + `,"arguments":` + cmp.Or(string(arguments.Raw()), "{}") + "}}"
}

func (a attributes) flatTools() jsonspan.Value {
	var tools []string
	for _, tool := range a.under("llm.tools.", "llm.request.functions.") {
		if schema := tool.json("tool.json_schema"); schema.IsObject() {
			tools = append(tools, string(schema.Raw()))
			continue
		}
		name, description := jsonspan.Quote(tool["name"].Str()), jsonspan.Quote(tool["description"].Str())
		tools = append(tools, `{"name":`+name+`,"description":`+description+`,"parameters":`+cmp.Or(string(tool.json("parameters", "input_schema").Raw()), "{}")+"}")
	}
	return jsonspan.Of("[" + strings.Join(tools, ",") + "]")
}
