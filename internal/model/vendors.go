package model

import (
	"strings"

	"github.com/winnow/winnow/internal/tokens"
)

// guess is the caveat of a model that is not in the table.
func (m *Model) guess(countedAs string) string {
	if m.Name == "" {
		return "a guess: no model named, counted " + countedAs
	}
	return "a guess: unknown model, counted " + countedAs
}

func (m *Model) describeClaude(id string) {
	v := versionOf(id)
	if v == 0 || !strings.HasPrefix(id, "claude") {
		v = 408
	}
	family := func(name string) bool { return strings.HasPrefix(id, "claude-"+name) }
	m.Tokenizer, m.vision = tokens.ClaudeNew, claudeLargeVision
	like := "claude-opus-4-8"
	if v < 407 {
		m.Tokenizer, m.vision, like = tokens.ClaudeOld, claudeVision, "claude-sonnet-4-6"
	}
	if !m.Known {
		m.Caveat = m.guess("as " + like)
	}
	m.Framing = claudeFraming(v)
	if v >= 500 && family("sonnet") {
		m.Framing.ToolPrompt = 354
	}
	m.KeepsThinking = v >= 406 || v == 405 && family("opus")
	m.BindsThinking = v >= 501 || !m.Known
}

// claudeFraming rests on recorded usage in public logs of Claude 4.5 to Fable 5, and for ToolPrompt on Anthropic's documentation.
func claudeFraming(v version) Framing {
	f := Framing{Message: 3, Reply: 3, ToolPrompt: 286, Call: 23, Parameter: 19, Result: 5, ParallelBase: 6, ParallelEach: 25}
	switch {
	case v >= 500:
	case v >= 408:
		f.ToolPrompt = 290
	case v == 407:
		f.ToolPrompt, f.Call, f.Result, f.ParallelBase = 675, 39, 12, 13
	default:
		// Calls were measured on 4.6 and results back to 4.5; older models take the nearest figure.
		f.ToolPrompt, f.Call, f.Parameter, f.Result, f.ParallelBase, f.ParallelEach = 497, 33, 15, 12, 11, 24
		if v < 406 {
			f.Result, f.ParallelBase = 19, 18
		}
		if v < 405 {
			f.ToolPrompt = 313
		}
	}
	return f
}

// describeOther gives the counter and the chat framing that are nearest to most models. The framing is unverified.
func (m *Model) describeOther() {
	m.Tokenizer, m.Caveat, m.vision = tokens.O200k, "nearest counter: o200k", gpt4Vision
	m.Framing = Framing{Message: 3, Reply: 3, Call: 3}
}

func (m *Model) describeGPT(id string) {
	m.describeOther()
	v := versionOf(id)
	switch {
	case !m.Known:
		m.Caveat = m.guess("with o200k")
	case v > 0 && v <= 400 && !strings.Contains(id, "gpt-4o"): // these use cl100k
	default:
		m.Caveat = ""
	}
	m.KeepsThinking = v >= 506
	for i := 0; i < len(m.prices) && v >= 506; i++ { // the list has no price for the cache that lasts twelve hours
		m.prices[i].CacheWriteHour = 2.5 * m.prices[i].Input
	}
	small := strings.Contains(id, "-mini") || strings.Contains(id, "-nano")
	switch {
	case v == 400 || v > 0 && v < 500 && !small:
	case small || v == 502 || v == 503:
		m.vision = gptPatchVision
	case v >= 504:
		m.vision = gptLargePatchVision
	case v >= 500:
		m.vision = gpt5Vision
	}
}

func (m *Model) describeGemini(id string) {
	m.describeOther()
	m.vision, m.KeepsThinking = gemini3Vision, versionOf(id) >= 305
	if v := versionOf(id); v > 0 && v < 300 {
		m.vision = gemini2Vision
	}
}
