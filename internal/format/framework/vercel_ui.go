package framework

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// VercelUI is the Vercel AI SDK's UIMessage. One message holds all the steps of a turn, and one part a call and its result.
var VercelUI = reader.Format{
	Name:   "vercel-ui",
	Vendor: model.OpenAI,
	Rules:  transcript.Rules{AnyServer: true},
	Claims: func(entry jsonspan.Value) reader.Claim {
		if _, ok := reader.RoleOf(entry); !ok {
			return reader.NotMine
		}
		for part := range entry.Get("parts").Items() {
			if kind := part.Get("type"); reader.IsText(part) || kind.Is("step-start") || isToolPart(kind.Bytes()) {
				return reader.Certain
			}
		}
		return reader.NotMine
	},
	NewReader: func(b *transcript.Builder, request jsonspan.Value) reader.Reader {
		reader.AddSystem(b, request.GetAny("instructions", "system"))
		return &vercelUIReader{VercelReader: VercelReader{B: b}}
	},
}

func isToolPart(kind []byte) bool {
	return bytes.HasPrefix(kind, []byte("tool-")) || string(kind) == "dynamic-tool"
}

type vercelUIReader struct {
	VercelReader
	isMastra  bool
	stepStart int              // the first block of the current step
	markers   []jsonspan.Value // its parts that are no blocks
}

func (r *vercelUIReader) Entry(v jsonspan.Value) {
	role, ok := reader.KnownRole(r.B, v)
	if !ok {
		return
	}
	r.B.EndStep()
	r.B.Message(role, v)
	r.parts(role, v)
}

// parts reads the parts of the open message, and version 4's copies of them.
func (r *vercelUIReader) parts(role transcript.Kind, v jsonspan.Value) {
	b := r.B
	if role == transcript.Assistant {
		b.SetModel(reader.ModelNamedIn(v))
	}
	r.Reasoning, r.stepStart, r.markers = transcript.None, len(b.Blocks), nil
	first, copies := len(b.Blocks), map[string]jsonspan.Value{}
	for invocation := range v.Get("toolInvocations").Items() {
		copies[invocation.Get("toolCallId").Str()] = invocation
	}
	for part := range v.Get("parts").Items() {
		r.part(role, part, copies)
	}
	r.endStep()
	content := v.Get("content")
	if v.Get("parts").Len() == 0 {
		reader.AddContent(b, role, content)
		return
	}
	b.Ignore(content, v.Get("reasoning"))
	for i := len(b.Blocks) - 1; i >= first && content.IsString(); i-- {
		if b.Blocks[i].Kind == role && b.Text(i) == content.Str() {
			b.AddCopy(i, content, reader.StringShape{})
			if r.isMastra { // which would bring the text back from its copy
				b.DropWith(i, content)
			}
			break
		}
	}
}

func (r *vercelUIReader) part(role transcript.Kind, part jsonspan.Value, copies map[string]jsonspan.Value) {
	b := r.B
	r.Provider(part.GetAny("providerMetadata", "callProviderMetadata"))
	switch kind := part.Get("type").Bytes(); {
	case string(kind) == "step-start":
		if role == transcript.Assistant && len(b.Blocks) > r.stepStart {
			r.endStep()
			b.OpenStep(b.LineOf(part))
		}
		r.markers = append(r.markers, part)
	case r.messageStart(role, part):
		r.markers = append(r.markers, part)
	case string(kind) == "reasoning":
		r.AddReasoning(part)
	case isToolPart(kind):
		r.tool(part, string(kind), copies)
	case bytes.HasPrefix(kind, []byte("data-")) || bytes.HasPrefix(kind, []byte("source")) || string(kind) == "error": // those are only displayed
		b.Ignore(part)
	default:
		reader.AddPart(b, role, part)
	}
}

// endStep has the parts that only mark a step go when all of its blocks do.
func (r *vercelUIReader) endStep() {
	for _, marker := range r.markers {
		r.B.DropWithAll(r.stepStart, len(r.B.Blocks), marker)
	}
	r.Reasoning, r.stepStart, r.markers = transcript.None, len(r.B.Blocks), nil
}

func (r *vercelUIReader) tool(part jsonspan.Value, kind string, copies map[string]jsonspan.Value) {
	b, v := r.B, part.Get("toolInvocation").Or(part)
	state, server := v.Get("state"), v.Get("providerExecuted").Bool()
	if state.Is("input-streaming") { // cut off, and never sent
		b.Ignore(part)
		return
	}
	block := reader.CallBlock(b, v.Get("toolCallId"), v.Get("toolName"))
	block.Tool, block.Server, block.Fixed = cmp.Or(block.Tool, strings.TrimPrefix(kind, "tool-")), server, v.Get("approval").Exists()
	call, second := b.Add(block, part, v.GetAny("input", "args")), copies[block.ID]
	delete(copies, block.ID)
	b.CalledBy(block.ID, part.Get("callProviderMetadata", "anthropic", "caller", "toolId"))
	b.AddCopy(call, second.Get("args"), reader.ArgumentsShape{})
	b.DropWith(call, second)
	if v.GetAny("result", "output", "errorText").Exists() { // otherwise the copy may hold a result that is read nowhere
		b.Ignore(second)
	}

	block.Kind, block.Fixed, block.Shape = transcript.ToolResult, server, reader.ValueShape{}
	switch string(state.Bytes()) {
	case "output-available":
		if output := v.Get("output"); output.IsObject() || output.IsArray() {
			block.Shape = typedOutputOf(part)
		}
		b.Add(block, part, v.Get("output"))
	case "result":
		if sent := part.Get("providerMetadata", "mastra", "modelOutput"); sent.Get("type").IsString() { // what toModelOutput made of the result
			block.Shape = VercelOutputShape{}
			b.Add(block, part, sent)
			b.Ignore(v.Get("result"))
			return
		}
		block.IsError = v.Get("isError").Bool()
		b.AddCopy(b.Add(block, part, v.Get("result")), second.Get("result"), reader.ValueShape{})
	case "output-error":
		block.IsError, block.Shape = true, reader.StringShape{}
		b.Add(block, part, v.Get("errorText"))
	case "output-denied":
		block.Shape = reader.JSONShape
		b.Add(block, part, v.Get("approval", "reason"))
	}
}

func (r *vercelUIReader) Close(entries *editor.List) transcript.Editor {
	return typedOutputEditor{&editor.ListEditor{List: entries, Write: func(m editor.NewMessage) string {
		return fmt.Sprintf(`{"id":"winnow-%016x","role":"%s","parts":[{"type":"text","text":%s}]}`, m.Hash(), m.Role, jsonspan.Quote(m.Text))
	}}}
}
