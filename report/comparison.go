package report

import (
	"fmt"
	"io"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/compact"
	"github.com/winnow/winnow/internal/display"
)

const replayCaveat = "A replay assumes that the agent would have acted the same, and that the prompt cache works as documented."

// ComparisonOptions say how to render comparisons. The zero value is a plain table.
type ComparisonOptions struct {
	Format string // one of ComparisonFormats
	Color  bool
}

// ComparisonFormats names the formats of WriteComparison, the default first.
func ComparisonFormats() []string { return []string{"table", "json", "markdown"} }

// WriteComparison writes one table of the policies, for all the conversations together. JSON also has each of them.
func WriteComparison(w io.Writer, comparisons []compact.Comparison, options ComparisonOptions) error {
	if err := checkFormat(options.Format, ComparisonFormats()); err != nil {
		return err
	}
	total := compact.SumComparisons(comparisons)
	if options.Format == "json" {
		return writeJSON(w, struct {
			Schema      int                  `json:"schema"`
			Transcripts []compact.Comparison `json:"transcripts"`
			Total       compact.Comparison   `json:"total"`
			Assumes     string               `json:"assumes"`
		}{schemaVersion, comparisons, total, replayCaveat})
	}
	p := newPage(options.Format, options.Color)
	name, facts := display.Plural(len(comparisons), "conversation"), []string{display.Plural(total.Requests, "request"), total.CountMethod}
	if len(comparisons) == 1 {
		name = comparisons[0].Source
	}
	if total.Model != "" {
		facts = append([]string{total.Model}, facts...)
	}
	p.title(name, facts...)
	if len(comparisons) == 1 {
		p.paragraph(describeAction(analyze.Action(total.First), "it"))
	}
	p.table(policyTable(total))
	if len(total.Replays) > 0 && total.Replays[0].Bill == nil {
		p.note("Change: in the cached bill, by the usual ratios of cache prices, as no price is known.")
	}
	if total.ValuesUsed > 0 {
		p.note(fmt.Sprintf("Visible: of the %s that calls took from results, the share still in the context when used.",
			display.Plural(total.ValuesUsed, "exact value")))
	} else {
		p.note("No call took an exact value from a result, so the replay cannot tell what a policy loses.")
	}
	if len(comparisons) > 1 {
		p.note("Final and peak are the largest of any conversation.")
	}
	if total.PlannedEvery > 1 {
		p.note(fmt.Sprintf("Too long to plan before each request: the policies acted before one request in %d at the least.", total.PlannedEvery))
	}
	p.paragraph(append(describeLoop(total), replayCaveat)...)
	return writePage(w, p)
}

func policyTable(c compact.Comparison) *table {
	policies := newTable(words("policy"), figure("final"), figure("peak"), figure("total input"), figure("cached bill"),
		figure("change"), figure("visible"), figure("over window"))
	for i, r := range c.Replays {
		bill, change, visible, over := "", "", "", ""
		if c.ValuesUsed > 0 {
			visible = fmt.Sprintf("%.1f%%", 100*r.VisibleShare)
		}
		if r.Bill != nil {
			bill = display.Dollars(*r.Bill)
		}
		if i > 0 {
			change = fmt.Sprintf("%+.0f%%", 100*(r.BillShare-1))
		}
		if r.OverWindow > 0 {
			over = display.Plural(r.OverWindow, "request")
		}
		policies.add(r.Policy, display.Tokens(r.Final), display.Tokens(r.Peak), display.Tokens(r.TotalInput), bill, change, visible, over)
	}
	return policies
}

// describeLoop says what the replay shows of doing the first action all along.
func describeLoop(c compact.Comparison) []string {
	for i, r := range c.Replays {
		if r.Policy != c.Recommended || i == 0 {
			continue
		}
		outcome := fmt.Sprintf("changes the bill by %+.0f%%", 100*(r.BillShare-1))
		if c.ValuesUsed > 0 {
			outcome += fmt.Sprintf(" and leaves %.1f%% of the values visible", 100*r.VisibleShare)
		}
		return []string{fmt.Sprintf("Recommended: %s, which %s.", r.Policy, outcome), "In the agent's loop: " + r.Command}
	}
	return []string{"Recommended: leave. In the agent's loop, edits would not have saved enough to be worth their loss."}
}
