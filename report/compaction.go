package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/display"
)

// DescribeCompaction sums up, in one line, what was done to the conversations of one input.
func DescribeCompaction(outcomes []compact.Outcome) string {
	if len(outcomes) == 0 {
		return ""
	}
	var before, after, cut, carried, ledgers, folded int
	counts := map[string]int{}
	for _, o := range outcomes {
		before += o.Before
		after += o.After
		cut += o.ValuesCut
		ledgers += o.Ledgers
		folded += o.StepsFolded
		carried += o.ValuesCarried
		for _, edit := range o.Edits {
			counts[edit.Strategy]++
		}
	}
	first, line := outcomes[0], ""
	if len(outcomes) > 1 {
		line = display.Plural(len(outcomes), "conversation") + ", "
	}
	if len(first.Betas) > 0 {
		return line + fmt.Sprintf("%s tokens (%s), left to the server: send the request with the header anthropic-beta: %s",
			display.Tokens(before), first.CountMethod, strings.Join(first.Betas, ","))
	}
	if len(counts) == 0 {
		reason := "nothing needs to go"
		if first.Shortfall != "" {
			reason = "nothing can go"
		}
		return line + fmt.Sprintf("%s tokens (%s), unchanged: %s", display.Tokens(before), first.CountMethod, cmp.Or(first.Deferred, reason))
	}
	var done []string
	if delete(counts, "ledger"); ledgers > 0 {
		done = append(done, display.Plural(folded, "step")+" folded into "+display.Plural(ledgers, "ledger"))
	}
	line += fmt.Sprintf("%s → %s tokens (%+.0f%%, %s): %s", display.Tokens(before), display.Tokens(after),
		100*float64(after-before)/float64(max(before, 1)), first.CountMethod, strings.Join(append(done, countEdits(counts)...), ", "))
	if counts["window"] > 0 {
		line += fmt.Sprintf("; %s cut off, %d carried as case facts", display.Plural(cut, "exact value"), carried)
	}
	switch {
	case len(outcomes) > 1:
	case first.CacheExpired:
		line += "; the cache has expired, so the edit is free"
	case first.BreakEven > 0:
		line += "; break-even after " + display.Plural(first.BreakEven, "cached request")
	}
	return line
}

func countEdits(counts map[string]int) (parts []string) {
	// What is counted, and what was done to it. An edit that is not here is counted by its own name.
	wording := map[string][2]string{
		"clean":      {"result", " cleaned"},
		"error":      {"retried error"},
		"superseded": {"superseded read"},
		"media":      {"result", " without images or documents"},
		"fields":     {"result", " trimmed to fields"},
		"cap":        {"result", " capped"},
		"thinking":   {"thinking block", " dropped"},
		"input":      {"input", " cleared"},
		"window":     {"block", " outside the window"},
		"summary":    {"block", " summarized"},
		"paste":      {"paste", " digested"},
		"reminder":   {"repeated reminder", " dropped"},
		"facts":      {"prompt", " given case facts"},
	}
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }) {
		parts = append(parts, display.Plural(counts[name], cmp.Or(wording[name][0], name))+wording[name][1])
	}
	return parts
}

// WriteEdits lists the edits of each conversation that has any.
func WriteEdits(w io.Writer, outcomes []compact.Outcome) error {
	for _, o := range outcomes {
		edits := newTable(figure("step"), figure("line"), words("edit"), figure("before"), figure("after"), clipped("tool", clipEnd), clipped("id", clipEnd))
		for _, e := range o.Edits {
			edits.add(strconv.Itoa(e.Step), strconv.Itoa(e.Line), e.Strategy, strconv.Itoa(e.Before), strconv.Itoa(e.After), e.Tool, e.ID)
		}
		if lines := edits.lines(false); len(lines) > 0 {
			if _, err := fmt.Fprintf(w, "%s\n%s\n", safeLine(o.Source), strings.Join(lines, "\n")); err != nil {
				return err
			}
		}
	}
	return nil
}

// outcomeJSON is one conversation of WriteOutcomes.
type outcomeJSON struct {
	Source       string         `json:"source"`
	Changed      bool           `json:"changed"`
	CountMethod  string         `json:"count_method"`
	Before       int            `json:"tokens_before"`
	After        int            `json:"tokens_after"`
	Edits        map[string]int `json:"edits"` // how many blocks, by strategy
	StepsFolded  int            `json:"steps_folded"`
	BreakEven    int            `json:"break_even_requests"`
	CacheExpired bool           `json:"cache_expired"`
	Deferred     string         `json:"deferred,omitempty"`
	Shortfall    string         `json:"shortfall,omitempty"`
	Betas        []string       `json:"betas,omitempty"`
}

// WriteOutcomes writes what was done to each conversation as JSON.
func WriteOutcomes(w io.Writer, outcomes []compact.Outcome) error {
	all := make([]outcomeJSON, len(outcomes))
	for n, o := range outcomes {
		all[n] = outcomeJSON{
			Source: o.Source, Changed: o.Changed, CountMethod: o.CountMethod, Before: o.Before, After: o.After, Edits: map[string]int{},
			StepsFolded: o.StepsFolded, BreakEven: o.BreakEven, CacheExpired: o.CacheExpired, Deferred: o.Deferred, Shortfall: o.Shortfall, Betas: o.Betas,
		}
		for _, edit := range o.Edits {
			all[n].Edits[edit.Strategy]++
		}
	}
	return writeJSON(w, struct {
		Schema      int           `json:"schema"`
		Transcripts []outcomeJSON `json:"transcripts"`
	}{schemaVersion, all})
}
