package handoff

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/account"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/tokens"
	"github.com/winnow/winnow/internal/transcript"
)

// fit fits the text that write makes of the handoff. The room's Count measures that text, in any unit.
func (h *Handoff) fit(room account.Room, write func(*Handoff) string) *Handoff {
	entries := account.Merge(h.Entries)
	told, words := *h, 0
	for i := range entries {
		switch e := &entries[i]; {
		case e.Kind.IsUsers() && words < room.Limit:
			words += room.Count(e.String())
		case e.Part == unplaced && e.Kind == account.Called && e.Looks && len(h.Facts.Records) > 0 && strings.HasPrefix(e.Output, "{"): // the facts have it
			e.Output = ""
		}
	}
	arrange(entries)
	tell := func(fitted []account.Entry) int {
		told.Entries, told.leftOut = fitted, h.leftOut
		for i := range entries {
			told.leftOut[entries[i].Part]++
		}
		for i := range fitted {
			told.leftOut[fitted[i].Part]--
		}
		return room.Count(write(&told))
	}
	room.Size, room.Request = tell, account.Request(entries)
	quotations := room.Notes
	room.Notes = nil

	// The facts that were discussed get up to half of what the user's words leave, and the others a little.
	// They then get all that the story leaves, and only then is anything quoted.
	ranking := h.Facts.Ranked()
	told.Facts = *ranking.Within(0, room.Count)
	share := max(room.Limit-words-tell(nil), 0) / 2
	if words > room.Limit {
		share = room.Limit / 4
	}
	discussed := room.Count(ranking.Discussed().Within(share, room.Count).String())
	told.Facts = *ranking.Within(min(share, discussed+share/5), room.Count)
	spare := room.Limit - tell(account.Fit(entries, room))
	if withFacts := told; spare > 0 {
		withFacts.Facts = *ranking.Within(room.Count(told.Facts.String())+spare, room.Count)
		if size := room.Count(write(&withFacts)); size <= room.Limit {
			told, spare = withFacts, room.Limit-size
		}
	}
	if spare > room.Limit/20 && quotations != nil {
		room.Notes = func() *digest.Notes {
			notes := quotations()
			notes.Show(told.Facts.String())
			return notes
		}
		tell(account.Fit(entries, room))
	}
	return &told
}

// notes returns a chooser of quotations that knows which values the user and the agent have written.
func (h *Handoff) notes(tokenizer tokens.Tokenizer) func() *digest.Notes {
	return func() *digest.Notes {
		notes := digest.NewNotes(tokenizer)
		for _, e := range h.Entries {
			notes.Mention(e.Subject+"\n"+e.Text, e.Step, e.Kind.IsUsers())
			notes.Hide(e.Subject + "\n" + e.Text)
		}
		return notes
	}
}

// Story returns the entries in their order, within a limit in tokens, for a model to read.
func (h *Handoff) Story(limit int, tokenizer tokens.Tokenizer) string {
	write := func(entries []account.Entry) string {
		var text strings.Builder
		text.WriteString(account.Legend(h.Place.Root, "") + "\n")
		for i := range entries {
			text.WriteString(entries[i].String())
		}
		return text.String()
	}
	entries := account.Merge(h.Entries)
	return write(account.Fit(entries, account.Room{
		Limit: limit, Count: tokenizer.Count, Notes: h.notes(tokenizer), Request: account.Request(entries),
		Size: func(told []account.Entry) int { return tokenizer.Count(write(told)) },
	}))
}

// Reminder returns a handoff to stand beside a client's own summary, within a limit in the unit that size measures. It is "" if there is nothing to tell.
func Reminder(t *transcript.Transcript, limit int, size func(string) int) (string, error) {
	const preface = "From this session's log, as it stood before the history was compacted. "
	h, err := Read(t, t.Live, facts.Options{})
	if err != nil {
		return "", err
	}
	if h.Entries = slices.DeleteFunc(h.Entries, func(e account.Entry) bool { return e.Kind == account.Summary }); len(h.Entries) == 0 {
		return "", nil
	}
	write := func(h *Handoff) string { return preface + h.body() }
	if text := write(h.fit(account.Room{Limit: limit, Count: size}, write)); size(text) <= limit {
		return text, nil
	}
	return "", nil
}
