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
		return &vercelUIReader{vercelReader{b: b}}
	},
}

func isToolPart(kind []byte) bool {
	return bytes.HasPrefix(kind, []byte("tool-")) || string(kind) == "dynamic-tool"
}

type vercelUIReader struct{ vercelReader }

func (r *vercelUIReader) entry(v jsonspan.Value) {
	role, ok := knownRole(r.b, v)
	if !ok {
		return
	}
	b := r.b
	b.EndStep()
	b.Message(role, v)
	r.reasoning = transcript.None
	stepStart := len(b.Blocks)
	copies := map[string]jsonspan.Value{} // version 4 lists each call again
	for invocation := range v.Get("toolInvocations").Items() {
		copies[invocation.Get("toolCallId").Str()] = invocation
	}
	for part := range v.Get("parts").Items() {
		r.provider(firstMember(part, "providerMetadata", "callProviderMetadata"))
		switch kind := part.Get("type").Bytes(); {
		case string(kind) == "step-start":
			if role == transcript.Assistant && len(b.Blocks) > stepStart {
				b.OpenStep(b.LineOf(part))
				stepStart, r.reasoning = len(b.Blocks), transcript.None
			}
		case string(kind) == "reasoning":
			r.addReasoning(part)
		case isToolPart(kind):
			r.tool(part, string(kind), copies)
		case !bytes.HasPrefix(kind, []byte("data-")) && !bytes.HasPrefix(kind, []byte("source")): // those are only displayed
			addPart(b, role, part)
		default:
			b.Ignore(part)
		}
	}
	if v.Get("parts").Exists() {
		b.Ignore(v.Get("content"), v.Get("reasoning"), v.Get("toolInvocations")) // version 4's copies
	} else {
		addContent(b, role, v.Get("content"))
	}
}

func (r *vercelUIReader) tool(part jsonspan.Value, kind string, copies map[string]jsonspan.Value) {
	b, v := r.b, part.Get("toolInvocation").Or(part)
	state, server := v.Get("state"), v.Get("providerExecuted").Bool()
	if state.Is("input-streaming") { // cut off, and never sent
		b.Ignore(part)
		return
	}
	block := transcript.Block{Kind: transcript.ToolUse, ID: v.Get("toolCallId").Str(), Tool: cmp.Or(b.Intern(v.Get("toolName")), strings.TrimPrefix(kind, "tool-")), Server: server, Shape: argumentsShape{}}
	block.Fixed = server || v.Get("approval").Exists()
	call, second := b.Add(block, part, firstMember(v, "input", "args")), copies[block.ID]
	delete(copies, block.ID)
	b.AddCopy(call, second.Get("args"), argumentsShape{})
	b.DropWith(call, second)

	block.Kind, block.Fixed, block.Shape = transcript.ToolResult, server, valueShape{}
	switch string(state.Bytes()) {
	case "output-available":
		b.Add(block, part, v.Get("output"))
	case "result":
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
	return &listEditor{list: entries, textMessage: func(role transcript.Kind, text string) string {
		added++
		id := xxhash.Sum64String(fmt.Sprint(len(entries.entries), added, text))
		return fmt.Sprintf(`{"id":"winnow-%016x","role":"%s","parts":[{"type":"text","text":%s}]}`, id, role, jsonspan.Quote(text))
	}}
}
