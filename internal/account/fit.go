package account

import (
	"math"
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
	f := &fitter{Room: room, entries: entries, weights: weigh(entries, room.Request), quotes: make([][]string, len(entries))}
	f.growOrShare(requestTier, requestShare)
	f.growOrShare(wordsTier, wordsShare)
	f.grow(summaryTier, min(room.Limit, f.size()+room.Limit/2))
	used := f.size()
	f.grow(planTier, used+int(planShare*float64(room.Limit-used)))
	used = f.size()
	if room.Notes != nil {
		f.grow(storyTier, used+int(storyShare*float64(room.Limit-used)))
		f.grow(proseTier, used+int(proseShare*float64(room.Limit-used)))
		f.quote(room.Limit - f.size())
		f.detail[storyTier] *= 0.5 // a text counts a little differently from the sum of its lines
	}
	for _, tier := range []int{storyTier, planTier, summaryTier, wordsTier, requestTier} {
		f.grow(tier, room.Limit)
	}
	for i := 0; f.quoted && i < len(entries) && f.size() > room.Limit; i += 1 + len(entries)/50 { // a text counts a little differently from its lines
		clear(f.quotes[:i+1])
	}
	return f.tell()
}

type fitter struct {
	Room
	entries []Entry
	weights []weight
	detail  detail
	quotes  [][]string // by entry
	quoted  bool
}

func (f *fitter) size() int { return f.Size(f.tell()) }

// growOrShare tells a tier whole if that fits, and otherwise gives it a share of the room that is left.
func (f *fitter) growOrShare(tier int, share float64) {
	if f.detail[tier] = all; f.size() > f.Limit {
		f.detail[tier] = 0
		used := f.size()
		f.grow(tier, used+int(share*float64(f.Limit-used)))
	}
}

// grow raises a tier's detail for as long as the text stays within a limit. The size rises with the detail, so
// the search interpolates between a detail that fits and one that does not, and ends once the room is nearly used.
func (f *fitter) grow(tier, limit int) {
	const rounds, first, stride, nearlyUsed = 24, 64, 4, 0.993
	fits, fails := f.detail[tier], 0.0
	if fits == all {
		return
	}
	fitting, failing := f.size(), 0
	for round := 0; round < rounds && float64(fitting) < nearlyUsed*float64(limit) && fits < all && (fails == 0 || fails > 1.002*fits); round++ {
		try := min(max(stride*fits, first), all)
		if try > mostWords {
			try = all
		}
		if fails > 0 {
			part := float64(limit-fitting) / float64(failing-fitting)
			try = fits + (min(fails, stride*max(fits, first))-fits)*min(max(part, 0.1), 0.9)
		}
		f.detail[tier] = try
		if size := f.size(); size <= limit {
			fits, fitting = try, size
		} else {
			fails, failing = try, size
		}
	}
	f.detail[tier] = fits
}

// tell returns the entries that are listed at the present detail, each cut to its size.
func (f *fitter) tell() (told []Entry) {
	for i := range f.entries {
		if e, listed := f.shortened(i); listed || len(f.quotes[i]) > 0 {
			told = append(told, e)
		}
	}
	return told
}

func (f *fitter) shortened(i int) (e Entry, listed bool) {
	e, w := f.entries[i], f.weights[i]
	bytes := func(tier int, weight float64) int { return int(math.Min(f.detail[tier]*weight, all)) }
	story := storyTier
	if e.Kind.isWords() && !e.Kind.IsUsers() && f.detail[proseTier] > f.detail[storyTier] {
		story = proseTier
	}
	listed = w.tier == requestTier || max(bytes(w.tier, w.listing), bytes(story, w.listing)) >= listedFrom
	if !listed && len(f.quotes[i]) == 0 {
		return e, false
	}
	n := bytes(story, w.text)
	if w.tier == summaryTier || w.tier == planTier && e.Outcome != Running {
		n = max(n, bytes(w.tier, w.text))
	}
	switch {
	case w.tier == requestTier:
		e.Text = cutUsers(e.Text, all, max(bytes(requestTier, 1), 2*listedFrom))
		e.Text = cutUsers(e.Text, max(bytes(requestTier, 2), 2*listedFrom), all)
	case e.Kind.IsUsers():
		e.Text = cutUsers(e.Text, max(bytes(wordsTier, w.listing), 2*listedFrom), max(n, 3*listedFrom))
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
		e.Subject = cutSubject(e.Subject, max(n, leastSubject))
	}
	for _, line := range f.quotes[i] {
		bare := strings.Trim(line, texts.Ellipsis+" ")
		if !e.removed[bare] && !strings.Contains(e.Text, bare) && !strings.Contains(e.Output, bare) && !strings.Contains(e.Subject, bare) {
			e.Output = strings.TrimPrefix(e.Output+"\n"+line, "\n")
		}
	}
	return e, listed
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
		e, listed := f.shortened(i)
		heading := 0
		if listed {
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
		f.quotes[owners[n]], f.quoted = append(f.quotes[owners[n]], lines...), true
	}
}
