package format

import (
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/transcript"
)

// recordUsage notes a response's usage, in whichever provider's terms it is.
func recordUsage(step *transcript.Step, usage jsonspan.Value) {
	switch {
	case usage.Get("prompt_tokens").Exists():
		step.Usage = inclusiveUsage(usage.Get("prompt_tokens"), usage.Get("prompt_tokens_details", "cached_tokens"), usage.Get("completion_tokens"))
		step.Usage = withCacheWrite(step.Usage, usage.Get("cache_creation_input_tokens")) // as LiteLLM passes it on
	case usage.Get("input_tokens_details").Exists():
		step.Usage = inclusiveUsage(usage.Get("input_tokens"), usage.Get("input_tokens_details", "cached_tokens"), usage.Get("output_tokens"))
	case usage.Get("promptTokenCount").Exists():
		step.Usage = inclusiveUsage(usage.Get("promptTokenCount"), usage.Get("cachedContentTokenCount"), usage.Get("candidatesTokenCount"))
		step.Usage.Output += max(0, usage.Get("thoughtsTokenCount").Int())
	case usage.Get("inputTokens").Exists():
		count := func(key string) int { return max(0, usage.Get(key).Int()) }
		step.Usage = model.Usage{Input: count("inputTokens"), CacheRead: count("cacheReadInputTokens"), CacheWrite: count("cacheWriteInputTokens"), Output: count("outputTokens")}
	default:
		recordAnthropicUsage(step, usage)
	}
}

// inclusiveUsage reads usage whose prompt figure includes the cached part.
func inclusiveUsage(prompt, cached, output jsonspan.Value) model.Usage {
	total := max(0, prompt.Int())
	read := max(0, min(cached.Int(), total))
	return model.Usage{Input: total - read, CacheRead: read, Output: max(0, output.Int())}
}

// withCacheWrite tells apart the uncached input that was written to the cache.
func withCacheWrite(usage model.Usage, written jsonspan.Value) model.Usage {
	usage.CacheWrite = max(0, min(written.Int(), usage.Input))
	usage.Input -= usage.CacheWrite
	return usage
}

func anthropicUsage(usage jsonspan.Value) model.Usage {
	return model.Usage{
		Input:          max(0, usage.Get("input_tokens").Int()),
		CacheRead:      max(0, usage.Get("cache_read_input_tokens").Int()),
		CacheWrite:     max(0, usage.Get("cache_creation_input_tokens").Int()),
		CacheWriteHour: max(0, usage.Get("cache_creation", "ephemeral_1h_input_tokens").Int()),
		Output:         max(0, usage.Get("output_tokens").Int()),
	}
}

// recordAnthropicUsage notes a response's usage. A stream repeats it, with more output each time.
func recordAnthropicUsage(step *transcript.Step, usage jsonspan.Value) {
	recorded := anthropicUsage(usage)
	if recorded.Prompt() == 0 || recorded.Output < step.Usage.Output {
		return
	}
	step.Usage = recorded
	for iteration := range usage.Get("iterations").Items() {
		if iteration.Get("type").Is("message") {
			step.Context = anthropicUsage(iteration).Prompt()
		}
	}
}
