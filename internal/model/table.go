package model

import (
	_ "embed"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"
)

// table holds list prices and windows. The command internal/dev/prices writes it, and explains its columns.
// Its lines are sorted, so a look-up parses only those of one model.
//
//go:embed prices.csv
var table string

// listing is what the table has on one model.
type listing struct {
	name   string
	window int
	prices []datedPrice
}

// datedPrice is a price and when it applies. Of a model's prices, the last that applies holds.
type datedPrice struct {
	// when is "" for always, the first day (2026-03-13), or hours of every day (00:30-16:30), in UTC.
	when string
	Price
}

func (p *datedPrice) appliesAt(at time.Time) bool {
	if !strings.Contains(p.when, ":") {
		return at.UTC().Format(time.DateOnly) >= p.when
	}
	from, until, _ := strings.Cut(p.when, "-")
	clock := at.UTC().Format("15:04")
	if until < from { // they span midnight
		return clock >= from || clock < until
	}
	return clock >= from && clock < until
}

// findListing returns the most specific listing for a model: at a host that its name is routed through, or else at its maker.
func findListing(name string) (listing, bool) {
	route := strings.ToLower(name[:strings.LastIndexByte(name, '/')+1])
	ownMachine := []string{"ollama", "ollama_chat", "lmstudio", "lm_studio", "llamacpp", "vllm", "hosted_vllm"}
	if host, _, _ := strings.Cut(route, "/"); slices.Contains(ownMachine, host) {
		return listing{}, false
	}
	for id := range Spellings(name) {
		for host := range strings.SplitSeq(route, "/") { // the last is empty
			key := id
			if host != "" {
				key = HostName(host) + "/" + id
			}
			if found := readListing(key); found.prices != nil {
				return found, true
			}
		}
	}
	return listing{}, false
}

func readListing(name string) listing {
	found := listing{name: name}
	for line := range linesWithPrefix(table, name+",") {
		cells := strings.Split(strings.TrimSpace(line), ",")
		number := func(column int) float64 {
			n, _ := strconv.ParseFloat(cells[column], 64) // an empty cell is 0
			return n
		}
		found.window = int(number(13))
		found.prices = append(found.prices, datedPrice{cells[1], Price{
			Input: number(2), Output: number(3), CacheRead: number(4), CacheWrite: number(5), CacheWriteHour: number(6),
			Long:       LongContext{Above: int(number(7)), Input: number(8), Output: number(9)},
			FastFactor: number(10), UltrafastFactor: number(11), MinCached: int(number(12)),
		}})
	}
	return found
}

// linesWithPrefix finds lines in a sorted text by binary search.
func linesWithPrefix(sorted, prefix string) iter.Seq[string] {
	start := sort.Search(len(sorted), func(i int) bool { return sorted[strings.LastIndexByte(sorted[:i], '\n')+1:] >= prefix })
	return func(yield func(string) bool) {
		for line := range strings.Lines(sorted[start:]) {
			if !strings.HasPrefix(line, prefix) || !yield(line) {
				return
			}
		}
	}
}
