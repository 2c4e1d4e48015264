package format

import (
	"math"
	"slices"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// recordUsage notes a response's usage, in whichever provider's terms it is.
func recordUsage(step *transcript.Step, usage jsonspan.Value) {
	switch {
	case usage.Get("prompt_tokens").Exists():
		step.Usage = openAIUsage(usage, "prompt_tokens", "completion_tokens")
	case usage.Get("input_tokens_details").Exists():
		step.Usage = openAIUsage(usage, "input_tokens", "output_tokens")
	case usage.Get("input_token_details").Exists():
		step.Usage = langChainUsage(usage)
	case usage.Get("promptTokenCount").Exists():
		step.Usage = inclusiveUsage(usage.Get("promptTokenCount"), usage.Get("cachedContentTokenCount"), usage.Get("candidatesTokenCount"))
		step.Usage.Output += countOf(usage, "thoughtsTokenCount")
	case usage.Get("prompt_token_count").Exists(): // as Google's Python SDK spells it
		step.Usage = inclusiveUsage(usage.Get("prompt_token_count"), usage.Get("cached_content_token_count"), usage.Get("candidates_token_count"))
		step.Usage.Output += countOf(usage, "thoughts_token_count")
	case usage.Get("inputTokens").Exists():
		step.Usage = model.Usage{
			Input: countOf(usage, "inputTokens"), Output: countOf(usage, "outputTokens"),
			CacheRead: countOf(usage, "cacheReadInputTokens"), CacheWrite: countOf(usage, "cacheWriteInputTokens"),
		}
	default:
		recordAnthropicUsage(step, usage)
	}
}

// countOf reads a count, which is 0 if it is missing or negative.
func countOf(v jsonspan.Value, keys ...string) int { return max(0, v.Get(keys...).Int()) }

// reportedUsage divides an input figure that should include what was read from the cache and written to it.
// Exporters disagree on that: where those parts exceed the figure, it does not include them.
func reportedUsage(input, read, written, output int) model.Usage {
	usage := model.Usage{Input: max(0, input), CacheRead: max(0, read), CacheWrite: max(0, written), Output: max(0, output)}
	if cached := usage.CacheRead + usage.CacheWrite; cached <= usage.Input {
		usage.Input -= cached
	}
	return usage
}

// inclusiveUsage is reportedUsage for a provider that does not bill cache writes.
func inclusiveUsage(prompt, cached, output jsonspan.Value) model.Usage {
	return reportedUsage(prompt.Int(), cached.Int(), 0, output.Int())
}

// openAIUsage reads the usage of Chat Completions or Responses, with what LiteLLM passes on of Anthropic's.
func openAIUsage(usage jsonspan.Value, inputKey, outputKey string) model.Usage {
	details := usage.Get(inputKey + "_details")
	read := max(countOf(details, "cached_tokens"), countOf(usage, "cache_read_input_tokens"))
	written := max(countOf(details, "cache_write_tokens"), countOf(usage, "cache_creation_input_tokens"))
	return reportedUsage(countOf(usage, inputKey), read, written, countOf(usage, outputKey))
}

// recordOpenAITier notes the tier that OpenAI names beside a response's usage.
func recordOpenAITier(step *transcript.Step, response jsonspan.Value) {
	if tier := response.Get("service_tier"); tier.IsString() {
		step.Usage.Tier = openAITier(tier)
	}
}

func openAITier(name jsonspan.Value) model.Tier {
	switch string(name.Bytes()) {
	case "priority", "fast":
		return model.Fast
	case "flex":
		return model.Discounted
	}
	return model.Standard
}

// langChainUsage reads usage_metadata, which may give cache writes only by their lifetimes.
func langChainUsage(metadata jsonspan.Value) model.Usage {
	details := metadata.Get("input_token_details")
	hour := countOf(details, "ephemeral_1h_input_tokens")
	written := max(countOf(details, "cache_creation"), countOf(details, "ephemeral_5m_input_tokens")+hour)
	usage := reportedUsage(countOf(metadata, "input_tokens"), countOf(details, "cache_read"), written, countOf(metadata, "output_tokens"))
	usage.CacheWriteHour = hour
	return usage
}

// addAnthropicTokens adds the tokens of a response's usage, or of one of its iterations, to sum.
func addAnthropicTokens(sum model.Usage, usage jsonspan.Value) model.Usage {
	lifetimes := usage.Get("cache_creation")
	hour := countOf(lifetimes, "ephemeral_1h_input_tokens")
	written := countOf(usage, "cache_creation_input_tokens")
	if written == 0 {
		written = countOf(lifetimes, "ephemeral_5m_input_tokens") + hour
	}
	sum.Input += countOf(usage, "input_tokens")
	sum.CacheRead += countOf(usage, "cache_read_input_tokens")
	sum.CacheWrite += written
	sum.CacheWriteHour += hour
	sum.Output += countOf(usage, "output_tokens")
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

// recordAnthropicUsage notes a response's usage. A stream repeats it, with more output each time.
func recordAnthropicUsage(step *transcript.Step, usage jsonspan.Value) {
	service := anthropicService(usage)
	next := transcript.Step{Model: step.Model, Usage: addAnthropicTokens(service, usage)}
	addIterations(&next, usage.Get("iterations"), service)
	if !next.Recorded() && len(next.Extra) > 0 { // the response stopped after its compaction
		next.Usage, next.Extra = next.Extra[0].Usage, next.Extra[1:]
	}
	if !next.Recorded() || next.Usage.Output < step.Usage.Output {
		return
	}
	next.Usage.WebSearches = int32(min(countOf(usage, "server_tool_use", "web_search_requests"), math.MaxInt32))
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
			keepLatest(&step.Model, name)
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

// markCopiesUnbilled is for a client's log that records usage. There, a response without any stands for no request if isCopy says so.
func markCopiesUnbilled(steps []transcript.Step, isCopy func(*transcript.Step) bool) {
	if !slices.ContainsFunc(steps, func(step transcript.Step) bool { return step.Recorded() }) {
		return
	}
	for i := range steps {
		if step := &steps[i]; !step.Recorded() && isCopy(step) {
			step.Unbilled = true
		}
	}
}
