package transcript

// estimateSlack is the share by which the blocks may outweigh recorded usage
// before the usage is taken to describe some other context.
const estimateSlack = 0.15

// Size is the live context: what the next request would hold.
type Size struct {
	Tokens int // the sum of ByKind, Framing and Unlogged
	ByKind [Kinds]int
	// Framing is what the provider adds around blocks.
	Framing int
	// Unlogged is what recorded usage shows and the file does not, such as a
	// client's system prompt. It is negative where the estimates run high.
	Unlogged int
	// Recorded says that Tokens rests on the usage of the latest request.
	Recorded bool
}

// Size measures the live context.
func (t *Transcript) Size() Size {
	size := Size{Framing: t.ReplyFraming()}
	for _, block := range t.LiveBlocks() {
		if !block.Lapsed {
			size.ByKind[block.Kind] += block.Tokens
			size.ByKind[Thinking] += int(block.Reasoning)
			size.Framing += block.Framing - int(block.Reasoning)
		}
	}
	if t.counter.Method != Chars4 {
		size.Unlogged, size.Recorded = t.Unlogged()
	}
	if t.fitted {
		size.Unlogged = t.Overhead()
	}
	for i := 0; i < len(t.Unplaced) && t.LastRecorded() == 0; i++ { // usage would include it
		size.Unlogged += t.Unplaced[i].Tokens
	}
	size.Tokens = size.Framing + size.Unlogged
	for _, n := range size.ByKind {
		size.Tokens += n
	}
	return size
}

// ReplyFraming is what every request has for the reply to come.
func (t *Transcript) ReplyFraming() int {
	if t.counter.Method == Chars4 || len(t.Live) == 0 {
		return 0
	}
	return t.Model.Framing.Reply
}

// LastRecorded returns the number of the last live step with recorded usage, or 0.
func (t *Transcript) LastRecorded() int {
	n := len(t.Steps)
	for n > 0 && (!t.Steps[n-1].Live || !t.Steps[n-1].Recorded()) {
		n--
	}
	return n
}

// Unlogged returns the part of the live context that the file does not hold,
// and whether the latest usage gave it. Failing that, it is what the first
// request held beyond the file.
func (t *Transcript) Unlogged() (tokens int, current bool) {
	overhead, n := t.Overhead(), t.LastRecorded()
	if n <= t.EditedAfter {
		return overhead, false
	}
	step := &t.Steps[n-1]
	if step.Rewritten > 0 { // by winnow's own estimate
		return step.Rewritten - step.Estimate, false
	}
	unlogged, slack := step.Size()-step.Estimate, int(estimateSlack*float64(step.Estimate))
	// Outside a client's log, winnow leaves usage as it was, so it may include what placeholders replaced.
	current = !step.Shared
	if cut := t.cutBefore(n); !t.Rules.Client && cut > 0 && unlogged-overhead > cut/2 {
		unlogged, current = unlogged-cut, false
		slack += int(estimateSlack * float64(cut))
	}
	compactedSince := len(t.Compactions) > 0 && t.Compactions[len(t.Compactions)-1] >= n
	// Only a client adds to a history unseen. Elsewhere, sudden growth that the
	// file lacks means that the file was made smaller afterwards.
	shrunkSince := !t.Rules.Client && unlogged > overhead+slack && t.unexplainedLeaps(n) > (unlogged-overhead)/2
	// A running client can clear old results without a record of it, and sends them again when it resumes.
	tooSmall := unlogged < min(0, overhead-slack)
	if compactedSince && !step.Stale && unlogged > 0 { // a log that starts in mid-session lacks more of its first request than of later ones
		return min(overhead, unlogged), false
	}
	if step.Stale || compactedSince || shrunkSince || tooSmall {
		return overhead, false
	}
	return unlogged, current
}

// unexplainedLeaps adds up, as far as a step, the growth between requests that
// neither hidden reasoning nor an error of the estimates could account for.
func (t *Transcript) unexplainedLeaps(step int) (leaps int) {
	for i := 1; i < step; i++ {
		before, after := &t.Steps[i-1], &t.Steps[i]
		estimated := after.Estimate - before.Estimate
		if leap := after.Size() - before.Size() - estimated; leap > before.Usage.Output+estimated/2 {
			leaps += leap
		}
	}
	return leaps
}

// cutBefore is how much smaller placeholders make the request of a step.
func (t *Transcript) cutBefore(step int) (cut int) {
	for _, block := range t.LiveBlocks() {
		if block.Marked && !block.Lapsed && block.Step < step {
			cut += int(block.original) - block.Tokens
		}
	}
	return cut
}

// UnloggedBeside is Unlogged for a step's request once edits have brought its
// blocks down to a size. What the estimates had too much shrinks with them.
func (t *Transcript) UnloggedBeside(logged, step int) int {
	unlogged, _ := t.Unlogged()
	if estimate := t.Steps[step-1].Estimate; unlogged < 0 && estimate > 0 {
		overhead := t.Overhead()
		return overhead + (unlogged-overhead)*logged/estimate
	}
	return unlogged
}

// Growth is the part of Unlogged that has built up since the first request. A fold sheds it, since whoever goes
// on from the file has only that to send. Tools that a result loaded are not part of it, as they come back with that result.
func (t *Transcript) Growth() int {
	unlogged, _ := t.Unlogged()
	growth, counted := unlogged-t.Overhead(), 0
	if growth <= 0 || t.counter.Method == Chars4 {
		return 0
	}
	for i, b := range t.LiveBlocks() {
		if b.Kind == ToolResult && b.Fixed && b.Step > counted && b.Step < len(t.OwnSteps()) && t.Content(i).LoadsTools {
			before, after := &t.Steps[b.Step-1], &t.Steps[b.Step]
			growth, counted = growth-max(0, after.Size()-after.Estimate-before.Size()+before.Estimate), b.Step
		}
	}
	return max(0, growth)
}

// Shed is how much of Unlogged goes with a plan's edits.
func (t *Transcript) Shed(p *Plan) int {
	if p.Folds && !p.Empty() {
		return t.Growth()
	}
	return 0
}

// ClientOverhead is what a client sends beyond its log, such as its system prompt. A new session has it too.
func (t *Transcript) ClientOverhead() int {
	if !t.Rules.Client || t.CountMethod() == Chars4 {
		return 0
	}
	if unlogged, _ := t.Unlogged(); unlogged > 0 { // a log may start in the middle of a session
		return min(t.Overhead(), unlogged)
	}
	return t.Overhead()
}

// Overhead is what the first recorded request held beyond the file, such as a client's system prompt.
func (t *Transcript) Overhead() int {
	if t.EditedAfter > 0 {
		return t.KnownOverhead
	}
	for _, step := range t.OwnSteps() {
		if step.Recorded() {
			return max(0, step.Size()-step.Estimate)
		}
	}
	return 0
}

// Peak is the largest that the session's own context ever was.
func (t *Transcript) Peak() int {
	peak, _ := t.PeakAt()
	return peak
}

// PeakAt returns Peak and the step after which the context reached it.
func (t *Transcript) PeakAt() (peak, step int) {
	own := t.OwnSteps()
	added := make([]int, len(t.Steps)+1)
	for i := range t.Blocks {
		if b := &t.Blocks[i]; b.FromModel() {
			added[b.Step] += b.Weight()
		}
	}
	peak, step = t.Size().Tokens, len(own)
	for i := range own {
		size, after := own[i].Size(), i
		if i+1 < len(own) && own[i+1].Size() < own[i].Size() { // the context shrank before its full size was sent
			size, after = size+added[i+1], i+1
		}
		if size > peak {
			peak, step = size, after
		}
	}
	return peak, step
}

// sizeRequests sets each step's Estimate and Input.
func (t *Transcript) sizeRequests() {
	growth := make([]int, len(t.Steps)+1)
	for i := range t.Blocks {
		if b := &t.Blocks[i]; b.Resent() > 0 {
			growth[b.Step] += b.Tokens + b.Framing
			growth[b.Until] -= b.Tokens + b.Framing
		}
	}
	size := t.ReplyFraming()
	for i := range t.Steps {
		size += growth[i]
		t.Steps[i].Estimate = size
	}
	t.shareSums()
	t.shareTotals()
	unlogged := t.KnownOverhead
	for i := range t.Steps {
		step, size := &t.Steps[i], t.Steps[i].Estimate
		if step.Recorded() && t.counter.Method != Chars4 {
			step.Input = step.Usage.Prompt()
			if i >= t.EditedAfter {
				unlogged = max(0, step.Size()-size)
			}
		} else {
			step.Input = size + unlogged
		}
	}
}
