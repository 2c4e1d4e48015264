// Package model says what a model's name implies: its tokenizer, framing, window and prices.
package model

import (
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/tokens"
)

// Vendor is a model's maker.
type Vendor uint8

// The vendors whose counting rules differ.
const (
	Anthropic Vendor = iota
	OpenAI
	Google
	Other
)

// Model is what is known of a model.
type Model struct {
	Name      string // as given; "" if none
	ID        string // the price table's spelling of it; "" if it is not there
	Vendor    Vendor
	Known     bool // in the table or the overrides
	Tokenizer tokens.Tokenizer
	// Caveat is "" when Tokenizer is the model's own, and otherwise a phrase to show beside its counts.
	Caveat        string
	Framing       Framing
	KeepsThinking bool // earlier turns' thinking counts as input
	BindsThinking bool // an edit invalidates all later thinking; assumed of an unknown Claude model
	Window        int  // 0 if unknown
	WindowStated  bool // the user or the log gave Window, and not the table

	prices []datedPrice // nil if unknown
	vision vision
}

// Priced reports whether the model's price is known.
func (m Model) Priced() bool { return m.prices != nil }

// PriceAt is the price of a request made at a time, or for the zero time at noon today in UTC.
// Where no price is known it is the usual ratios to an input price of 1, which are for shares and not for dollars.
func (m Model) PriceAt(at time.Time) Price {
	if !m.Priced() {
		return usualRatios
	}
	if at.IsZero() {
		at = time.Now().Truncate(24 * time.Hour).Add(12 * time.Hour)
	}
	for _, p := range slices.Backward(m.prices[1:]) {
		if p.appliesAt(at) {
			return p.Price
		}
	}
	return m.prices[0].Price
}

// UseLoggedWindow prefers the window that a log records for the model called name to the table's, since a
// client may allow less than the model does. The user's override stands, and so does another model's known window.
func (m *Model) UseLoggedWindow(tokens int, name string) {
	sameModel := name == "" || canonical(name) == canonical(m.Name)
	if tokens > 0 && !m.WindowStated && (sameModel || m.Window == 0) {
		m.Window, m.WindowStated = tokens, true
	}
}

// Framing is the tokens that a request holds beyond its text.
type Framing struct {
	Message, Reply  int // each message; the opening of the reply, once a request
	ToolPrompt      int // once a request, if it defines tools
	Call, Parameter int // each tool call; each of its parameters
	Result          int // a result that is alone in its message
	// n results in one message cost ParallelBase + n×ParallelEach.
	ParallelBase, ParallelEach int
}

// Price is in US dollars a million tokens.
type Price struct {
	Input, Output, CacheRead, CacheWrite, CacheWriteHour float64

	MinCached int // the shortest prompt that is cached
	Long      LongContext
	// These are what the Fast and Ultrafast tiers multiply prices by. Zero is the usual factor.
	FastFactor, UltrafastFactor float64
}

// LongContext is a surcharge on the whole of a request whose prompt is more than Above tokens.
// The zero value is none.
type LongContext struct {
	Above         int
	Input, Output float64 // factors; Input applies to cache reads and writes too
}

// Lookup describes the model called name. The fallback is the vendor to assume where the name implies none.
func Lookup(name string, fallback Vendor, overrides []Override) Model {
	id := canonical(name)
	vendor, named := vendorOf(id)
	if !named {
		vendor = fallback
	}
	m := Model{Name: name, Vendor: vendor}
	listed, known := findListing(name)
	m.ID, m.Known, m.Window, m.prices = listed.name, known, listed.window, listed.prices
	if strings.Contains(strings.ToLower(name), "[1m]") {
		m.Window = max(m.Window, 1_000_000)
	}
	switch vendor {
	case Anthropic:
		m.describeClaude(id)
	case OpenAI:
		m.describeGPT(id)
	case Google:
		m.describeGemini(id)
	default:
		m.describeOther()
	}
	m.override(id, overrides)
	return m
}
