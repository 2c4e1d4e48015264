package format

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// vercelUI is the Vercel AI SDK's UIMessage. One message holds all the steps of a turn, and one part a call and its result.
var vercelUI = format{
	name:   "vercel-ui",
	vendor: model.OpenAI,
	claims: func(entry jsonspan.Value) claim {
		if _, ok := roleOf(entry); !ok {
			return notMine
		}
		for part := range entry.Get("parts").Items() {
			if kind := part.Get("type"); isText(part) || kind.Is("step-start") || isToolPart(kind.Bytes()) {
				return certain
			}
		}
		return notMine
	},
	newReader: func(b *transcript.Builder, request jsonspan.Value) reader {
		b.AssumeModel()
		addSystem(b, firstMember(request, "instructions", "system"))
		return &vercelUIReader{vercelReader: vercelReader{b: b}}
	},
}

func isToolPart(kind []byte) bool {
	return bytes.HasPrefix(kind, []byte("tool-")) || string(kind) == "dynamic-tool"
}

type vercelUIReader struct {
	vercelReader
	isMastra  bool
	stepStart int              // the first block of the current step
	markers   []jsonspan.Value // its parts that are no blocks
}

func (r *vercelUIReader) entry(v jsonspan.Value) {
	role, ok := knownRole(r.b, v)
	if !ok {
		return
	}
	r.b.EndStep()
	r.b.Message(role, v)
	r.parts(role, v)
}

// parts reads the parts of the open message, and version 4's copies of them.
func (r *vercelUIReader) parts(role transcript.Kind, v jsonspan.Value) {
	b := r.b
	if role == transcript.Assistant {
		b.SetModel(modelNamedIn(v))
	}
	r.reasoning, r.stepStart, r.markers = transcript.None, len(b.Blocks), nil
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
		addContent(b, role, content)
		return
	}
	b.Ignore(content, v.Get("reasoning"))
	for i := len(b.Blocks) - 1; i >= first && content.IsString(); i-- {
		if b.Blocks[i].Kind == role && b.Text(i) == content.Str() {
			b.AddCopy(i, content, stringShape{})
			if r.isMastra { // which would bring the text back from its copy
				b.DropWith(i, content)
			}
			break
		}
	}
}

func (r *vercelUIReader) part(role transcript.Kind, part jsonspan.Value, copies map[string]jsonspan.Value) {
	b := r.b
	r.provider(firstMember(part, "providerMetadata", "callProviderMetadata"))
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
		r.addReasoning(part)
	case isToolPart(kind):
		r.tool(part, string(kind), copies)
	case bytes.HasPrefix(kind, []byte("data-")) || bytes.HasPrefix(kind, []byte("source")) || string(kind) == "error": // those are only displayed
		b.Ignore(part)
	default:
		addPart(b, role, part)
	}
}

// endStep has the parts that only mark a step go when all of its blocks do.
func (r *vercelUIReader) endStep() {
	for _, marker := range r.markers {
		r.b.DropWithAll(r.stepStart, len(r.b.Blocks), marker)
	}
	r.reasoning, r.stepStart, r.markers = transcript.None, len(r.b.Blocks), nil
}

func (r *vercelUIReader) tool(part jsonspan.Value, kind string, copies map[string]jsonspan.Value) {
	b, v := r.b, part.Get("toolInvocation").Or(part)
	state, server := v.Get("state"), v.Get("providerExecuted").Bool()
	if state.Is("input-streaming") { // cut off, and never sent
		b.Ignore(part)
		return
	}
	block := transcript.Block{
		Kind: transcript.ToolUse, ID: v.Get("toolCallId").Str(), Tool: cmp.Or(b.Intern(v.Get("toolName")), strings.TrimPrefix(kind, "tool-")),
		Server: server, Shape: argumentsShape{},
	}
	block.Fixed = server || v.Get("approval").Exists()
	call, second := b.Add(block, part, firstMember(v, "input", "args")), copies[block.ID]
	delete(copies, block.ID)
	b.AddCopy(call, second.Get("args"), argumentsShape{})
	b.DropWith(call, second)
	if firstMember(v, "result", "output", "errorText").Exists() { // otherwise the copy may hold a result that is read nowhere
		b.Ignore(second)
	}

	block.Kind, block.Fixed, block.Shape = transcript.ToolResult, server, valueShape{}
	switch string(state.Bytes()) {
	case "output-available":
		if output := v.Get("output"); output.IsObject() || output.IsArray() {
			block.Shape = typedOutputOf(part)
		}
		b.Add(block, part, v.Get("output"))
	case "result":
		if sent := part.Get("providerMetadata", "mastra", "modelOutput"); sent.Get("type").IsString() { // what toModelOutput made of the result
			block.Shape = vercelOutputShape{}
			b.Add(block, part, sent)
			b.Ignore(v.Get("result"))
			return
		}
		block.IsError = v.Get("isError").Bool()
		b.AddCopy(b.Add(block, part, v.Get("result")), second.Get("result"), valueShape{})
	case "output-error":
		block.IsError, block.Shape = true, stringShape{}
		b.Add(block, part, v.Get("errorText"))
	case "output-denied":
		block.Shape = jsonShape
		b.Add(block, part, v.Get("approval", "reason"))
	}
}

func (r *vercelUIReader) close(entries *list) transcript.Editor {
	added := 0
	return typedOutputEditor{&listEditor{list: entries, textMessage: func(role transcript.Kind, text string) string {
		added++
		id := xxhash.Sum64String(fmt.Sprint(len(entries.entries), added, text))
		return fmt.Sprintf(`{"id":"winnow-%016x","role":"%s","parts":[{"type":"text","text":%s}]}`, id, role, jsonspan.Quote(text))
	}}}
}
