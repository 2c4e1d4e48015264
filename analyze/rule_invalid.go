package analyze

import (
	"cmp"
	"fmt"

	"github.com/winnow/winnow/internal/display"
)

var invalidHistory = rule{
	Rule:   Rule{"invalid-history", "The provider would refuse the history, or the client would lose part of it."},
	urgent: true,
	find: func(s *session) []Finding {
		if len(s.Faults) == 0 {
			return nil
		}
		type spot struct {
			line int
			id   string
		}
		places := map[spot]Place{}
		for i := range s.Blocks {
			b := &s.Blocks[i]
			places[spot{b.Line, ""}] = Place{Step: s.stepOf(i), Ref: s.ref(i)}
			places[spot{b.Line, b.ID}] = places[spot{b.Line, ""}]
		}
		fault := s.Faults[0]
		f := Finding{Tokens: s.size.Tokens, Fix: repairOf(fault.Rule)}
		f.Message = fmt.Sprintf("At line %d, %s (%s).", fault.Line, display.Line(excerpt(fault.Message, 3*labelBytes)), fault.Rule)
		f.Message += byCount(len(s.Faults)-1, " There is one more fault.", " There are %d more faults.")
		for _, fault := range s.Faults {
			place := cmp.Or(places[spot{fault.Line, fault.ID}], places[spot{fault.Line, ""}])
			place.Line, place.ID = fault.Line, display.Line(fault.ID)
			f.Places = append(f.Places, place)
		}
		return []Finding{f}
	},
}

func repairOf(fault string) string {
	switch fault {
	case "orphan-result":
		return "Remove the result or put its call back. To trim a history by whole steps, use winnow compact --window."
	case "unanswered-call":
		return "Give the call a result, if only an error that says it was interrupted."
	case "duplicate-id":
		return "Give each call an id of its own."
	case "late-result", "split-results":
		return "Put all of a step's results straight after its calls, ahead of any text."
	case "dangling-parent":
		return "Set the record's parentUuid to the uuid of the record before it."
	case "lone-surrogate":
		return "Remove the half character, and cut text between characters, not UTF-16 units."
	case "empty-text", "empty-message", "only-thinking":
		return "Remove it, or give it some text."
	}
	return "Correct the history there before it is sent again."
}
