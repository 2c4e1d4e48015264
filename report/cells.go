package report

import (
	"fmt"
	"math"
	"time"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/display"
)

func describeCall(r analyze.Result) string {
	switch {
	case r.Placeholder:
		return "(shortened) " + r.Call
	case r.Error:
		return "(failed) " + r.Call
	case r.MediaTokens > 0:
		return fmt.Sprintf("(media, %d kB) %s", (r.Bytes+999)/1000, r.Call)
	}
	return r.Call
}

// clipCall keeps the end of a lone path, and the start of anything else.
func clipCall(call string, width int) string {
	if agent.IsPath(call) {
		return clipStart(call, width)
	}
	return clipEnd(call, width)
}

// dayOf is the local date of a time, or "" for none.
func dayOf(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Local().Format(time.DateOnly)
}

func dollarsIfAny(dollars float64) string {
	if dollars == 0 {
		return ""
	}
	return display.Dollars(dollars)
}

// percent words part as a share of whole.
func percent(part, whole int) string {
	share := 100 * float64(part) / float64(max(whole, 1))
	if part > 0 && share < 0.5 {
		return "<1%"
	}
	return fmt.Sprintf("%d%%", int(math.Round(share)))
}
