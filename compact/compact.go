package compact

import (
	"io"
	"slices"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/transcript"
)

// attempts is how often a budget is planned for. Sizes are predicted, and the
// output as it is read again can come out a few tokens larger.
const attempts = 3

// Result is a compacted input, and what was done to each conversation in it.
type Result struct {
	Output
	Outcomes []Outcome
}

// Outcome is what was done to one conversation. Sizes are tokens of the live context.
type Outcome struct {
	Source                      string // Input.Name, and the place in it if it holds several conversations
	CountMethod                 string // "estimate", "chars4" or "api"
	Before, After               int
	ResultsBefore, ResultsAfter int    // the part that is tool results
	Edits                       []Edit // in the order of the history
	// BreakEven is the number of requests after which the edits have paid for
	// writing the prompt cache again. It is 0 where there is nothing to pay.
	BreakEven    int
	CacheExpired bool // by Options.Now, which makes the edits free
	// ValuesCut counts the exact values that went with the window, and ValuesCarried those kept as case facts.
	ValuesCut, ValuesCarried int
	// Deferred says why nothing was edited yet, and Shortfall what is in the way of a budget.
	Deferred, Shortfall string
	// Betas is set where the editing was left to the server: the request needs them in its anthropic-beta header.
	Betas []string
}

// Edit is one block that was changed or removed.
type Edit struct {
	// Strategy is "repeat", "error", "superseded", "media", "digest", "placeholder",
	// "fields", "cap", "thinking", "input", "window", "facts" or "summary".
	Strategy      string
	Step, Line    int    // in the input
	ID, Tool      string // for a call or a result
	Before, After int    // tokens
}

// Compact reads a history, or a file of several, and makes it smaller.
func Compact(r io.Reader, options Options) (*Result, error) {
	policy, err := options.policy()
	if err != nil {
		return nil, err
	}
	file, err := openWritable(r, options.Input)
	if err != nil {
		return nil, err
	}
	margins := make([]int, len(file.Transcripts))
	for attempt := 1; ; attempt++ {
		result, plans, retry, err := compactFile(file, policy, margins)
		if err != nil {
			return nil, err
		}
		if !retry || attempt == attempts {
			return result, result.save(options.Archive, plans)
		}
	}
}

// compactFile plans and applies once. Where a budget was missed only by a
// wrong prediction, it widens that transcript's margin and asks for a retry.
func compactFile(file *format.File, policy *policy, margins []int) (result *Result, plans []transcript.Plan, retry bool, err error) {
	jobs := make([]*job, len(file.Transcripts))
	for i, t := range file.Transcripts {
		jobs[i] = newJob(t, policy, margins[i])
		jobs[i].runWithContextEditing()
		if jobs[i].err != nil {
			return nil, nil, false, jobs[i].err
		}
		plans = append(plans, jobs[i].plan)
	}
	result = &Result{}
	if result.Output, err = carryOut(file, plans); err != nil {
		return nil, nil, false, err
	}
	for i, j := range jobs {
		after := sizesOf(result.edited.Transcripts[i])
		result.Outcomes = append(result.Outcomes, j.outcome(after))
		result.Warnings = append(result.Warnings, j.warnings...)
		if over := j.limits.excess(after); over > 0 && j.excess() <= 0 {
			margins[i], retry = max(margins[i], after.context-j.now.context)+over, true
		}
	}
	result.Warnings = slices.Concat(result.Warnings, fieldWarnings(jobs))
	return result, plans, retry, nil
}
