// Package trajectory holds the formats in which benchmark agents record a run.
package trajectory

import (
	"strings"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/format/provider"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// ATIF is Harbor's Agent Trajectory Interchange Format. It is read only.
var ATIF = reader.Format{
	Name:   "atif",
	Vendor: model.OpenAI,
	Rules:  transcript.Rules{Client: true, OptionalResults: true},
	Claims: func(step jsonspan.Value) reader.Claim {
		source := step.Get("source")
		return reader.Dialect.If(step.Get("step_id").Exists() && (source.Is("agent") || source.Is("user") || source.Is("system")))
	},
	Holds: func(trajectory jsonspan.Value) jsonspan.Value {
		if !reader.TextOpens(trajectory.Get("schema_version"), "ATIF") {
			return jsonspan.Value{}
		}
		return trajectory.Get("steps")
	},
	NewReader: func(b *transcript.Builder, trajectory jsonspan.Value) reader.Reader {
		b.SetModel(trajectory.Get("agent", "model_name").Str())
		b.Session = trajectory.Get("session_id").Str()
		reader.AddTools(b, trajectory.Get("agent", "tool_definitions"))
		r := &atifReader{b: b, first: len(b.Messages)}
		for step := range trajectory.Get("steps").Items() {
			r.cacheApart = r.cacheApart || step.Get("metrics", "cached_tokens").Int() > step.Get("metrics", "prompt_tokens").Int()
		}
		if final := trajectory.Get("final_metrics"); final.Get("total_steps").Int() <= trajectory.Get("steps").Len() { // or else it counts other files too
			b.Total = reader.InclusiveUsage(final.Get("total_prompt_tokens"), final.Get("total_cached_tokens"), final.Get("total_completion_tokens"))
		}
		return r
	},
}

type atifReader struct {
	b          *transcript.Builder
	first      int  // the first message that a compaction replaces
	cacheApart bool // this writer leaves cached tokens out of prompt_tokens, against the specification
}

func (r *atifReader) Entry(v jsonspan.Value) {
	b, results := r.b, v.Get("observation", "results")
	switch source := strings.ToLower(strings.TrimSpace(v.Get("source").Str())); {
	case source == "agent" || v.Get("metrics").IsObject() || v.Get("tool_calls").Len() > 0:
		r.response(v, results)
		return
	case v.Get("extra", "context_management", "boundary").Is("replace"):
		b.Retire(r.first, len(b.Messages))
		b.Compacted()
		b.Ignore(v.Get("message"))
		r.first = b.Message(transcript.User, v)
		r.observed(transcript.Summary, results)
		return
	case source == "system":
		if reader.AddMessage(b, transcript.System, v, v.Get("message")) == r.first && len(b.Compactions) == 0 {
			r.first++
		}
	default:
		reader.AddMessage(b, transcript.User, v, v.Get("message"))
	}
	r.observed(transcript.Injected, results)
}

func (r *atifReader) observed(kind transcript.Kind, results jsonspan.Value) {
	for result := range results.Items() {
		reader.AddContent(r.b, kind, result.Get("content"))
	}
}

func (r *atifReader) response(v, results jsonspan.Value) {
	b, requests, role := r.b, v.Get("llm_call_count"), transcript.Assistant
	if b.EndStep(); v.Get("is_copied_context").Bool() || !requests.IsNull() && requests.Int() == 0 { // no request was made for it here
		role = transcript.User
	}
	b.Message(role, v)
	if role == transcript.Assistant {
		r.usage(v, max(1, requests.Int()))
	}
	if reasoning := v.Get("reasoning_content"); len(reasoning.Bytes()) > 0 {
		b.Add(transcript.Block{Kind: transcript.Thinking, Shape: reader.JSONShape}, reasoning, reasoning)
	}
	reader.AddContent(b, transcript.Assistant, v.Get("message"))
	var ids []string
	for call := range v.Get("tool_calls").Items() {
		ids = append(ids, call.Get("tool_call_id").Str())
		b.Add(reader.CallBlock(b, call.Get("tool_call_id"), call.Get("function_name")), call, call.Get("arguments"))
	}
	b.Message(transcript.ToolResult, v)
	for result := range results.Items() {
		id, content := result.Get("source_call_id").Str(), result.Get("content")
		if id == "" && len(ids) > 0 { // results without ids are in the order of the calls
			id, ids = ids[0], ids[1:]
		}
		b.Add(transcript.Block{Kind: transcript.ToolResult, ID: id, IsError: provider.OutputFailed(content), Shape: reader.TextParts}, result, content)
	}
}

func (r *atifReader) usage(v jsonspan.Value, requests int) {
	step, metrics := r.b.LastStep(), v.Get("metrics")
	step.Time = reader.TimeOf(v.Get("timestamp"))
	reader.RecordModel(r.b, step, v.Get("model_name"))
	written := metrics.Get("extra").GetAny("cache_creation_input_tokens", "cache_write_tokens")
	step.Usage = reader.ReportedUsage(reader.CountOf(metrics, "prompt_tokens"), reader.CountOf(metrics, "cached_tokens"),
		written.Int(), reader.CountOf(metrics, "completion_tokens"))
	if r.cacheApart {
		step.Usage.Input = reader.CountOf(metrics, "prompt_tokens")
	}
	if requests > 1 {
		step.Context = step.Usage.Prompt() / requests
	}
}

func (r *atifReader) Close(*editor.List) transcript.Editor {
	reader.MarkCopiesUnbilled(r.b.Steps, func(*transcript.Step) bool { return true }) // some writers split one response over several steps
	return nil
}
