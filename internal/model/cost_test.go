package model

import (
	"math"
	"testing"
	"time"
)

func price(name string) Price { return RelativePrice(Lookup(name, Other, nil)) }

func TestDollars(t *testing.T) {
	opus, gemini := price("claude-opus-4-8"), price("gemini-3.1-pro")
	mixed := Usage{Input: 10_000, CacheRead: 100_000, CacheWrite: 30_000, CacheWriteHour: 10_000, Output: 2000}
	for name, c := range map[string]struct{ got, want float64 }{
		"input":           {InputDollars(opus, mixed), 0.05 + 0.05 + 0.125 + 0.1},
		"uncached":        {UncachedDollars(opus, mixed), 0.7},
		"output":          {OutputDollars(opus, mixed), 0.05},
		"at the limit":    {InputDollars(gemini, Usage{Input: 200_000}), 0.4},
		"over the limit":  {InputDollars(gemini, Usage{Input: 200_000, CacheRead: 100_000}), 0.8 + 0.04},
		"output over it":  {OutputDollars(gemini, Usage{Input: 300_000, Output: 1000}), 0.018},
		"free cache fill": {InputDollars(price("gpt-5.4"), Usage{CacheWrite: 100_000}), 0.25},
	} {
		if math.Abs(c.got-c.want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestCachedUsage(t *testing.T) {
	for _, c := range []struct {
		prompt, reusable int
		want             Usage
	}{
		{1000, 900, Usage{Input: 1000}},
		{5000, 900, Usage{CacheWrite: 5000}},
		{5000, 4000, Usage{CacheRead: 4000, CacheWrite: 1000}},
		{5000, 9000, Usage{CacheRead: 5000}},
	} {
		if got := CachedUsage(price("claude-opus-4-8"), c.prompt, c.reusable); got != c.want {
			t.Errorf("%d with %d reusable: got %+v, want %+v", c.prompt, c.reusable, got, c.want)
		}
	}
}

func TestBreakEven(t *testing.T) {
	for _, c := range []struct {
		model               string
		tail, removed, want int
	}{
		{"claude-opus-4-8", 50_000, 2000, 288},
		{"unpriced", 50_000, 2000, 288},
		{"claude-opus-4-8", 2000, 1000, 23},
		{"claude-opus-5-5", 2000, 1000, 48},
		{"claude-opus-4-8", 0, 1000, 0},
		{"claude-opus-4-8", 2000, 0, never},
	} {
		if got := BreakEven(price(c.model), c.tail, c.removed); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestCacheExpired(t *testing.T) {
	start := time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		model      string
		minutes    time.Duration
		hour, want bool
	}{
		{"claude-opus-5", 5, false, false},
		{"claude-opus-5", 6, false, true},
		{"claude-opus-5", 6, true, false},
		{"claude-opus-5", 61, true, true},
		{"gpt-5.4", 10, false, false},
		{"gpt-5.4", 11, false, true},
		{"o3", 11, false, true},
		{"gpt-5.6-sol", 30, false, false},
		{"gpt-6.1-sol", 31, false, true},
	} {
		if got := Lookup(c.model, Other, nil).CacheExpired(start, start.Add(c.minutes*time.Minute), c.hour); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	if (Model{}).CacheExpired(time.Time{}, start, false) {
		t.Error("a cache last used at an unknown time should be live")
	}
}
