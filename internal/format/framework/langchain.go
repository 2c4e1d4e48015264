package framework

import (
	"bytes"
	"strings"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// LangChain is LangChain's messages: stored ({type, data}), as constructors ({lc, id, kwargs}) or flat.
var LangChain = reader.Format{
	Name:   "langchain",
	Vendor: model.OpenAI,
	Rules:  transcript.Rules{ResultsFirst: true, AnyServer: true},
	Claims: func(entry jsonspan.Value) reader.Claim {
		switch role, fields, ok := LangChainMessage(entry); {
		case !ok || !fields.Get("content").Exists():
			return reader.NotMine
		case role == transcript.System || role == transcript.ToolResult: // other logs have these types too
			if fields.Span() == entry.Span() && !fields.Get("additional_kwargs").Or(fields.Get("tool_call_id")).Exists() {
				return reader.NotMine
			}
		}
		return reader.Dialect // a flat message has OpenAI's tool_calls
	},
	NewReader: func(b *transcript.Builder, _ jsonspan.Value) reader.Reader {
		return &langChainReader{b: b}
	},
}

// LangChainMessage returns a message's role and the object that holds its fields.
func LangChainMessage(entry jsonspan.Value) (role transcript.Kind, fields jsonspan.Value, ok bool) {
	kind, fields := entry.Get("type"), entry.Get("data").Or(entry)
	if kind.Is("constructor") {
		for name := range entry.Get("id").Items() {
			kind, fields = name, entry.Get("kwargs")
		}
	}
	switch string(bytes.TrimSuffix(kind.Bytes(), []byte("Chunk"))) {
	case "human", "HumanMessage":
		return transcript.User, fields, true
	case "ai", "AIMessage":
		return transcript.Assistant, fields, true
	case "system", "SystemMessage":
		return transcript.System, fields, true
	case "tool", "ToolMessage", "function", "FunctionMessage":
		return transcript.ToolResult, fields, true
	case "chat", "generic", "ChatMessage":
		role, ok = reader.RoleOf(fields)
	}
	return role, fields, ok
}

type langChainReader struct {
	b *transcript.Builder
	// New messages take the form of the first: namespace is a constructor's id before the class.
	started, flat bool
	namespace     string
}

func (r *langChainReader) Entry(v jsonspan.Value) {
	role, fields, ok := LangChainMessage(v)
	if !ok {
		if content := fields.Get("content"); content.Len() > 0 || len(content.Bytes()) > 0 {
			reader.AddUnknownMessage(r.b, v, content)
		}
		return
	}
	if !r.started {
		r.started, r.flat = true, fields.Span() == v.Span()
		if id := string(v.Get("id").AppendCompact(nil)); v.Get("type").Is("constructor") {
			r.namespace = id[:max(1, strings.LastIndexByte(id, ',')+1)]
		}
	}
	b, content := r.b, fields.Get("content")
	b.Message(role, v)
	b.Ignore(fields.Get("artifact"))
	switch role {
	case transcript.ToolResult:
		b.Add(reader.ResultBlock(b, fields.Get("tool_call_id"), fields.Get("name"), fields.Get("status").Is("error")), v, content)
	case transcript.Assistant:
		r.metadata(fields)
		r.response(fields, content)
	default:
		reader.AddContent(b, role, content)
	}
}

func (r *langChainReader) metadata(fields jsonspan.Value) {
	b, step, metadata := r.b, r.b.LastStep(), fields.Get("response_metadata")
	b.AssumeVendor(vendorOf(metadata.Get("model_provider").Str()))
	reader.RecordModel(b, step, LangChainModel(fields))
	if usage := fields.Get("usage_metadata"); usage.IsObject() {
		step.Usage = reader.LangChainUsage(usage)
	}
	reader.KeepMessageUsage(b, fields.Get("usage_metadata"))
	for _, usage := range []jsonspan.Value{metadata.Get("usage"), metadata.Get("token_usage"), metadata.Get("tokenUsage")} {
		b.DropWhenFresh(usage)
	}
}

// LangChainModel finds a response's model, which a streamed one has only among its additional fields.
func LangChainModel(fields jsonspan.Value) jsonspan.Value {
	return fields.Get("response_metadata").GetAny("model_name", "model", "model_id", "modelId", "model_version").Or(fields.Get("additional_kwargs", "model"))
}

// langChainCall is one of the places where a message stores a call.
type langChainCall struct{ entry, id, name, arguments jsonspan.Value }

// response adds a message's content and then its calls, each once, with its other copies edited along.
func (r *langChainReader) response(fields, content jsonspan.Value) {
	b := r.b
	var calls []langChainCall
	for _, key := range []string{"tool_calls", "invalid_tool_calls", "tool_call_chunks"} {
		for call := range fields.Get(key).Items() {
			calls = append(calls, langChainCall{call, call.Get("id"), call.Get("name"), call.Get("args")})
		}
	}
	if extra := fields.Get("additional_kwargs"); !content.IsArray() && extra.GetAny("thinking_blocks", "reasoning_details").Exists() {
		provider.AddGatewayThinking(b, extra)
	}
	if !content.IsArray() {
		reader.AddContent(b, transcript.Assistant, content)
	}
	for block := range content.Items() {
		switch string(block.Get("type").Bytes()) {
		case "tool_use", "tool_call", "function_call":
			b.CalledBy(block.Get("id").Str(), block.Get("caller", "tool_id").Or(block.Get("extras", "caller", "tool_id")))
			calls = append(calls, langChainCall{block, block.GetAny("call_id", "id"), block.Get("name"), block.GetAny("input", "args", "arguments")})
		case "reasoning":
			b.Add(transcript.Block{Kind: transcript.Thinking, Shape: reader.ProseShape}, block, block)
		case "thinking", "redacted_thinking":
			b.AssumeVendor(model.Anthropic)
			fallthrough
		default:
			provider.AddAnthropicBlock(b, transcript.Assistant, block)
		}
	}
	for call := range fields.Get("additional_kwargs", "tool_calls").Items() {
		calls = append(calls, langChainCall{call, call.Get("id"), call.Get("function", "name"), call.Get("function", "arguments")})
	}
	if call := fields.Get("additional_kwargs", "function_call"); len(calls) == 0 && call.IsObject() {
		calls = append(calls, langChainCall{call, jsonspan.Value{}, call.Get("name"), call.Get("arguments")})
	}
	first, blocks, own := len(b.Blocks), map[string]int{}, fields.Get("tool_calls").Len()
	for i, call := range calls {
		if block, seen := blocks[call.id.Str()]; seen && i >= own {
			b.AddCopy(block, call.arguments, reader.ArgumentsShape{})
			b.DropWith(block, call.entry)
		} else {
			blocks[call.id.Str()] = b.Add(reader.CallBlock(b, call.id, call.name), call.entry, call.arguments)
		}
	}
	b.DropWithAll(first, len(b.Blocks), fields.Get("additional_kwargs", "tool_calls"))
}

func (r *langChainReader) Close(entries *editor.List) transcript.Editor {
	return &editor.ListEditor{List: entries, Write: r.textMessage}
}

func (r *langChainReader) textMessage(m editor.NewMessage) string {
	class := "Human"
	switch m.Role {
	case transcript.Assistant:
		class = "AI"
	case transcript.System:
		class = "System"
	}
	fields := `"content":` + jsonspan.Quote(m.Text) + `,"additional_kwargs":{}`
	switch kind := `{"type":"` + strings.ToLower(class) + `",`; {
	case r.namespace != "":
		return `{"lc":1,"type":"constructor","id":` + r.namespace + `"` + class + `Message"],"kwargs":{` + fields + "}}"
	case r.flat:
		return kind + fields + "}"
	default:
		return kind + `"data":{` + fields + "}}"
	}
}

// vendorOf returns the maker of the models of a provider, as LangChain names those.
func vendorOf(provider string) model.Vendor {
	switch {
	case texts.HasAnyPrefix(provider, "anthropic", "bedrock", "amazon-bedrock"):
		return model.Anthropic
	case texts.HasAnyPrefix(provider, "google", "vertex", "gemini"):
		return model.Google
	}
	return model.OpenAI
}
