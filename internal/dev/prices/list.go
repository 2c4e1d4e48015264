package main

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/model"
)

// priceList is what winnow needs of genai-prices.
type priceList struct {
	Version   string
	Providers []provider
}

type provider struct {
	ID     string
	Models []listedModel
}

type listedModel struct {
	ID       string
	Match    match
	Window   float64 `json:"context_window"`
	Prices   conditionalPrices
	Variants []conditionalPrice `json:"price_variants"`
}

type match struct {
	Equals     string
	StartsWith string `json:"starts_with"`
	Or         []match
}

type conditionalPrice struct {
	Constraint struct {
		Day   string `json:"start_date"`
		From  string `json:"start_time"`
		Until string `json:"end_time"`
	}
	When   map[string]string // of a variant
	Prices map[string]price
}

// conditionalPrices is listed as one set of prices where there are no conditions.
type conditionalPrices []conditionalPrice

func (c *conditionalPrices) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = []byte(`[{"prices":` + string(data) + `}]`)
	}
	return json.Unmarshal(data, (*[]conditionalPrice)(c))
}

// price is listed as a number where it has no tiers.
type price struct {
	Base  float64
	Tiers []struct{ Start, Price float64 }
}

func (p *price) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, &p.Base)
	}
	type plain price
	return json.Unmarshal(data, (*plain)(p))
}

// makers are the providers of their own models. A name that no maker lists has
// the price at the router that lists most, or else at the first other host that has it.
var makers = []string{"anthropic", "openai", "google", "deepseek", "x-ai", "moonshotai", "mistral", "zai", "zhipuai", "minimax", "cohere", "meta", "perplexity"}

const router = "openrouter"

func tableOf(providers []provider) table {
	rank := func(p provider) int {
		if i := slices.Index(append(makers, router), p.ID); i >= 0 {
			return i
		}
		return len(makers) + 1
	}
	slices.SortStableFunc(providers, func(a, b provider) int { return rank(a) - rank(b) })
	t := table{}
	for _, p := range providers {
		host := model.HostName(p.ID)
		if slices.Contains(makers, p.ID) {
			host = ""
		}
		for _, m := range p.Models {
			for _, name := range append(m.Match.names(), m.ID) {
				t.add(host, name, m)
			}
		}
		for _, m := range p.Models {
			if name, isPreview := strings.CutSuffix(m.ID, "-preview"); isPreview && host == "" { // clients leave the word out
				t.add(host, name, m)
			}
		}
	}
	return t
}

// add lists a model under a name that is still free. Host is "" for the model's maker.
func (t table) add(host, name string, m listedModel) {
	id, rows := canonical(name), m.rows()
	if id == "" || rows == nil || strings.Contains(name, "ft:") { // a fine-tune's canonical name is its base model's
		return
	}
	if host != "" {
		usual, window := t[id], ""
		if usual == nil {
			usual = t.nextAfter(id)
		}
		// Hosts sell the three large vendors' closed models at about the list price, and say less about them.
		if usual != nil && model.Lookup(id, model.Other, nil).Vendor != model.Other && !strings.Contains(id, "-oss-") {
			return
		}
		if usual != nil {
			window = usual[0][windowColumn]
		}
		for i := range rows { // hosts' own windows differ with the plan
			rows[i][windowColumn] = window
		}
		if usual != nil || !strings.Contains(id, "-") { // a bare word, such as "router", could be anyone's model
			id = host + "/" + id
		}
	}
	if t[id] == nil {
		t[id] = rows
	}
}

func canonical(name string) string {
	for id := range model.Spellings(name) {
		return id
	}
	return ""
}

func (m match) names() []string {
	names := []string{cmp.Or(m.Equals, m.StartsWith)}
	for _, other := range m.Or {
		names = append(names, other.names()...)
	}
	return names
}

// rows is nil for a model that is not paid for by the token.
func (m listedModel) rows() (rows []row) {
	fast := 0.0
	for _, v := range m.Variants {
		if v.When["service_tier"] == "priority" {
			fast = v.Prices["input_mtok"].Base / m.Prices[len(m.Prices)-1].Prices["input_mtok"].Base
		}
	}
	for _, c := range m.Prices {
		input, output := c.Prices["input_mtok"], c.Prices["output_mtok"]
		if output.Base == 0 && len(c.Prices) > 0 { // with no prices at all it is free
			return nil
		}
		when := c.Constraint.Day
		if c.Constraint.From != "" {
			when = c.Constraint.From[:len("15:04")] + "-" + c.Constraint.Until[:len("15:04")]
		}
		read, write := cmp.Or(c.Prices["cache_read_mtok"].Base, input.Base), cmp.Or(c.Prices["cache_write_mtok"].Base, input.Base)
		var above, longInput, longOutput float64
		if len(input.Tiers) > 0 {
			above, longInput, longOutput = input.Tiers[0].Start, input.Tiers[0].Price/input.Base, 1
		}
		if len(output.Tiers) > 0 {
			longOutput = output.Tiers[0].Price / output.Base
		}
		rows = append(rows, row{
			when, number(input.Base), number(output.Base), number(read), number(write), number(cmp.Or(c.Prices["cache_write_1h_mtok"].Base, write)),
			number(above), number(longInput), number(longOutput), number(fast), "", "", number(m.Window),
		})
	}
	return rows
}

// number writes a cell, which is empty for 0, without the noise of a division.
func number(n float64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatFloat(n, 'g', 10, 64)
}
