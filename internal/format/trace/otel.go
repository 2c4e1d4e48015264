package trace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// OTel is OpenTelemetry spans with the attributes of the GenAI conventions, of OpenInference or of OpenLLMetry. It is read only.
var OTel = reader.Format{
	Name:   "otel",
	Vendor: model.OpenAI,
	Claims: reader.ClaimsNothing,
	Opens: func(record jsonspan.Value) bool {
		return !eachSpan(record, 0, func(jsonspan.Value) bool { return false })
	},
	Runs: collecting(1, func(t *trace, record jsonspan.Value) { eachSpan(record, 0, t.addSpan) }),
}

// eachSpan visits the spans in OTLP's documents and in flat lists, until visit returns false. It reports whether it went to the end.
func eachSpan(v jsonspan.Value, depth int, visit func(span jsonspan.Value) bool) bool {
	const deepest = 64
	if spanID(v).Exists() && v.GetAny("attributes", "tags", "traceId", "startTimeUnixNano").Exists() {
		return visit(v)
	}
	for item := range v.Items() {
		if _, isMessage := reader.RoleOf(item); isMessage || depth > deepest { // a history, which need not be searched to its end
			return true
		}
		if !eachSpan(item, depth+1, visit) {
			return false
		}
	}
	for key, member := range v.Members() {
		switch string(key) {
		case "resourceSpans", "resource_spans", "batches", "scopeSpans", "scope_spans", "instrumentationLibrarySpans", "spans", "trace", "data":
			if !eachSpan(member, depth+1, visit) {
				return false
			}
		}
	}
	return true
}

func spanID(span jsonspan.Value) jsonspan.Value {
	return span.GetAny("spanId", "span_id", "spanID").Or(span.Get("context", "span_id")).Or(span.Get("_spanContext", "spanId"))
}

// attributes are a span's, by their full dotted names.
type attributes map[string]jsonspan.Value

// add takes a list of keys and values, or an object, whose nested objects have dotted names.
func (a attributes) add(prefix string, v jsonspan.Value) {
	for item := range v.Items() {
		if key := item.Get("key"); key.IsString() {
			a[prefix+key.Str()] = plainValue(item.Get("value"))
		}
	}
	for key, member := range v.Members() {
		name := prefix + string(key)
		if a[name] = member; member.IsObject() {
			a.add(name+".", member)
		}
		for i, item := range slices.Collect(member.Items()) {
			if strings.HasPrefix(name, "llm.") && item.IsObject() {
				a.add(name+"."+strconv.Itoa(i)+".", item)
			}
		}
	}
}

// plainValue undoes OTLP's typed values.
func plainValue(v jsonspan.Value) jsonspan.Value {
	var items []string
	if list := v.GetAny("arrayValue", "array_value"); list.Exists() {
		for item := range list.Get("values").Items() {
			items = append(items, cmp.Or(string(plainValue(item).Raw()), "null"))
		}
		return jsonspan.Of("[" + strings.Join(items, ",") + "]")
	}
	if list := v.GetAny("kvlistValue", "kvlist_value"); list.Exists() {
		for item := range list.Get("values").Items() {
			items = append(items, jsonspan.Quote(item.Get("key").Str())+":"+cmp.Or(string(plainValue(item.Get("value")).Raw()), "null"))
		}
		return jsonspan.Of("{" + strings.Join(items, ",") + "}")
	}
	for _, typed := range v.Members() {
		return typed
	}
	return v
}

func (a attributes) first(names ...string) jsonspan.Value {
	for _, name := range names {
		if !a[name].IsNull() {
			return a[name]
		}
	}
	return jsonspan.Value{}
}

// json is first for a value that may be JSON inside a string.
func (a attributes) json(names ...string) jsonspan.Value {
	v := a.first(names...)
	if inner := jsonspan.Of(v.Str()); inner.IsArray() || inner.IsObject() {
		return inner
	}
	return v
}

func (t *trace) addSpan(span jsonspan.Value) bool {
	a, r := attributes{}, t.newRequest(span)
	a.add("", span.GetAny("attributes", "tags"))
	r.trace = span.GetAny("traceId", "trace_id", "traceID").Or(span.Get("context", "trace_id")).Or(span.Get("_spanContext", "traceId")).Str()
	r.span, r.run = r.trace+spanID(span).Str(), reader.Scalar(a.first("gen_ai.conversation.id", "session.id"))
	r.start = reader.AnyTime(span.GetAny("startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime"))
	r.end = reader.AnyTime(span.GetAny("endTimeUnixNano", "end_time_unix_nano", "end_time", "endTime"))
	parent := span.GetAny("parentSpanId", "parent_span_id", "parent_id").Or(span.Get("parentSpanContext", "spanId"))
	parent = parent.Or(span.Get("references").First().Get("spanID"))
	place := tracedSpan{}
	if len(parent.Bytes()) > 0 {
		place.parent = r.trace + parent.Str()
	}
	r.usage = a.usage()
	switch kind := strings.ToLower(a.first("openinference.span.kind", "gen_ai.operation.name", "llm.request.type").Or(span.Get("span_kind")).Str()); kind {
	case "tool", "execute_tool":
		place.isTool = true
		t.addToolSpan(r, a)
	case "embedding", "embeddings", "reranker", "retriever":
	case "llm", "chat", "generate_content", "text_completion", "completion":
		t.addModelSpan(r, a)
	default:
		if r.usage.Prompt() > 0 || kind == "" && a.first("gen_ai.input.messages", "gen_ai.prompt.0.role", "ai.prompt.messages").Exists() {
			t.addModelSpan(r, a)
		}
	}
	t.spans[r.span] = place
	return true
}

func (a attributes) usage() model.Usage {
	input := a.first("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt")
	output := a.first("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion")
	read := a.first("gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens",
		"gen_ai.usage.input_tokens.cached", "llm.token_count.prompt_details.cache_read")
	written := a.first("gen_ai.usage.cache_creation.input_tokens", "gen_ai.usage.cache_creation_input_tokens", "llm.token_count.prompt_details.cache_write")
	return reader.ReportedUsage(input.Int(), read.Int(), written.Int(), output.Int())
}

func (t *trace) addModelSpan(r *tracedRequest, a attributes) {
	r.response, r.model = a["gen_ai.response.id"].Str(), a.first("gen_ai.response.model", "gen_ai.request.model", "llm.model_name").Str()
	body := a.json("input.value", "gcp.vertex.agent.llm_request")
	input := a.json("gen_ai.input.messages", "ai.prompt.messages").Or(a.flatMessages("llm.input_messages.", "gen_ai.prompt."))
	r.input = t.internAll(r, input.Or(body.GetAny("messages", "contents", "input")).Or(a.json("gen_ai.prompt")), transcript.User)
	output := a.json("gen_ai.output.messages").Or(a.flatMessages("llm.output_messages.", "gen_ai.completion."))
	r.output = t.internAll(r, output.Or(a.json("gcp.vertex.agent.llm_response").Get("content")).Or(a["ai.response.text"]), transcript.Assistant)
	t.setPrompt(r, a.json("gen_ai.system_instructions").Or(body.Get("config", "system_instruction")), a.json("gen_ai.tool.definitions").Or(a.flatTools()))
	t.requests = append(t.requests, r)
}

func (t *trace) addToolSpan(r *tracedRequest, a attributes) {
	result := a.first("gen_ai.tool.call.result", "output.value")
	if !result.Exists() {
		return
	}
	id := jsonspan.Quote(cmp.Or(a["gen_ai.tool.call.id"].Str(), r.span))
	call := chatCall(id, a.first("gen_ai.tool.name", "tool.name"), a.first("gen_ai.tool.call.arguments", "input.value"))
	messages := `[{"role":"assistant","tool_calls":[` + call + `]},{"role":"tool","tool_call_id":` + id + `,"content":` + string(result.Raw()) + "}]"
	r.input = t.internAll(r, jsonspan.Of(messages), transcript.User)
	t.toolRuns = append(t.toolRuns, r)
}
