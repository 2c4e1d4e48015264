package framework

import (
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// OpenAIAgents is a history of the OpenAI Agents SDK for JavaScript: Responses items, in the SDK's own spelling.
var OpenAIAgents = reader.Format{
	Name:   provider.AgentsFormat,
	Vendor: model.OpenAI,
	Rules:  transcript.Rules{ReasoningLeads: true},
	Claims: func(item jsonspan.Value) reader.Claim {
		if provider.IsAgentsItem(item) {
			return reader.Dialect
		}
		return min(provider.ClaimsItem(item), reader.Possible)
	},
	NewReader: func(b *transcript.Builder, request jsonspan.Value) reader.Reader {
		r := provider.StartItems(b, request)
		r.FromSDK = true
		return r
	},
}

// AgentsState is the RunState that the SDK saves when a run is interrupted. It is read only, since it keeps fingerprints and positions of its items.
var AgentsState = reader.Format{
	Name:   "openai-agents-state",
	Vendor: model.OpenAI,
	Claims: reader.ClaimsNothing,
	Holds: func(state jsonspan.Value) jsonspan.Value {
		if !state.Get("$schemaVersion").Exists() {
			return jsonspan.Value{}
		}
		return state.GetAny("generatedItems", "generated_items")
	},
	Sent: func(item jsonspan.Value) jsonspan.Value {
		if item.Get("type").Is("tool_approval_item") { // a second copy of the call
			return jsonspan.Value{}
		}
		return item.GetAny("rawItem", "raw_item").Or(item)
	},
	NewReader: func(b *transcript.Builder, state jsonspan.Value) reader.Reader {
		r := &stateReader{items: provider.StartItems(b, jsonspan.Value{}), state: state}
		input := state.GetAny("originalInput", "original_input")
		if input.IsString() {
			reader.AddMessage(b, transcript.User, input, input)
		}
		for item := range input.Items() {
			r.items.Entry(item)
		}
		b.EndStep()
		r.earlierSteps = len(b.Steps)
		return r
	},
}

type stateReader struct {
	items        *provider.ItemReader
	state        jsonspan.Value
	earlierSteps int // those of the history that the run started from
}

func (r *stateReader) Entry(v jsonspan.Value) {
	if !v.Get("type").Is("tool_approval_item") {
		r.items.Item(v, v.GetAny("rawItem", "raw_item"))
	}
}

func (r *stateReader) Close(*editor.List) transcript.Editor {
	b, step := r.items.B, r.earlierSteps
	for response := range r.state.GetAny("modelResponses", "model_responses").Items() {
		if step == len(b.Steps) {
			break
		}
		usage := response.Get("usage")
		details := usage.GetAny("inputTokensDetails", "input_tokens_details")
		cached := details.First().Or(details).Get("cached_tokens")
		b.Steps[step].Usage = reader.InclusiveUsage(usage.GetAny("inputTokens", "input_tokens"), cached, usage.GetAny("outputTokens", "output_tokens"))
		reader.RecordModel(b, &b.Steps[step], response.Get("providerData", "model"))
		step++
	}
	return nil
}
