package trace

import (
	"cmp"

	"github.com/winnow/winnow/internal/format/framework"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// LangSmith is runs exported from LangSmith: a list, one a line, or a tree. It is read only.
var LangSmith = reader.Format{
	Name:   "langsmith",
	Vendor: model.OpenAI,
	Claims: reader.ClaimsNothing,
	Opens: func(record jsonspan.Value) bool {
		runs := record.GetAny("runs", "post").Or(record)
		return runs.First().Or(runs).Get("run_type").IsString()
	},
	Runs: collecting(1, (*trace).addRuns),
}

func (t *trace) addRuns(v jsonspan.Value) {
	if v.Get("run_type").IsString() {
		t.addRun(v)
	}
	for _, list := range []jsonspan.Value{v, v.Get("runs"), v.Get("post"), v.Get("patch"), v.Get("child_runs")} {
		for run := range list.Items() {
			t.addRuns(run)
		}
	}
}

func (t *trace) addRun(run jsonspan.Value) {
	r := t.newRequest(run)
	r.span, r.trace = run.Get("id").Str(), run.Get("trace_id").Str()
	t.spans[r.span] = tracedSpan{parent: run.Get("parent_run_id").Str(), isTool: run.Get("run_type").Is("tool")}
	if !run.Get("run_type").Is("llm") {
		return
	}
	inputs, outputs, metadata, parameters := run.Get("inputs"), run.Get("outputs"), run.Get("extra", "metadata"), run.Get("extra", "invocation_params")
	r.start, r.end = reader.AnyTime(run.Get("start_time")), reader.AnyTime(run.Get("end_time"))
	r.run = reader.Scalar(metadata.GetAny("thread_id", "session_id", "conversation_id"))
	r.input = t.internAll(r, inputs.GetAny("messages", "input", "contents", "prompts", "prompt"), transcript.User)
	t.setPrompt(r, inputs.GetAny("system", "instructions"), inputs.Get("tools").Or(parameters.Get("tools")))

	generation := outputs.Get("generations").First()
	generation = generation.First().Or(generation).Or(outputs.Get("choices").First())
	response := generation.GetAny("message", "text").Or(outputs.GetAny("message", "output"))
	if outputs.Get("role").IsString() {
		response = outputs
	}
	r.output = t.internAll(r, response, transcript.Assistant)

	_, fields, _ := framework.LangChainMessage(response)
	var step transcript.Step
	if usage := fields.Get("usage_metadata").Or(outputs.Get("usage_metadata")); usage.IsObject() {
		step.Usage = reader.LangChainUsage(usage)
	} else if reader.RecordUsage(&step, outputs.Get("usage").Or(outputs.Get("llm_output", "token_usage"))); !step.Recorded() {
		step.Usage = reader.InclusiveUsage(run.Get("prompt_tokens"), run.Get("prompt_token_details", "cache_read"), run.Get("completion_tokens"))
	}
	r.usage = step.Usage
	r.model = cmp.Or(framework.LangChainModel(fields).Str(), reader.ModelNamedIn(outputs), metadata.Get("ls_model_name").Str(),
		reader.ModelNamedIn(parameters), reader.ModelNamedIn(inputs))
	t.requests = append(t.requests, r)
}
