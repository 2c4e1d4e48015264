package provider

import (
	"bytes"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// Responses is OpenAI's Responses API: a flat list of items.
var Responses = reader.Format{
	Name:   "openai-responses",
	Vendor: model.OpenAI,
	Rules:  transcript.Rules{ReasoningLeads: true},
	Claims: ClaimsItem,
	ClaimsRequest: func(request jsonspan.Value) reader.Claim {
		return reader.Certain.If(request.Get("input").IsArray() && !request.Get("messages").Exists())
	},
	NewReader: func(b *transcript.Builder, request jsonspan.Value) reader.Reader { return StartItems(b, request) },
}

// StartItems reads the request around a list of items, which may be missing.
func StartItems(b *transcript.Builder, request jsonspan.Value) *ItemReader {
	b.Rules.Partial = !request.Get("previous_response_id").Or(request.Get("conversation")).IsNull()
	reader.AddTools(b, request.Get("tools"))
	reader.AddSystem(b, request.Get("instructions"))
	return &ItemReader{B: b, Reasoning: transcript.None, inRequest: request.Exists()}
}

// ClaimsItem is how sure it is that an item is the Responses API's.
func ClaimsItem(item jsonspan.Value) reader.Claim {
	switch kind := item.Get("type").Bytes(); {
	case item.Get("call_id").IsString() && (bytes.HasSuffix(kind, []byte("_call")) || bytes.HasSuffix(kind, []byte("_output"))),
		string(kind) == "reasoning" && item.Get("summary").IsArray(),
		string(kind) == "compaction" && item.Get("encrypted_content").IsString():
		return reader.Certain
	}
	if _, ok := reader.RoleOf(item); !ok || !item.Get("content").Exists() {
		return reader.NotMine
	}
	if part := item.Get("content").First().Get("type"); part.Is("input_text") || part.Is("output_text") || part.Is("input_image") {
		return reader.Certain
	}
	return reader.Possible
}

// ItemReader reads the items of the Responses API, each as one message.
type ItemReader struct {
	B         *transcript.Builder
	inRequest bool
	FromSDK   bool // the items are in the spelling of the Agents SDK, which may show only late in a history
	// Retold says that the items are a client's retelling of earlier history, and so no steps.
	Retold     bool
	responding bool // the last item was the model's
	Reasoning  int  // the block of the reasoning that led to the current items, or None
}

// Entry implements reader.Reader.
func (r *ItemReader) Entry(v jsonspan.Value) {
	r.FromSDK = r.FromSDK || IsAgentsItem(v)
	r.B.SetModel(v.Get("providerData", "model").Str())
	r.Item(v, v)
}

// Close implements reader.Reader.
func (r *ItemReader) Close(entries *editor.List) transcript.Editor {
	editor := &editor.ListEditor{List: entries, Write: textItem}
	if r.FromSDK {
		r.B.Format, editor.Write = AgentsFormat, agentsTextItem
	}
	if r.inRequest {
		editor.SystemKey = "instructions"
	}
	return editor
}

func textItem(m editor.NewMessage) string { return `{"type":"message",` + m.Plain()[1:] }

// Item reads v, which entry is or holds.
func (r *ItemReader) Item(entry, v jsonspan.Value) {
	b, kind := r.B, r.B.Intern(v.Get("type"))
	role, isMessage := reader.RoleOf(v)
	switch tool, isCall := strings.CutSuffix(kind, "_call"); {
	case isMessage && (kind == "" || kind == "message"):
		r.open(role, entry, v)
		if role == transcript.Assistant && r.Retold {
			role = transcript.Summary
		}
		first := len(b.Blocks)
		reader.AddContent(b, role, v.Get("content"))
		for i := first; i < len(b.Blocks) && role == transcript.Summary; i++ {
			b.Blocks[i].Origin = agent.OriginEarlierReply
		}
	case kind == "reasoning":
		r.Reasoning = transcript.None
		r.open(transcript.Assistant, entry, v)
		r.Reasoning = b.Add(transcript.Block{Kind: transcript.Thinking, Shape: reasoningShape}, v, v)
	case kind == "compaction" || kind == "compaction_summary":
		r.open(transcript.User, entry, v)
		b.Add(transcript.Block{Kind: transcript.Summary, Shape: reader.ProseShape}, v, v)
	case isCall:
		r.open(transcript.Assistant, entry, v)
		r.call(tool, v)
	case strings.HasSuffix(kind, "_call_result"):
		r.open(transcript.ToolResult, entry, v)
		addAgentsResult(b, v)
	case kind == "tool_search_output": // it loads tools
		server := v.Get("execution").Is("server")
		r.open(roleIf(server, transcript.ToolResult), entry, v)
		b.Add(transcript.Block{Kind: transcript.ToolResult, ID: callID(v).Str(), Tool: "tool_search", Server: server, Shape: reader.JSONShape}, v, v.Get("tools"))
	case strings.HasSuffix(kind, "_call_output"):
		r.open(transcript.ToolResult, entry, v)
		r.output(kind, v)
	case kind != "" || v.Get("role").Exists():
		r.open(roleIf(r.responding, transcript.User), entry, v)
		b.Add(transcript.Block{Kind: transcript.Other, Shape: reader.UnknownShape}, v, v)
	}
}

func callID(item jsonspan.Value) jsonspan.Value { return item.GetAny("call_id", "callId") }

// roleIf is the role of an item that may be part of a response.
func roleIf(fromModel bool, otherwise transcript.Kind) transcript.Kind {
	if fromModel {
		return transcript.Assistant
	}
	return otherwise
}

// open starts an item's message. The API refuses an item that keeps its id but has lost its reasoning.
func (r *ItemReader) open(role transcript.Kind, entry, v jsonspan.Value) {
	if r.responding = role == transcript.Assistant; !r.responding {
		r.Reasoning = transcript.None
	} else if r.Retold {
		role = transcript.User
	}
	r.B.Message(role, entry)
	needsID := v.Get("type").Is("computer_call") || v.Get("type").Is("local_shell_call") // by their schemas
	if r.Reasoning != transcript.None && !needsID && (v.Get("role").Exists() || callID(v).IsString()) {
		r.B.DropWith(r.Reasoning, v.Get("id"))
		r.B.DropWith(r.Reasoning, v.Get("providerData", "id"))
	}
}

func (r *ItemReader) call(tool string, v jsonspan.Value) {
	b, name, id := r.B, v.Get("name"), callID(v)
	server := !id.IsString() && tool != "function" || v.Get("execution").Is("server")
	call := transcript.Block{Kind: transcript.ToolUse, ID: id.Str(), Tool: tool, Server: server, Shape: reader.ArgumentsShape{}}
	if name.IsString() {
		call.Tool = b.Intern(name)
	}
	if server && call.ID == "" && tool != "tool_search" { // whose output has an id of its own
		call.ID = v.Get("id").Str()
	}
	call.Fixed = tool != "function" && tool != "custom_tool" // the others have a fixed schema
	b.Add(call, v, v.GetAny("arguments", "input", "action", "actions", "operation", "code", "queries", "revised_prompt"))

	if output := v.GetAny("output", "outputs", "results", "result", "error"); server && !output.IsNull() {
		result := transcript.Block{
			Kind: transcript.ToolResult, ID: call.ID, Tool: call.Tool,
			Server: true, IsError: v.Get("status").Is("failed") || !v.Get("error").IsNull(), Shape: reader.ProseShape,
		}
		if tool == "image_generation" {
			result.Shape = base64Shape
		} else if output.IsString() {
			result.Shape = reader.StringShape{}
		}
		b.Add(result, output, output)
	}
}

func (r *ItemReader) output(kind string, v jsonspan.Value) {
	output := v.Get("output")
	result := transcript.Block{Kind: transcript.ToolResult, ID: callID(v).Or(v.Get("id")).Str(), Shape: functionOutput}
	switch {
	case kind == "computer_call_output": // it must stay a screenshot
		result.Shape = reader.MediaShape
	case kind == "shell_call_output" && output.First().IsObject():
		result.Shape = shellOutputShape{}
	}
	result.IsError = v.Get("status").Is("failed") || OutputFailed(output)
	r.B.Add(result, v, output)
}
