package model

import (
	"cmp"
	"math"
	"time"
)

// Usage is the tokens of one request, by how they are billed.
// Price each request alone: a long-context surcharge depends on the size of its prompt.
type Usage struct {
	Input          int // the uncached part only
	CacheRead      int
	CacheWrite     int
	CacheWriteHour int // the part of CacheWrite that is kept longer: an hour at Anthropic, twelve at OpenAI
	Output         int

	WebSearches int32 // that the provider ran
	Tier        Tier
	USOnly      bool // the request asked for inference in the United States only
}

// Tier is the class of service that a request was billed at.
type Tier uint8

// The tiers.
const (
	Standard   Tier = iota
	Fast            // Anthropic's fast mode and OpenAI's priority processing
	Ultrafast       // OpenAI's tier of that name
	Discounted      // batches, and OpenAI's flex processing
)

const (
	usualFastFactor      = 2
	usualUltrafastFactor = 6
	discountFactor       = 0.5
	usOnlyFactor         = 1.1
	webSearchDollars     = 0.01
)

// Prompt is the size of the request's input.
func (u Usage) Prompt() int { return u.Input + u.CacheRead + u.CacheWrite }

const million = 1e6

// InputDollars is what the request's input costs.
func InputDollars(p Price, u Usage) float64 {
	hour := min(u.CacheWriteHour, u.CacheWrite)
	sum := float64(u.Input)*p.Input + float64(u.CacheRead)*p.CacheRead +
		float64(u.CacheWrite-hour)*p.CacheWrite + float64(hour)*p.CacheWriteHour
	return sum * surcharge(p, u).Input * serviceFactor(p, u) / million
}

// UncachedDollars is what the request's input would cost without a cache.
func UncachedDollars(p Price, u Usage) float64 {
	return InputDollars(p, Usage{Input: u.Prompt(), Tier: u.Tier, USOnly: u.USOnly})
}

// OutputDollars is what the request's reply costs.
func OutputDollars(p Price, u Usage) float64 {
	return float64(u.Output) * p.Output * surcharge(p, u).Output * serviceFactor(p, u) / million
}

// SearchDollars is what the request's web searches cost, beside the tokens of their results.
func SearchDollars(u Usage) float64 { return float64(u.WebSearches) * webSearchDollars }

// serviceFactor is what the request's tier and region multiply every token's price by.
func serviceFactor(p Price, u Usage) float64 {
	factor := 1.0
	switch u.Tier {
	case Fast:
		factor = cmp.Or(p.FastFactor, usualFastFactor)
	case Ultrafast:
		factor = cmp.Or(p.UltrafastFactor, usualUltrafastFactor)
	case Discounted:
		factor = discountFactor
	}
	if u.USOnly {
		factor *= usOnlyFactor
	}
	return factor
}

func surcharge(p Price, u Usage) LongContext {
	if p.Long.Above > 0 && u.Prompt() > p.Long.Above {
		return p.Long
	}
	return LongContext{Input: 1, Output: 1}
}

// CachedUsage is how a request of prompt tokens is billed under ideal caching:
// its first reusable tokens are read from the cache, and the rest are written to it.
func CachedUsage(p Price, prompt, reusable int) Usage {
	if prompt < p.MinCached {
		return Usage{Input: prompt}
	}
	if reusable < p.MinCached {
		reusable = 0
	}
	reusable = min(reusable, prompt)
	return Usage{CacheRead: reusable, CacheWrite: prompt - reusable}
}

var usualRatios = Price{Input: 1, CacheRead: 0.1, CacheWrite: 1.25, CacheWriteHour: 2}

// RelativePrice is the model's price today or, where it is free or unknown, the usual ratios.
// It is for break-evens, not for dollars.
func RelativePrice(m Model) Price {
	if p := m.PriceAt(time.Time{}); p.Input > 0 {
		return p
	}
	return usualRatios
}

// never is the break-even of an edit that saves nothing.
const never = math.MaxInt32

// BreakEven is the number of requests after which an edit has paid back. The edit removes
// tokens that every request would read, but has the tail after it written to the cache again.
func BreakEven(p Price, tail, removed int) int {
	saving := p.CacheRead * float64(removed)
	if saving <= 0 {
		return never
	}
	const roundoff = 1e-9 // keeps a whole number from rounding up to the next
	requests := math.Ceil((p.CacheWrite-p.CacheRead)*float64(tail)/saving - roundoff)
	return int(min(max(requests, 0), never))
}

// cacheLifetime is how long the model's provider keeps a prompt cached after its last use.
// Hour says that the request paid for the longer cache.
func (m Model) cacheLifetime(hour bool) time.Duration {
	switch {
	case hour && m.Vendor == OpenAI:
		return 12 * time.Hour
	case hour:
		return time.Hour
	case m.Vendor != OpenAI:
		return 5 * time.Minute
	}
	if v := versionOf(canonical(m.Name)); v >= 506 || v == 0 && !m.Known { // a name without a version is taken for a current model
		return 30 * time.Minute
	}
	return 10 * time.Minute
}

// CacheExpired reports whether a cache last used at last has outlived cacheLifetime by now.
// Where a time is unknown the cache is taken to be live.
func (m Model) CacheExpired(last, now time.Time, hour bool) bool {
	return !last.IsZero() && !now.IsZero() && now.Sub(last) > m.cacheLifetime(hour)
}
