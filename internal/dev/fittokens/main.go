// Fit writes the weights of the estimators of Claude's tokenizers, and prints their errors on
// texts that they were not fitted on. From the root of the repository:
//
//	go run ./internal/dev/fittokens FOLDER
//
// FOLDER holds *.jsonl.gz files of {"text", "old", "new"}: a text, and its tokens by each tokenizer without framing.
// Sort the rows by source, so that like texts are held out together. Fit again after any change to the cells in
// internal/tokens/estimate, and raise the version in the weights' header.
//
// The fit is ridge regression. Similar weights share a part, and o200k's vocabulary says which words
// and characters are common, so that text unlike any row still gets a fair count.
//
// The weights in the repository rest on
// counts published with, or computed by, Sander Land's ctok (MIT); docs/counting.md has the details.
package main

import (
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/tokens/estimate"
)

const dataSuffix = ".jsonl.gz"

// dataset is the samples of one file.
type dataset struct {
	name    string
	samples []sample
}

// tokenizer picks one of a sample's counts.
type tokenizer struct {
	name  string
	count func(sample) int
}

func main() {
	out := flag.String("out", "internal/tokens", "the `folder` to write the weights to")
	folds := flag.Int("folds", 5, "hold out each of this many parts in turn to measure errors; 0 only writes the weights")
	flag.Parse()
	if flag.NArg() != 1 || *folds < 0 || *folds == 1 {
		fmt.Fprintln(os.Stderr, "usage: fit [-out FOLDER] [-folds 0|2|3|…] DATA-FOLDER")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *out, *folds, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func run(data, out string, folds int, report io.Writer) error {
	paths, _ := filepath.Glob(filepath.Join(data, "*"+dataSuffix))
	if len(paths) == 0 {
		return fmt.Errorf("%s has no *%s files", data, dataSuffix)
	}
	p := newPrior()
	var sets []dataset
	var all []sample
	for _, path := range paths {
		samples, err := readSamples(path, p)
		if err != nil {
			return err
		}
		sets = append(sets, dataset{strings.TrimSuffix(filepath.Base(path), dataSuffix), samples})
		all = append(all, samples...)
	}
	for _, t := range []tokenizer{
		{"claude-new", func(s sample) int { return s.New }},
		{"claude-old", func(s sample) int { return s.Old }},
	} {
		if err := os.WriteFile(filepath.Join(out, t.name+".weights"), fit(p, t, all), 0o644); err != nil {
			return err
		}
		if err := validate(p, t, sets, folds, report); err != nil {
			return err
		}
	}
	return nil
}

// fit returns a weights file.
func fit(p *prior, t tokenizer, samples []sample) []byte {
	equations := make([]equation, len(samples))
	for i, s := range samples {
		// Words err independently, and a whole text errs by its topic or language.
		const wordVariance, textError = 0.2, 0.02
		tokens := float64(t.count(s))
		equations[i] = equation{s.terms, tokens - s.guess, math.Hypot(math.Sqrt(wordVariance*tokens), textError*tokens)}
	}
	return estimate.Encode(p.weights(solve(equations, p.spread)))
}

// validate counts every sample with weights fitted without it. A fold is a stretch of each
// file, so rows that are sorted by language or source are held out with their like.
func validate(p *prior, t tokenizer, sets []dataset, folds int, report io.Writer) error {
	type band struct {
		set  string
		size int
	}
	// Sizes are in the old tokenizer's tokens, so that both are measured on the same rows.
	sizes := []int{300, 50, 0}
	misses := map[band][]float64{}
	for fold := range folds {
		var kept []sample
		var held []dataset
		for _, set := range sets {
			from, to := len(set.samples)*fold/folds, len(set.samples)*(fold+1)/folds
			kept = slices.Concat(kept, set.samples[:from], set.samples[to:])
			held = append(held, dataset{set.name, set.samples[from:to]})
		}
		m, err := estimate.Decode(fit(p, t, kept))
		if err != nil {
			return err
		}
		for _, set := range held {
			for _, s := range set.samples {
				b := band{set.name, sizes[slices.IndexFunc(sizes, func(size int) bool { return s.Old >= size })]}
				misses[b] = append(misses[b], 100*math.Abs(float64(m.Count(s.Text))/float64(t.count(s))-1))
			}
		}
	}
	for _, size := range sizes {
		for _, set := range sets {
			if e := slices.Sorted(slices.Values(misses[band{set.name, size}])); len(e) > 0 {
				fmt.Fprintf(report, "%s  %-14s %4d texts from %3d tokens  median %4.1f%%  p90 %4.1f%%\n", t.name, set.name, len(e), size, e[len(e)/2], e[len(e)*9/10])
			}
		}
	}
	return nil
}
