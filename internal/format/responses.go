package format

import (
	"bytes"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// responses is OpenAI's Responses API: a flat list of items.
var responses = format{
	name:   "openai-responses",
	vendor: model.OpenAI,
	rules:  transcript.Rules{ReasoningLeads: true},
	claims: claimsItem,
	claimsRequest: func(request jsonspan.Value) claim {
		if request.Get("input").IsArray() && !request.Get("messages").Exists() {
			return certain
		}
		return notMine
	},
	newReader: func(b *transcript.Builder, request jsonspan.Value) reader { return startItems(b, request) },
}

func startItems(b *transcript.Builder, request jsonspan.Value) *itemReader {
	b.AssumeModel()
	b.Rules.Partial = !request.Get("previous_response_id").Or(request.Get("conversation")).IsNull()
	addTools(b, request.Get("tools"))
	addSystem(b, request.Get("instructions"))
	return &itemReader{b: b, reasoning: transcript.None, inRequest: request.Exists()}
}

func claimsItem(item jsonspan.Value) claim {
	switch kind := item.Get("type").Bytes(); {
	case item.Get("call_id").IsString() && (bytes.HasSuffix(kind, []byte("_call")) || bytes.HasSuffix(kind, []byte("_output"))),
		string(kind) == "reasoning" && item.Get("summary").IsArray(),
		string(kind) == "compaction" && item.Get("encrypted_content").IsString():
		return certain
	}
	if _, ok := roleOf(item); !ok || !item.Get("content").Exists() {
		return notMine
	}
	if part := item.Get("content").First().Get("type"); part.Is("input_text") || part.Is("output_text") || part.Is("input_image") {
		return certain
	}
	return possible
}

// itemReader reads the items of the Responses API, each as one message.
type itemReader struct {
	b         *transcript.Builder
	inRequest bool
	fromSDK   bool // the items are in the spelling of the Agents SDK, which may show only late in a history
	// retold says that the items are a client's retelling of earlier history, and so no steps.
	retold     bool
	responding bool // the last item was the model's
	reasoning  int  // the block of the reasoning that led to the current items, or None
}

func (r *itemReader) entry(v jsonspan.Value) {
	r.fromSDK = r.fromSDK || isAgentsItem(v)
	r.b.SetModel(v.Get("providerData", "model").Str())
	r.item(v, v)
}

func (r *itemReader) close(entries *list) transcript.Editor {
	editor := &listEditor{list: entries, textMessage: textItem}
	if r.fromSDK {
		r.b.Format, editor.textMessage = "openai-agents", agentsTextItem
	}
	if r.inRequest {
		editor.systemKey = "instructions"
	}
	return editor
}

func textItem(role transcript.Kind, text string) string {
	return `{"type":"message",` + plainMessage(role, text)[1:]
}

// item reads v, which entry is or holds.
func (r *itemReader) item(entry, v jsonspan.Value) {
	b, kind := r.b, r.b.Intern(v.Get("type"))
	role, isMessage := roleOf(v)
	switch tool, isCall := strings.CutSuffix(kind, "_call"); {
	case isMessage && (kind == "" || kind == "message"):
		r.open(role, entry, v)
		if role == transcript.Assistant && r.retold {
			role = transcript.Summary
		}
		first := len(b.Blocks)
		addContent(b, role, v.Get("content"))
		for i := first; i < len(b.Blocks) && role == transcript.Summary; i++ {
			b.Blocks[i].Origin = agent.OriginEarlierReply
		}
	case kind == "reasoning":
		r.reasoning = transcript.None
		r.open(transcript.Assistant, entry, v)
		r.reasoning = b.Add(transcript.Block{Kind: transcript.Thinking, Shape: reasoningShape}, v, v)
	case kind == "compaction" || kind == "compaction_summary":
		r.open(transcript.User, entry, v)
		b.Add(transcript.Block{Kind: transcript.Summary, Shape: proseShape}, v, v)
	case isCall:
		r.open(transcript.Assistant, entry, v)
		r.call(tool, v)
	case strings.HasSuffix(kind, "_call_result"):
		r.open(transcript.ToolResult, entry, v)
		addAgentsResult(b, v)
	case kind == "tool_search_output": // it loads tools
		server := v.Get("execution").Is("server")
		r.open(roleIf(server, transcript.ToolResult), entry, v)
		b.Add(transcript.Block{Kind: transcript.ToolResult, ID: callID(v).Str(), Tool: "tool_search", Server: server, Shape: jsonShape}, v, v.Get("tools"))
	case strings.HasSuffix(kind, "_call_output"):
		r.open(transcript.ToolResult, entry, v)
		r.output(kind, v)
	case kind != "" || v.Get("role").Exists():
		r.open(roleIf(r.responding, transcript.User), entry, v)
		b.Add(transcript.Block{Kind: transcript.Other, Shape: unknownShape}, v, v)
	}
}

func callID(item jsonspan.Value) jsonspan.Value { return firstMember(item, "call_id", "callId") }

// roleIf is the role of an item that may be part of a response.
func roleIf(fromModel bool, otherwise transcript.Kind) transcript.Kind {
	if fromModel {
		return transcript.Assistant
	}
	return otherwise
}

// open starts an item's message. The API refuses an item that keeps its id but has lost its reasoning.
func (r *itemReader) open(role transcript.Kind, entry, v jsonspan.Value) {
	if r.responding = role == transcript.Assistant; !r.responding {
		r.reasoning = transcript.None
	} else if r.retold {
		role = transcript.User
	}
	r.b.Message(role, entry)
	if r.reasoning != transcript.None && (v.Get("role").Exists() || callID(v).IsString()) {
		r.b.DropWith(r.reasoning, v.Get("id"))
		r.b.DropWith(r.reasoning, v.Get("providerData", "id"))
	}
}

func (r *itemReader) call(tool string, v jsonspan.Value) {
	b, name, id := r.b, v.Get("name"), callID(v)
	server := !id.IsString() && tool != "function" || v.Get("execution").Is("server")
	call := transcript.Block{Kind: transcript.ToolUse, ID: id.Str(), Tool: tool, Server: server, Shape: argumentsShape{}}
	if name.IsString() {
		call.Tool = b.Intern(name)
	}
	if server && call.ID == "" && tool != "tool_search" { // whose output has an id of its own
		call.ID = v.Get("id").Str()
	}
	call.Fixed = tool != "function" && tool != "custom_tool" // the others have a fixed schema
	b.Add(call, v, firstMember(v, "arguments", "input", "action", "actions", "operation", "code", "queries", "revised_prompt"))

	if output := firstMember(v, "output", "outputs", "results", "result", "error"); server && !output.IsNull() {
		result := transcript.Block{
			Kind: transcript.ToolResult, ID: call.ID, Tool: call.Tool,
			Server: true, IsError: v.Get("status").Is("failed") || !v.Get("error").IsNull(), Shape: proseShape,
		}
		if tool == "image_generation" {
			result.Shape = base64Shape
		} else if output.IsString() {
			result.Shape = stringShape{}
		}
		b.Add(result, output, output)
	}
}

func (r *itemReader) output(kind string, v jsonspan.Value) {
	output := v.Get("output")
	result := transcript.Block{Kind: transcript.ToolResult, ID: callID(v).Or(v.Get("id")).Str(), Shape: outputShape{}}
	switch {
	case kind == "computer_call_output": // it must stay a screenshot
		result.Shape = mediaShape
	case kind == "shell_call_output" && output.First().IsObject():
		result.Shape = shellOutputShape{}
	}
	result.IsError = v.Get("status").Is("failed") || outputFailed(output)
	r.b.Add(result, v, output)
}
