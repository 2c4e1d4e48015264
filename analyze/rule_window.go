package analyze

import (
	"fmt"

	"github.com/winnow/winnow/internal/display"
)

// fullPercent is how much of the window leaves little room for a reply and the next results.
const fullPercent = 75

var windowPressure = rule{
	Rule:   Rule{"window-pressure", "The context came close to the model's window."},
	urgent: true,
	find: func(s *session) []Finding {
		window := s.Model.Window
		full := window * fullPercent / 100
		if window == 0 || s.peak < full {
			return nil
		}
		place := Place{Step: s.Number(s.peakStep), Line: 1}
		if s.peakStep > 0 {
			place.Line = s.Steps[s.peakStep-1].Line
		}
		f := Finding{Tokens: s.peak, Places: []Place{place}}
		if s.size.Tokens >= full {
			f.Fix = s.firstCommandFor(nil)
		}
		f.Message = fmt.Sprintf("The context reached %s tokens, %d%% of the %s window.", display.Tokens(s.peak), 100*s.peak/window, display.Tokens(window))
		switch {
		case s.peak > window:
			f.Advice = "If the model has a larger window, give it in the models setting."
		case s.size.Tokens < full:
			f.Message += fmt.Sprintf(" It is down to %s now.", display.Tokens(s.size.Tokens))
			f.Advice = s.forUser(remedies{
				client:    "Start a new session for each task, or run winnow compact --deep -w between tasks, so that no summary is forced.",
				developer: "Compact sooner, with winnow compact --deep --when-worthwhile, so that no summary is forced.",
			})
		default:
			f.Advice = "Make room before a request is refused or a summary is forced."
		}
		return []Finding{f}
	},
}
