package trace

import (
	"slices"
	"strconv"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// AnthropicThread is a log of requests to one of Anthropic's threads, each of which holds only what is new. It is read only.
// A single such request is an ordinary one.
var AnthropicThread = reader.Format{
	Name:   "anthropic-thread",
	Vendor: model.Anthropic,
	Claims: reader.ClaimsNothing,
	Opens: func(record jsonspan.Value) bool {
		request := threadRequest(record.First().Or(record))
		return request.Get("thread", "type").IsString() && request.Get("messages").IsArray()
	},
	Runs: collecting(2, func(t *trace, record jsonspan.Value) {
		t.addThreadRequest(record)
		for exchange := range record.Items() {
			t.addThreadRequest(exchange)
		}
	}),
}

// threadRequest returns the body of a request, which may have been saved with its response.
func threadRequest(exchange jsonspan.Value) jsonspan.Value {
	request := exchange.Get("request").Or(exchange)
	return request.Get("body").Or(request)
}

func (t *trace) addThreadRequest(exchange jsonspan.Value) {
	request, response := threadRequest(exchange), exchange.Get("response", "body").Or(exchange.Get("response"))
	if !request.Get("messages").IsArray() {
		return
	}
	r := t.newRequest(exchange)
	r.trace, r.model, r.response = strconv.Itoa(len(t.requests)+1), request.Get("model").Str(), response.Get("id").Str()
	if previous := t.continuedBy(request.Get("thread")); previous != nil {
		r.trace, r.tools, r.input = previous.trace, previous.tools, slices.Concat(previous.input, previous.output)
	}
	r.input = append(r.input, t.internAll(r, request.Get("messages"), transcript.User)...)
	t.setPrompt(r, request.Get("system"), request.Get("tools"))
	var step transcript.Step
	reader.RecordAnthropicUsage(&step, response.Get("usage"))
	if r.usage = step.Usage; response.Get("content").Exists() {
		r.output = t.internAll(r, response, transcript.Assistant)
	}
	t.requests = append(t.requests, r)
}

// continuedBy returns the request that a thread goes on from: the one whose response it names, or the last where responses were not saved.
func (t *trace) continuedBy(thread jsonspan.Value) *tracedRequest {
	if !thread.Get("type").Is("continue") || len(t.requests) == 0 {
		return nil
	}
	for _, r := range slices.Backward(t.requests) {
		if r.response == "" || thread.Get("previous_message_id").Is(r.response) {
			return r
		}
	}
	return nil
}
