package analyze

// Rule describes one kind of finding.
type Rule struct {
	Name    string // stable
	Summary string
}

// Rules lists every kind of finding.
func Rules() []Rule {
	return []Rule{
		{"invalid-history", "The provider or client would refuse the history."},
		{"window-pressure", "The context came close to the model's window."},
		{"oversized-result", "One result takes a large part of the context."},
		{"duplicate-result", "The same result is in the context more than once."},
		{"superseded-read", "A file was read again or rewritten, and the old copy is still sent."},
		{"repeated-error", "A tool failed in the same way again and again."},
		{"unused-fields", "Most fields of a tool's JSON results are never used."},
		{"verbose-subagent", "A subagent's report is long."},
		{"stale-result", "Old results are sent again with every request."},
		{"unused-tools", "Tools are defined and never called."},
		{"cache-break", "A request paid again for what had been cached."},
		{"buried-fact", "The goal or an exact value stands only in the middle of a long context."},
	}
}

func (s *session) findings() []Finding { return []Finding{} }
