package format

import (
	"bytes"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// openAIAgents is a history of the OpenAI Agents SDK for JavaScript: Responses items, in the SDK's own spelling.
var openAIAgents = format{
	name:   "openai-agents",
	vendor: model.OpenAI,
	rules:  transcript.Rules{ReasoningLeads: true},
	claims: func(item jsonspan.Value) claim {
		if isAgentsItem(item) {
			return dialect
		}
		return min(claimsItem(item), possible)
	},
	newReader: func(b *transcript.Builder, request jsonspan.Value) reader {
		r := startItems(b, request)
		r.fromSDK = true
		return r
	},
}

func isAgentsItem(item jsonspan.Value) bool {
	kind := item.Get("type").Bytes()
	isTool := bytes.Contains(kind, []byte("_call")) && item.Get("callId").IsString()
	return isTool || item.Get("providerData").IsObject() && (item.Get("content").Exists() || string(kind) == "hosted_tool_call")
}

// agentsTextItem is a message of text as the SDK's schema wants it.
func agentsTextItem(role transcript.Kind, text string) string {
	if role != transcript.Assistant {
		return textItem(role, text)
	}
	return `{"type":"message","role":"assistant","status":"completed","content":[{"type":"output_text","text":` + jsonspan.Quote(text) + "}]}"
}

// addAgentsResult adds a function_call_result or a computer_call_result.
func addAgentsResult(b *transcript.Builder, item jsonspan.Value) {
	output := item.Get("output")
	result := transcript.Block{Kind: transcript.ToolResult, ID: item.Get("callId").Str(), Tool: b.Intern(item.Get("name")), Shape: outputShape{}}
	if text := textOf(output); text.IsString() {
		output = text
	} else if output.IsObject() {
		result.Shape = agentsMediaShape
	}
	result.IsError = item.Get("status").Is("incomplete") || textOpens(output, "An error occurred while running the tool")
	b.Add(result, item, output)
}

// agentsMediaShape is an output that is one image, file or screenshot.
var agentsMediaShape transcript.Shape = fixedShape(func(output jsonspan.Value, c *transcript.Content) {
	if data := firstMember(output, "image", "file", "data"); data.Exists() {
		c.Media = append(c.Media, measure(firstMember(data, "data", "url").Or(data), output.Get("file").Exists()))
	}
})

// agentsState is the RunState that the SDK saves when a run is interrupted. It is read only, since it keeps fingerprints and positions of its items.
var agentsState = format{
	name:   "openai-agents-state",
	vendor: model.OpenAI,
	claims: claimsNothing,
	holds: func(state jsonspan.Value) jsonspan.Value {
		if !state.Get("$schemaVersion").Exists() {
			return jsonspan.Value{}
		}
		return firstMember(state, "generatedItems", "generated_items")
	},
	sent: func(item jsonspan.Value) jsonspan.Value {
		if item.Get("type").Is("tool_approval_item") { // a second copy of the call
			return jsonspan.Value{}
		}
		return firstMember(item, "rawItem", "raw_item").Or(item)
	},
	newReader: func(b *transcript.Builder, state jsonspan.Value) reader {
		r := &stateReader{items: startItems(b, jsonspan.Value{}), state: state}
		input := firstMember(state, "originalInput", "original_input")
		if input.IsString() {
			b.Message(transcript.User, input)
			addText(b, transcript.User, input, input)
		}
		for item := range input.Items() {
			r.items.entry(item)
		}
		b.EndStep()
		r.earlierSteps = len(b.Steps)
		return r
	},
}

type stateReader struct {
	items        *itemReader
	state        jsonspan.Value
	earlierSteps int // those of the history that the run started from
}

func (r *stateReader) entry(v jsonspan.Value) {
	if !v.Get("type").Is("tool_approval_item") {
		r.items.item(v, firstMember(v, "rawItem", "raw_item"))
	}
}

func (r *stateReader) close(*list) transcript.Editor {
	b, step := r.items.b, r.earlierSteps
	for response := range firstMember(r.state, "modelResponses", "model_responses").Items() {
		if step == len(b.Steps) {
			break
		}
		usage := response.Get("usage")
		details := firstMember(usage, "inputTokensDetails", "input_tokens_details")
		cached := details.First().Or(details).Get("cached_tokens")
		b.Steps[step].Usage = inclusiveUsage(firstMember(usage, "inputTokens", "input_tokens"), cached, firstMember(usage, "outputTokens", "output_tokens"))
		b.Steps[step].Model = b.Intern(response.Get("providerData", "model"))
		b.SetModel(b.Steps[step].Model)
		step++
	}
	return nil
}
