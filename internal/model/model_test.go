package model

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/winnow/winnow/internal/tokens"
)

func TestNamesFindTheirRow(t *testing.T) {
	for name, want := range map[string]string{
		"claude-opus-4-8":            "claude-opus-4-8",
		"Claude Opus 4.8":            "claude-opus-4-8",
		"opus-4-8":                   "claude-opus-4-8",
		"claude-opus-4-6[1m]":        "claude-opus-4-6",
		"claude-opus-4-1-20250805":   "claude-opus-4-1",
		"claude-sonnet-4-20250514":   "claude-sonnet-4",
		"claude-sonnet-4-0":          "claude-sonnet-4",
		"claude-3-5-haiku-latest":    "claude-haiku-3-5",
		"claude-sonnet-4-5@20250929": "claude-sonnet-4-5",

		"us.anthropic.claude-haiku-4-5-20251001-v1:0":                                       "claude-haiku-4-5",
		"arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-opus-4-6-v1": "claude-opus-4-6",
		"publishers/anthropic/models/claude-3-5-sonnet-v2@20241022":                         "claude-sonnet-3-5",
		"openrouter/anthropic/claude-3.7-sonnet:thinking":                                   "claude-sonnet-3-7",

		"openai.gpt-5.5":                      "gpt-5-5",
		"gpt-5.2-codex":                       "gpt-5-2",
		"gpt-5.4-mini":                        "gpt-5-4-mini",
		"gpt-5-2025-08-07":                    "gpt-5",
		"azure/gpt-4o-2024-08-06":             "gpt-4o",
		"gpt-4o-2024-05-13":                   "gpt-4o-2024-05-13",
		"gpt-4-0613":                          "gpt-4",
		"o3-mini-high":                        "o3-mini",
		"google/gemini-3-pro-preview":         "gemini-3-pro",
		"models/gemini-2.5-pro-preview-05-06": "gemini-2-5-pro",
		"moonshot/kimi-k2.5":                  "kimi-k2-5",
		"litellm_proxy/deepseek-chat":         "deepseek-chat",
		"groq/openai/gpt-oss-120b":            "groq/gpt-oss-120b",
		"router":                              "",
		"ollama/gpt-oss-120b":                 "",
		"gemini-2.0-flash-001":                "gemini-2-0-flash",
	} {
		if got, _ := findListing(name); got.name != want {
			t.Errorf("%s: got %q, want %s", name, got.name, want)
		}
	}
}

func TestEveryRowIsReachable(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(table), "\n")[2:]
	for _, line := range lines {
		name, _, _ := strings.Cut(line, ",")
		got, _ := findListing(name)
		if got.name != name || len(got.prices) == 0 || got.prices[0].when != "" {
			t.Errorf("%s is found as %+v", name, got)
		}
	}
	if len(lines) < 1000 || !slices.Equal(slices.Collect(linesWithPrefix("a,1\nb,1\nb,2\nbb,3\n", "b,")), []string{"b,1\n", "b,2\n"}) {
		t.Errorf("the table has %d lines, or its search is wrong", len(lines))
	}
}

func TestARequestHasThePriceOfItsTime(t *testing.T) {
	for _, c := range []struct {
		model, time string
		usage       Usage
		want        float64
	}{
		{"claude-opus-4-6", "2026-03-12 23:59:59", Usage{Input: million}, 10},
		{"claude-opus-4-6", "2026-03-13 00:00:00", Usage{Input: million}, 5},
		{"gemini-3.8-flash", "2026-12-31 23:59:59", Usage{Input: million}, 0.75},
		{"gemini-3.8-flash", "2027-01-01 00:00:00", Usage{Input: million}, 1.5},
		{"deepseek-chat", "2026-06-01 16:29:00", Usage{Input: million}, 0.27},
		{"deepseek-chat", "2026-06-01 16:30:00", Usage{Input: million}, 0.135},
		{"gpt-6.2-astra", "2027-02-28 12:00:00", Usage{Input: 125_000, Tier: Ultrafast}, 3},
		{"gpt-6.2-astra", "2027-03-01 12:00:00", Usage{Input: 125_000, Tier: Ultrafast}, 6},
		{"gpt-4o", "2026-12-01 12:00:00", Usage{Input: million, Tier: Fast}, 4.25},
		{"gpt-5.6", "2026-12-01 12:00:00", Usage{CacheWrite: 100_000, CacheWriteHour: 100_000}, 1},
	} {
		at, _ := time.Parse(time.DateTime, c.time)
		if got := InputDollars(Lookup(c.model, Other, nil).PriceAt(at), c.usage); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func BenchmarkLookup(b *testing.B) {
	for b.Loop() {
		Lookup("us.anthropic.claude-sonnet-4-5-20250929-v1:0", Other, nil)
	}
}

func TestUnknownModelsHaveACaveatAndNoPrice(t *testing.T) {
	for name, want := range map[string]tokens.Tokenizer{
		"": tokens.ClaudeNew, "<synthetic>": tokens.ClaudeNew, "claude-test-model": tokens.ClaudeNew, "sonnet": tokens.ClaudeNew,
		"claude-opus-4-9": tokens.ClaudeNew, "claude-opus-4-10": tokens.ClaudeNew, "claude-opus-4-6-turbo": tokens.ClaudeOld,
		"gpt-5.10": tokens.O200k, "gpt-5-turbo": tokens.O200k, "gemini-9-pro": tokens.O200k,
		"xai/grok-99": tokens.O200k, "litellm_proxy/deepseek-v99": tokens.O200k,
	} {
		if m := Lookup(name, Anthropic, nil); m.Known || m.Priced() || m.Window != 0 || m.Caveat == "" || m.Tokenizer != want {
			t.Errorf("%q: %+v", name, m)
		}
	}
	if m := Lookup("house-model", OpenAI, nil); m.Tokenizer != tokens.O200k || !strings.Contains(m.Caveat, "guess") {
		t.Errorf("the fallback vendor was not used: %+v", m)
	}
}

func TestOnlyAModelsOwnTokenizerHasNoCaveat(t *testing.T) {
	for name, own := range map[string]bool{"claude-opus-4-8": true, "gpt-4o": true, "gpt-4.1": true, "o3": true, "gpt-4-turbo": false, "gemini-2.5-pro": false} {
		if m := Lookup(name, Other, nil); (m.Caveat == "") != own {
			t.Errorf("%s: caveat %q", name, m.Caveat)
		}
	}
}

func TestClaudeGenerations(t *testing.T) {
	type rules struct {
		tokenizer          tokens.Tokenizer
		keeps, binds       bool
		result, toolPrompt int
	}
	for name, want := range map[string]rules{
		"claude-sonnet-4":   {tokens.ClaudeOld, false, false, 19, 313},
		"claude-haiku-4-5":  {tokens.ClaudeOld, false, false, 19, 497},
		"claude-opus-4-5":   {tokens.ClaudeOld, true, false, 19, 497},
		"claude-sonnet-4-6": {tokens.ClaudeOld, true, false, 12, 497},
		"claude-opus-4-7":   {tokens.ClaudeNew, true, false, 12, 675},
		"claude-opus-4-8":   {tokens.ClaudeNew, true, false, 5, 290},
		"claude-sonnet-5":   {tokens.ClaudeNew, true, false, 5, 354},
		"claude-fable-5":    {tokens.ClaudeNew, true, false, 5, 286},
		"claude-fable-5-1":  {tokens.ClaudeNew, true, true, 5, 286},
		"claude-mythos-5-2": {tokens.ClaudeNew, true, true, 5, 286},
		"claude-haiku-5-5":  {tokens.ClaudeNew, true, true, 5, 286},
	} {
		m := Lookup(name, Other, nil)
		if got := (rules{m.Tokenizer, m.KeepsThinking, m.BindsThinking, m.Framing.Result, m.Framing.ToolPrompt}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestMillionSuffixWidensTheWindow(t *testing.T) {
	if plain, wide := Lookup("claude-sonnet-4-5", Other, nil), Lookup("claude-sonnet-4-5[1m]", Other, nil); plain.Window != 200_000 || wide.Window != 1_000_000 {
		t.Errorf("windows %d and %d", plain.Window, wide.Window)
	}
}

func TestOverrides(t *testing.T) {
	overrides := []Override{
		{Name: "claude-opus-4-5", Input: 10},
		{Name: "claude-*", Input: 1, Window: 50_000},
		{Name: "house/*", Input: 2, Output: 8},
		{Name: "local", Window: 8192},
	}
	opus := Lookup("us.anthropic.claude-opus-4-5-20251101-v1:0", Other, overrides)
	want := Price{Input: 10, Output: 25, CacheRead: 1, CacheWrite: 12.5, CacheWriteHour: 20, MinCached: 4096}
	if RelativePrice(opus) != want || opus.Window != 50_000 {
		t.Errorf("an exact name should win over a glob, and cache prices keep their ratio: %+v, window %d", RelativePrice(opus), opus.Window)
	}
	house := Lookup("house/big/v2", Other, overrides)
	if want := (Price{Input: 2, Output: 8, CacheRead: 2, CacheWrite: 2, CacheWriteHour: 2}); !house.Known || RelativePrice(house) != want {
		t.Errorf("a new model: %+v", house)
	}
	if local := Lookup("local", Other, overrides); local.Priced() || local.Window != 8192 {
		t.Errorf("a window alone should give no price: %+v", local)
	}
}

func TestMediaTokens(t *testing.T) {
	image := func(width, height int) Media { return Media{Width: width, Height: height} }
	for _, c := range []struct {
		model string
		info  Media
		want  int
	}{
		{"claude-sonnet-4-6", image(200, 200), 8 * 8},
		{"claude-sonnet-4-6", image(1080, 1920), 52 * 30},
		{"claude-sonnet-4-6", image(8000, 10), 56},
		{"claude-opus-4-8", image(1920, 1080), 69 * 39},
		{"claude-opus-4-8", image(3840, 2160), 92 * 52},
		{"claude-opus-4-8", image(1<<31-1, 1<<31-1), 69 * 69},
		{"claude-opus-4-8", Media{}, 37 * 37},
		{"gpt-4o", image(2048, 4096), 85 + 170*6},
		{"gpt-5", image(1024, 1024), 70 + 140*4},
		{"gpt-5-mini", image(1024, 1024), 32 * 32},
		{"gpt-5.2", image(2000, 2000), 39 * 39},
		{"gpt-5.5", image(2000, 2000), 50 * 50},
		{"gemini-2.5-pro", image(2000, 2000), 256},
		{"gemini-3-pro", image(20, 20), 1120},
		{"gemini-3-pro", Media{Document: true, Pages: 3}, 3 * 560},
		{"claude-opus-4-8", Media{Document: true, Bytes: 120_000}, 3 * 2250},
	} {
		if got := Lookup(c.model, Other, nil).MediaTokens(c.info); got != c.want {
			t.Errorf("%s, %+v: got %d, want %d", c.model, c.info, got, c.want)
		}
	}
}
