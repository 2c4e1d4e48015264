package analyze

// renumber gives each step in a finished profile the number that it had before any was folded.
func (s *session) renumber(p *Profile) {
	renumber := func(step *int) { *step = s.Number(*step) }
	renumberSources := func(sources []Source) {
		for i := range sources {
			renumber(&sources[i].Step)
		}
	}
	renumber(&p.PeakStep)
	renumberSources(p.BySource)
	for i := range p.Jumps {
		renumber(&p.Jumps[i].Step)
		renumberSources(p.Jumps[i].Sources)
	}
	for i := range p.Results {
		renumber(&p.Results[i].Step)
	}
	for i := range p.Requests {
		renumber(&p.Requests[i].Step)
	}
	for i := range p.Blocks {
		renumber(&p.Blocks[i].Step)
	}
	for i := range p.Findings {
		f := &p.Findings[i]
		renumber(&f.Step)
		for n := range f.Places {
			renumber(&f.Places[n].Step)
		}
	}
}
