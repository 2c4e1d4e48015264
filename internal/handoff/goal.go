package handoff

// GoalIn returns the original goal that a handoff's text states, or "".
func GoalIn(text string) string {
	var h Handoff
	_, _ = h.merge(text) // a handoff that cannot be read states none
	return h.Goal
}
