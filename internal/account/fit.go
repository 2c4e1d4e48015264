package account

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/texts"
)

// Room is what entries have to fit.
type Room struct {
	Limit int
	// Size measures the text that would be written from some entries, in the unit of Limit.
	Size func(told []Entry) int
	// Request is the number of the step that the running request follows.
	Request int
	// Notes, if set, returns the chooser of quotations, which Count sizes in tokens.
	Notes func() *digest.Notes
	Count func(string) int
}

// The shares of a room, where not everything fits.
const (
	requestShare = 0.7 // for a running request that is larger than all of it
	wordsShare   = 0.6 // of what is left, for the user's other words, if they are larger than all of that
	planShare    = 0.5 // of what is left, for the open work and the last reply
	storyShare   = 0.5 // of what is left, before any line is quoted
	proseShare   = 0.7 // of the same, where the agent's words need more to be whole
)

// detail is how much is told of each tier. An entry gets its tier's figure times its own weight, in bytes.
type detail [tiers]float64

const (
	all        = 1e9 // as a detail, it cuts nothing
	listedFrom = 100 // bytes; an entry that would get fewer is left out
)

// Fit returns the entries, shortened so that they fit a room and use it up. The running request comes first, then the user's
// other words, a summary in up to half of the room, and the open work. The rest grows together, each entry by its weight, and what is left goes to quotations.
// If even the opening of the running request is too much, the result is larger than the room.
func Fit(entries []Entry, room Room) []Entry {
	f := &fitter{Room: room, entries: entries, weights: weigh(entries, room.Request)}
	f.quotes, f.cuts = make([][]string, len(entries)), make([]*cutEntry, len(entries))
	f.size = f.Size(f.tell())
	f.growOrShare(requestTier, requestShare)
	f.growOrShare(wordsTier, wordsShare)
	f.grow(summaryTier, min(room.Limit, f.size+room.Limit/2), exactly)
	f.grow(planTier, f.share(f.size, planShare), roughly)
	if used := f.size; room.Notes != nil {
		f.grow(storyTier, f.share(used, storyShare), roughly)
		f.grow(proseTier, f.share(used, proseShare), roughly)
		if max(f.detail[storyTier], f.detail[proseTier]) >= listedFrom { // every reply is told
			f.quote(room.Limit - f.size)
		}
	}
	for _, tier := range []int{storyTier, planTier, summaryTier, wordsTier, requestTier} {
		f.grow(tier, room.Limit, exactly)
	}
	return f.tell()
}

type fitter struct {
	Room
	entries []Entry
	weights []weight
	detail  detail
	quotes  [][]string  // by entry
	cuts    []*cutEntry // by entry, the last that was made
	listed  int         // entries, the last time
	size    int         // of what is told at that detail, with those quotes
}

// share returns the limit that adds a share of the room which some size leaves.
func (f *fitter) share(used int, share float64) int { return used + int(share*float64(f.Limit-used)) }

// try sets a tier's detail, unless the text would then be over a limit. It returns the size that it has or would have.
func (f *fitter) try(tier int, level float64, limit int) (size int) {
	was := f.detail[tier]
	f.detail[tier] = level
	if size = f.Size(f.tell()); size <= limit {
		f.size = size
	} else {
		f.detail[tier] = was
	}
	return size
}

// growOrShare tells a tier whole if that fits, and otherwise gives it a share of the room that is left.
func (f *fitter) growOrShare(tier int, share float64) {
	if f.has(tier) && f.try(tier, all, f.Limit) > f.Limit {
		f.grow(tier, f.share(f.size, share), roughly)
	}
}

func (f *fitter) has(tier int) bool {
	return tier >= storyTier || slices.ContainsFunc(f.weights, func(w weight) bool { return w.tier == tier })
}

// How much of a limit has to be used for a search to end.
const roughly, exactly = 0.95, 0.99

// grow raises a tier's detail for as long as the text stays within a limit. The size rises with the detail,
// so the search strides up until a detail does not fit, and then interpolates. Each round measures the whole text.
func (f *fitter) grow(tier, limit int, enough float64) {
	const rounds, first, stride, closest = 24, 128, 4, 1.002
	fails, failing := 0.0, 0
	for round := 0; round < rounds && f.has(tier) && float64(f.size) < enough*float64(limit) && f.detail[tier] < all; round++ {
		fits := f.detail[tier]
		level := max(stride*fits, first)
		switch {
		case fails > 0 && fails < closest*fits:
			return
		case fails > 0:
			part := ((1+enough)/2*float64(limit) - float64(f.size)) / float64(failing-f.size)
			level = fits + (min(fails, level)-fits)*min(max(part, 0.05), 0.9)
		case tier == proseTier && round == 0, tier == planTier && round == 0, level > mostWords: // these are often whole
			level = all
		}
		if size := f.try(tier, level, limit); size > limit && level < all {
			fails, failing = level, size
		} else if size > limit && fits >= mostWords/stride {
			return
		}
	}
}

// tell returns the entries that are listed at the present detail, each cut to its size.
func (f *fitter) tell() []Entry {
	told := make([]Entry, 0, f.listed)
	for i := range f.entries {
		if a, listed := f.allowanceOf(i); listed || a.quotes > 0 {
			told = append(told, f.cut(i, a))
		}
	}
	f.listed = len(told)
	return told
}

// allowance is the bytes that an entry gets for the user's own sentences and for any other text, and its number of quotations.
type allowance struct{ users, text, quotes int }

type cutEntry struct {
	Entry
	allowance
}

func (f *fitter) allowanceOf(i int) (a allowance, listed bool) {
	e, w := &f.entries[i], f.weights[i]
	bytes := func(tier int, weight float64) int { return int(min(f.detail[tier]*weight, all)) }
	story := storyTier
	if e.Kind.isWords() && !e.Kind.IsUsers() && f.detail[proseTier] > f.detail[storyTier] {
		story = proseTier
	}
	a = allowance{text: bytes(story, w.text), quotes: len(f.quotes[i])}
	switch {
	case w.tier == requestTier: // its pastes give way before its sentences
		a.users, a.text = bytes(requestTier, 2), bytes(requestTier, 1)
	case w.tier == wordsTier:
		a.users = bytes(wordsTier, w.listing)
	case w.tier == summaryTier, w.tier == planTier && e.Outcome == "":
		a.text = max(a.text, bytes(w.tier, w.text))
	case e.Outcome == Failed && !e.Outdated, e.Kind.IsChange() && len(e.Text) <= leastLine: // without these lines it would tell next to nothing
		a.text = max(a.text, leastLine)
	}
	// Few sizes, a sixteenth apart, let most rounds of a search use the cuts of the last.
	const keptBits = 5
	a.text = min(a.text, 2*max(len(e.Text), len(e.Output), len(e.Subject), leastLine))
	a.text &^= 1<<max(bits.Len(uint(a.text))-keptBits, 0) - 1
	return a, w.tier == requestTier || max(bytes(w.tier, w.listing), bytes(story, w.listing)) >= listedFrom
}

func (f *fitter) cut(i int, a allowance) Entry {
	if last := f.cuts[i]; last != nil && last.allowance == a {
		return last.Entry
	}
	e := f.entries[i]
	switch n := a.text; {
	case e.Kind.IsUsers():
		e.Text = cutUsers(e.Text, max(a.users, leastUsers), max(n, leastUsers))
	case e.Kind.isWords():
		e.Text = texts.ShortenProse(e.Text, max(n, leastLine))
	case n < leastLine:
		e.Text, e.Output = "", ""
	case e.Kind.IsChange():
		e.Text = cutChanges(e.Text, n)
	case e.fetched:
		e.Output = texts.ShortenProse(e.Output, n)
	default:
		e.Text, e.Output = texts.ShortenProse(e.Text, n), texts.ShortenLines(e.Output, n, e.Outcome == Failed)
	}
	if !e.Kind.IsChange() && e.Kind != Read {
		e.Subject = cutSubject(e.Subject, max(a.text, leastSubject))
	}
	told, lines := e.Subject+"\n"+e.Text+"\n"+e.Output, []string{e.Output}
	for _, line := range f.quotes[i] {
		if bare := strings.Trim(line, texts.Ellipsis+" "); !e.removed[bare] && !strings.Contains(told, bare) && line != lines[len(lines)-1] {
			lines = append(lines, line)
		}
	}
	e.Output = strings.TrimPrefix(strings.Join(lines, "\n"), "\n")
	f.cuts[i] = &cutEntry{e, a}
	return e
}

// quote chooses the lines that are likeliest to be needed and are not told yet, in a room of tokens.
func (f *fitter) quote(room int) {
	if room <= 0 || !slices.ContainsFunc(f.entries, func(e Entry) bool { return len(e.sources) > 0 }) {
		return
	}
	notes := f.Notes()
	var sources []digest.Source
	var owners []int
	for i := range f.entries {
		e, heading := f.entries[i], 0
		if a, listed := f.allowanceOf(i); listed {
			e = f.cut(i, a)
			notes.Show(e.String())
		} else if len(e.sources) > 0 {
			e.Subject, e.Text, e.Output = cutSubject(e.Subject, leastSubject), "", ""
			heading = f.Count(e.String())
		}
		for _, source := range e.sources {
			source.Heading = heading
			sources, owners = append(sources, source), append(owners, i)
		}
	}
	for n, lines := range notes.Excerpt(sources, room) {
		f.quotes[owners[n]] = append(f.quotes[owners[n]], lines...)
	}
	// A text counts a little differently from the sum of its lines, so the oldest quotations may have to go.
	dropped := 0
	for f.size = f.Size(f.tell()); f.size > f.Limit && dropped < len(f.quotes); f.size = f.Size(f.tell()) {
		for over := f.size - f.Limit; over > 0 && dropped < len(f.quotes); dropped++ {
			over -= f.Count(strings.Join(f.quotes[dropped], "\n"))
			f.quotes[dropped] = nil
		}
	}
}
