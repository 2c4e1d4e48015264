package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/winnow/winnow/internal/tokens/estimate"
)

// sample is a text with its tokens by each tokenizer.
type sample struct {
	Text     string
	Old, New int

	guess float64 // its tokens by the prior alone
	terms []entry // how often it has each unknown
}

// readSamples reads gzipped JSON lines.
func readSamples(path string, p *prior) ([]sample, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var samples []sample
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var s sample
		if err := decoder.Decode(&s); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(samples)+1, err)
		}
		if s.Text == "" || s.Old <= 0 || s.New <= 0 {
			return nil, fmt.Errorf(`%s:%d: a row needs a "text" and its counts, "old" and "new"`, path, len(samples)+1)
		}
		s.describe(p)
		samples = append(samples, s)
	}
	return samples, nil
}

func (s *sample) describe(p *prior) {
	cells := map[int]float32{}
	for cell := range estimate.Cells(s.Text) {
		s.guess += p.guess[cell]
		cells[cell]++
	}
	unknowns := map[int32]float32{}
	for cell, n := range cells {
		for _, u := range p.unknowns[cell] {
			unknowns[u] += n
		}
	}
	for _, u := range slices.Sorted(maps.Keys(unknowns)) {
		s.terms = append(s.terms, entry{u, unknowns[u]})
	}
}
