package format

import (
	"cmp"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// langSmith is runs exported from LangSmith: a list, one a line, or a tree. It is read only.
var langSmith = format{
	name:   "langsmith",
	vendor: model.OpenAI,
	claims: claimsNothing,
	opens: func(record jsonspan.Value) bool {
		runs := firstMember(record, "runs", "post").Or(record)
		return runs.First().Or(runs).Get("run_type").IsString()
	},
	collect:       (*trace).addRuns,
	leastRequests: 1,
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
	r.start, r.end = anyTime(run.Get("start_time")), anyTime(run.Get("end_time"))
	r.run = scalar(firstMember(metadata, "thread_id", "session_id", "conversation_id"))
	r.input = t.internAll(r, firstMember(inputs, "messages", "input", "contents", "prompts", "prompt"), transcript.User)
	t.setPrompt(r, firstMember(inputs, "system", "instructions"), inputs.Get("tools").Or(parameters.Get("tools")))

	generation := outputs.Get("generations").First()
	generation = generation.First().Or(generation).Or(outputs.Get("choices").First())
	response := firstMember(generation, "message", "text").Or(firstMember(outputs, "message", "output"))
	if outputs.Get("role").IsString() {
		response = outputs
	}
	r.output = t.internAll(r, response, transcript.Assistant)

	_, fields, _ := langChainMessage(response)
	var step transcript.Step
	if usage := fields.Get("usage_metadata").Or(outputs.Get("usage_metadata")); usage.IsObject() {
		step.Usage = langChainUsage(usage)
	} else if recordUsage(&step, outputs.Get("usage").Or(outputs.Get("llm_output", "token_usage"))); !step.Recorded() {
		step.Usage = inclusiveUsage(run.Get("prompt_tokens"), run.Get("prompt_token_details", "cache_read"), run.Get("completion_tokens"))
	}
	r.usage = step.Usage
	r.model = cmp.Or(langChainModel(fields).Str(), modelNamedIn(outputs), metadata.Get("ls_model_name").Str(), modelNamedIn(parameters), modelNamedIn(inputs))
	t.requests = append(t.requests, r)
}
