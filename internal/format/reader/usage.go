package reader

import (
	"math"
	"slices"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// RecordUsage notes a response's usage, in whichever provider's terms it is.
func RecordUsage(step *transcript.Step, usage jsonspan.Value) {
	switch {
	case usage.Get("prompt_tokens").Exists():
		step.Usage = openAIUsage(usage, "prompt_tokens", "completion_tokens")
	case usage.Get("input_tokens_details").Exists():
		step.Usage = openAIUsage(usage, "input_tokens", "output_tokens")
	case usage.Get("input_token_details").Exists():
		step.Usage = LangChainUsage(usage)
	case usage.Get("promptTokenCount").Exists():
		step.Usage = InclusiveUsage(usage.Get("promptTokenCount"), usage.Get("cachedContentTokenCount"), usage.Get("candidatesTokenCount"))
		step.Usage.Output += CountOf(usage, "thoughtsTokenCount")
	case usage.Get("prompt_token_count").Exists(): // as Google's Python SDK spells it
		step.Usage = InclusiveUsage(usage.Get("prompt_token_count"), usage.Get("cached_content_token_count"), usage.Get("candidates_token_count"))
		step.Usage.Output += CountOf(usage, "thoughts_token_count")
	case usage.Get("inputTokens").Exists():
		step.Usage = model.Usage{
			Input: CountOf(usage, "inputTokens"), Output: CountOf(usage, "outputTokens"),
			CacheRead: CountOf(usage, "cacheReadInputTokens"), CacheWrite: CountOf(usage, "cacheWriteInputTokens"),
		}
	default:
		RecordAnthropicUsage(step, usage)
	}
}

// CountOf reads a count, which is 0 if it is missing or negative.
func CountOf(v jsonspan.Value, keys ...string) int { return max(0, v.Get(keys...).Int()) }

// ReportedUsage divides an input figure that should include what was read from the cache and written to it.
// Exporters disagree on that: where those parts exceed the figure, it does not include them.
func ReportedUsage(input, read, written, output int) model.Usage {
	usage := model.Usage{Input: max(0, input), CacheRead: max(0, read), CacheWrite: max(0, written), Output: max(0, output)}
	if cached := usage.CacheRead + usage.CacheWrite; cached <= usage.Input {
		usage.Input -= cached
	}
	return usage
}

// InclusiveUsage is ReportedUsage for a provider that does not bill cache writes.
func InclusiveUsage(prompt, cached, output jsonspan.Value) model.Usage {
	return ReportedUsage(prompt.Int(), cached.Int(), 0, output.Int())
}

// openAIUsage reads the usage of Chat Completions or Responses, with what LiteLLM passes on of Anthropic's.
func openAIUsage(usage jsonspan.Value, inputKey, outputKey string) model.Usage {
	details := usage.Get(inputKey + "_details")
	read := max(CountOf(details, "cached_tokens"), CountOf(usage, "cache_read_input_tokens"))
	written := max(CountOf(details, "cache_write_tokens"), CountOf(usage, "cache_creation_input_tokens"))
	return ReportedUsage(CountOf(usage, inputKey), read, written, CountOf(usage, outputKey))
}

// RecordOpenAITier notes the tier and the cache's lifetime that OpenAI names beside a response's usage.
func RecordOpenAITier(step *transcript.Step, response jsonspan.Value) {
	if tier := response.Get("service_tier"); tier.IsString() {
		step.Usage.Tier = OpenAITier(tier)
	}
	if response.Get("prompt_cache_options", "ttl").Is("12h") {
		step.Usage.CacheWriteHour = step.Usage.CacheWrite
	}
}

// OpenAITier reads OpenAI's service_tier.
func OpenAITier(name jsonspan.Value) model.Tier {
	switch string(name.Bytes()) {
	case "priority", "fast":
		return model.Fast
	case "ultrafast":
		return model.Ultrafast
	case "flex":
		return model.Discounted
	}
	return model.Standard
}

// LangChainUsage reads usage_metadata, which may give cache writes only by their lifetimes.
func LangChainUsage(metadata jsonspan.Value) model.Usage {
	details := metadata.Get("input_token_details")
	hour := CountOf(details, "ephemeral_1h_input_tokens")
	written := max(CountOf(details, "cache_creation"), CountOf(details, "ephemeral_5m_input_tokens")+hour)
	usage := ReportedUsage(CountOf(metadata, "input_tokens"), CountOf(details, "cache_read"), written, CountOf(metadata, "output_tokens"))
	usage.CacheWriteHour = hour
	return usage
}

// addAnthropicTokens adds the tokens of a response's usage, or of one of its iterations, to sum.
func addAnthropicTokens(sum model.Usage, usage jsonspan.Value) model.Usage {
	lifetimes := usage.Get("cache_creation")
	hour := CountOf(lifetimes, "ephemeral_1h_input_tokens")
	written := CountOf(usage, "cache_creation_input_tokens")
	if written == 0 {
		written = CountOf(lifetimes, "ephemeral_5m_input_tokens") + hour
	}
	sum.Input += CountOf(usage, "input_tokens")
	sum.CacheRead += CountOf(usage, "cache_read_input_tokens")
	sum.CacheWrite += written
	sum.CacheWriteHour += hour
	sum.Output += CountOf(usage, "output_tokens")
	return sum
}

// anthropicService returns usage of no tokens, at the tier and in the region that a response was served.
func anthropicService(usage jsonspan.Value) model.Usage {
	service := model.Usage{USOnly: usage.Get("inference_geo").Is("us")}
	if usage.Get("speed").Is("fast") {
		service.Tier = model.Fast
	} else if usage.Get("service_tier").Is("batch") {
		service.Tier = model.Discounted
	}
	return service
}

// RecordAnthropicUsage notes a response's usage. A stream repeats it, with more output each time.
func RecordAnthropicUsage(step *transcript.Step, usage jsonspan.Value) {
	service := anthropicService(usage)
	next := transcript.Step{Model: step.Model, Usage: addAnthropicTokens(service, usage)}
	addIterations(&next, usage.Get("iterations"), service)
	if !next.Recorded() && len(next.Extra) > 0 { // the response stopped after its compaction
		next.Usage, next.Extra = next.Extra[0].Usage, next.Extra[1:]
	}
	if !next.Recorded() || next.Usage.Output < step.Usage.Output {
		return
	}
	next.Usage.WebSearches = int32(min(CountOf(usage, "server_tool_use", "web_search_requests"), math.MaxInt32))
	step.Model, step.Usage, step.Context, step.Extra = next.Model, next.Usage, next.Context, next.Extra
}

// addIterations reads the calls to a model that one response took. The top level of usage sums those of type
// "message", and other types are billed on top. A fallback is billed in place of the attempts before it.
func addIterations(step *transcript.Step, iterations jsonspan.Value, service model.Usage) {
	fellBack := false
	for iteration := range iterations.Items() {
		kind, name, usage := iteration.Get("type"), iteration.Get("model"), addAnthropicTokens(service, iteration)
		if usage.Prompt()+usage.Output == 0 {
			continue
		}
		if kind.Is("fallback_message") {
			if !fellBack {
				step.Usage, fellBack = service, true
			}
			KeepLatest(&step.Model, name)
		} else if kind.IsString() && !kind.Is("message") {
			if name.IsString() && !name.Is(step.Model) && usage.Tier == model.Fast { // fast mode is the main model's
				usage.Tier = model.Standard
			}
			step.Extra = append(step.Extra, transcript.ExtraCall{Model: name.Str(), Usage: usage})
			continue
		}
		if step.Context = usage.Prompt(); fellBack {
			step.Usage = addAnthropicTokens(step.Usage, iteration)
		}
	}
}

// MarkCopiesUnbilled is for a client's log that records usage. There, a response without any stands for no request if isCopy says so.
func MarkCopiesUnbilled(steps []transcript.Step, isCopy func(*transcript.Step) bool) {
	if !slices.ContainsFunc(steps, func(step transcript.Step) bool { return step.Recorded() }) {
		return
	}
	for i := range steps {
		if step := &steps[i]; !step.Recorded() && isCopy(step) {
			step.Unbilled = true
		}
	}
}

// KeepUsage notes the object that holds a message's usage, or with None the whole session's.
// Outside a client's log winnow leaves its figures alone. Where they would give the wrong size after an edit, it adds a member:
//
//	"winnow":{"version":1,"unlogged":700}
//
// That says that the usage up to here is from before the edit, and how much of a request the file does not hold.
func KeepUsage(b *transcript.Builder, usage jsonspan.Value, message int) {
	if !usage.IsObject() {
		return
	}
	b.UsagePlaces = append(b.UsagePlaces, transcript.UsagePlace{Span: usage.Span(), Message: message})
	if unlogged := usage.Get(editor.UsageNote, "unlogged"); unlogged.Exists() {
		b.EditedAfter, b.KnownOverhead = len(b.Steps), max(0, unlogged.Int())
		if message == transcript.None {
			b.EditedAfter = transcript.AllSteps
		}
	}
}

// KeepMessageUsage is KeepUsage for the open message, whose usage a new session does not hold.
func KeepMessageUsage(b *transcript.Builder, usage jsonspan.Value) {
	KeepUsage(b, usage, len(b.Messages)-1)
	b.DropWhenFresh(usage)
}

// KeepClientUsage is KeepUsage for a client that takes a total within it for the size of its context. An edit corrects that total.
func KeepClientUsage(b *transcript.Builder, usage, total jsonspan.Value) {
	if total.Int()+usage.Get("input").Int() > 0 {
		KeepUsage(b, usage, len(b.Messages)-1)
		b.UsagePlaces[len(b.UsagePlaces)-1].Total = total.Span()
	}
}
