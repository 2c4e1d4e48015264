package model

import "strings"

// row is one model's window and list prices, as of December 2026.
type row struct {
	id                       string // a canonical name
	window                   int
	input, output, cacheRead float64 // a model without a cache reads at its input price
	writeFactor              float64 // a cache write's price over input's
	minCached                int
	long                     LongContext
}

// table holds list prices and windows, from the vendors' documentation and from
// Pydantic's genai-prices 0.1.13 (MIT). docs/counting.md says which are less sure.
var table = [...]row{
	{"claude-mythos-5-2", 1_000_000, 8, 40, 0.2, 1.25, 512, LongContext{}},
	{"claude-fable-5-2", 1_000_000, 8, 40, 0.2, 1.25, 512, LongContext{}},
	{"claude-fable-5-1", 1_000_000, 10, 50, 0.25, 1.25, 512, LongContext{}},
	{"claude-fable-5", 1_000_000, 10, 50, 1, 1.25, 512, LongContext{}},
	{"claude-opus-5-6", 1_000_000, 4, 20, 0.2, 1.25, 512, LongContext{}},
	{"claude-opus-5-5", 1_000_000, 4, 20, 0.2, 1.25, 512, LongContext{}},
	{"claude-opus-5", 1_000_000, 5, 25, 0.5, 1.25, 512, LongContext{}},
	{"claude-opus-4-8", 1_000_000, 5, 25, 0.5, 1.25, 1024, LongContext{}},
	{"claude-opus-4-7", 1_000_000, 5, 25, 0.5, 1.25, 2048, LongContext{}},
	{"claude-opus-4-6", 1_000_000, 5, 25, 0.5, 1.25, 4096, LongContext{}},
	{"claude-opus-4-5", 200_000, 5, 25, 0.5, 1.25, 4096, LongContext{}},
	{"claude-opus-4-1", 200_000, 15, 75, 1.5, 1.25, 1024, LongContext{}},
	{"claude-opus-4", 200_000, 15, 75, 1.5, 1.25, 1024, LongContext{}},
	{"claude-opus-3", 200_000, 15, 75, 1.5, 1.25, 1024, LongContext{}},
	{"claude-sonnet-5-6", 1_000_000, 2, 10, 0.1, 1.25, 512, LongContext{}},
	{"claude-sonnet-5-5", 1_000_000, 2, 10, 0.1, 1.25, 512, LongContext{}},
	{"claude-sonnet-5", 1_000_000, 2, 10, 0.2, 1.25, 1024, LongContext{}},
	{"claude-sonnet-4-6", 1_000_000, 3, 15, 0.3, 1.25, 1024, LongContext{}},
	{"claude-sonnet-4-5", 200_000, 3, 15, 0.3, 1.25, 1024, LongContext{200_000, 2, 1.5}},
	{"claude-sonnet-4", 200_000, 3, 15, 0.3, 1.25, 1024, LongContext{}},
	{"claude-sonnet-3-7", 200_000, 3, 15, 0.3, 1.25, 1024, LongContext{}},
	{"claude-sonnet-3-5", 200_000, 3, 15, 0.3, 1.25, 1024, LongContext{}},
	{"claude-sonnet-3", 200_000, 3, 15, 0.3, 1.25, 1024, LongContext{}},
	{"claude-haiku-5-5", 1_000_000, 0.1, 0.5, 0.01, 1.25, 512, LongContext{100_000, 5, 5}},
	{"claude-haiku-4-5", 200_000, 1, 5, 0.1, 1.25, 4096, LongContext{}},
	{"claude-haiku-3-5", 200_000, 0.8, 4, 0.08, 1.25, 2048, LongContext{}},
	{"claude-haiku-3", 200_000, 0.25, 1.25, 0.03, 1.2, 2048, LongContext{}},

	{"gpt-6-3-astra", 1_050_000, 8, 40, 0.4, 1.25, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-6-2-astra", 1_050_000, 8, 40, 0.4, 1.25, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-6-2-sol", 1_050_000, 2, 10, 0.1, 1.25, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-6-1-terra", 1_050_000, 1, 5, 0.05, 1.25, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-6-1-sol", 1_050_000, 2, 10, 0.1, 1.25, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-6-astra", 1_050_000, 10, 50, 1, 1.25, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-6-sol", 1_050_000, 2, 10, 0.2, 1.25, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-6-luna", 1_050_000, 0.1, 0.5, 0.01, 1.25, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-5-6-sol", 1_050_000, 4, 20, 0.4, 1.25, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-5-6-terra", 1_050_000, 2, 12, 0.2, 1.25, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-5-6-luna", 1_050_000, 0.2, 1.2, 0.02, 1.25, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-5-5", 1_000_000, 5, 30, 0.5, 1, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-5-5-pro", 1_000_000, 30, 180, 30, 1, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-5-4", 1_050_000, 2.5, 15, 0.25, 1, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-5-4-pro", 1_050_000, 30, 180, 30, 1, 1024, LongContext{272_000, 2, 1.5}},
	{"gpt-5-4-mini", 400_000, 0.75, 4.5, 0.075, 1, 1024, LongContext{}},
	{"gpt-5-4-nano", 400_000, 0.2, 1.25, 0.02, 1, 1024, LongContext{}},
	{"gpt-5-3", 128_000, 1.75, 14, 0.175, 1, 1024, LongContext{}},
	{"gpt-5-3-codex", 400_000, 1.75, 14, 0.175, 1, 1024, LongContext{}},
	{"gpt-5-2", 400_000, 1.75, 14, 0.175, 1, 1024, LongContext{}},
	{"gpt-5-2-pro", 400_000, 21, 168, 21, 1, 1024, LongContext{}},
	{"gpt-5-1", 400_000, 1.25, 10, 0.125, 1, 1024, LongContext{}},
	{"gpt-5-1-codex-mini", 400_000, 0.25, 2, 0.025, 1, 1024, LongContext{}},
	{"gpt-5", 400_000, 1.25, 10, 0.125, 1, 1024, LongContext{}},
	{"gpt-5-pro", 400_000, 15, 120, 15, 1, 1024, LongContext{}},
	{"gpt-5-mini", 400_000, 0.25, 2, 0.025, 1, 1024, LongContext{}},
	{"gpt-5-nano", 400_000, 0.05, 0.4, 0.005, 1, 1024, LongContext{}},
	{"gpt-4-1", 1_000_000, 2, 8, 0.5, 1, 1024, LongContext{}},
	{"gpt-4-1-mini", 1_000_000, 0.4, 1.6, 0.1, 1, 1024, LongContext{}},
	{"gpt-4-1-nano", 1_000_000, 0.1, 0.4, 0.025, 1, 1024, LongContext{}},
	{"gpt-4o", 128_000, 2.5, 10, 1.25, 1, 1024, LongContext{}},
	{"gpt-4o-2024-05-13", 128_000, 5, 15, 5, 1, 1024, LongContext{}},
	{"gpt-4o-mini", 128_000, 0.15, 0.6, 0.075, 1, 1024, LongContext{}},
	{"chatgpt-4o", 128_000, 5, 15, 5, 1, 1024, LongContext{}},
	{"gpt-4-turbo", 128_000, 10, 30, 10, 1, 1024, LongContext{}},
	{"gpt-4-1106", 128_000, 10, 30, 10, 1, 1024, LongContext{}},
	{"gpt-4-0125", 128_000, 10, 30, 10, 1, 1024, LongContext{}},
	{"gpt-4", 8192, 30, 60, 30, 1, 1024, LongContext{}},
	{"gpt-3-5-turbo", 16_385, 0.5, 1.5, 0.5, 1, 1024, LongContext{}},
	{"codex-mini", 200_000, 1.5, 6, 0.375, 1, 1024, LongContext{}},
	{"o4-mini", 200_000, 1.1, 4.4, 0.275, 1, 1024, LongContext{}},
	{"o3", 200_000, 2, 8, 0.5, 1, 1024, LongContext{}},
	{"o3-pro", 200_000, 20, 80, 20, 1, 1024, LongContext{}},
	{"o3-mini", 200_000, 1.1, 4.4, 0.55, 1, 1024, LongContext{}},
	{"o1", 200_000, 15, 60, 7.5, 1, 1024, LongContext{}},
	{"o1-preview", 128_000, 15, 60, 7.5, 1, 1024, LongContext{}},
	{"o1-mini", 128_000, 1.1, 4.4, 0.55, 1, 1024, LongContext{}},

	{"gemini-4-argon", 1_048_576, 4, 20, 0.2, 1, 4096, LongContext{}},
	{"gemini-3-8-flash", 1_000_000, 0.75, 3.75, 0.075, 1, 4096, LongContext{}},
	{"gemini-3-7-flash", 1_000_000, 0.75, 3.75, 0.075, 1, 4096, LongContext{}},
	{"gemini-3-6-flash", 1_000_000, 0.75, 3.75, 0.075, 1, 4096, LongContext{}},
	{"gemini-3-5-flash", 1_000_000, 1.5, 9, 0.15, 1, 4096, LongContext{}},
	{"gemini-3-5-flash-lite", 1_000_000, 0.3, 2.5, 0.03, 1, 4096, LongContext{}},
	{"gemini-3-1-pro", 1_000_000, 2, 12, 0.2, 1, 4096, LongContext{200_000, 2, 1.5}},
	{"gemini-3-1-flash-lite", 1_000_000, 0.25, 1.5, 0.025, 1, 4096, LongContext{}},
	{"gemini-3-pro", 1_000_000, 2, 12, 0.2, 1, 4096, LongContext{200_000, 2, 1.5}},
	{"gemini-3-flash", 1_000_000, 0.5, 3, 0.05, 1, 4096, LongContext{}},
	{"gemini-2-5-pro", 1_000_000, 1.25, 10, 0.125, 1, 4096, LongContext{200_000, 2, 1.5}},
	{"gemini-2-5-flash", 1_048_576, 0.3, 2.5, 0.03, 1, 4096, LongContext{}},
	{"gemini-2-5-flash-lite", 1_000_000, 0.1, 0.4, 0.01, 1, 4096, LongContext{}},
	{"gemini-2-0-flash", 1_000_000, 0.1, 0.4, 0.025, 1, 4096, LongContext{}},
}

// findRow returns the most specific row that a canonical name is a revision of, or nil.
func findRow(id string) *row {
	var best *row
	for i := range table {
		suffix, ok := strings.CutPrefix(id, table[i].id)
		if !ok || suffix != "" && (suffix[0] != '-' || !isRevision(suffix[1:])) {
			continue
		}
		if best == nil || len(table[i].id) > len(best.id) {
			best = &table[i]
		}
	}
	return best
}

func (r *row) price(vendor Vendor) *Price {
	p := Price{Input: r.input, Output: r.output, CacheRead: r.cacheRead, CacheWrite: r.input * r.writeFactor, MinCached: r.minCached, Long: r.long}
	p.CacheWriteHour = p.CacheWrite
	if vendor == Anthropic {
		p.CacheWriteHour = 2 * r.input
	}
	switch r.id {
	case "claude-opus-4-6", "claude-opus-4-7":
		p.FastFactor = 6
	case "gpt-5-5":
		p.FastFactor = 2.5
	}
	return &p
}
