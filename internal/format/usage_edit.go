package format

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// staleUsageNotes returns, for the output of an edit, a note for each history whose old usage gives it the wrong size.
func staleUsageNotes(unloggedBefore []int, after *File) (notes []source.Splice) {
	const slack = 100
	for i, t := range after.Transcripts {
		was := unloggedBefore[i]
		now, _ := t.Unlogged()
		place, found := lastLiveUsage(t)
		if was = max(0, was); !found || place.Total.Len() == 0 && now <= was+slack && t.UsageDoubt() == "" {
			continue
		}
		notes = append(notes, editor.SetMember(t.Source.Value(place.Span), editor.UsageNote, fmt.Sprintf(`{"version":1,"unlogged":%d}`, was)))
		if place.Total.Len() > 0 {
			step := &t.Steps[t.Blocks[t.Messages[place.Message].First].Step-1]
			notes = append(notes, source.Splice{Span: place.Total, Text: strconv.Itoa(step.Estimate + was + step.Usage.Output)})
		}
	}
	return notes
}

func lastLiveUsage(t *transcript.Transcript) (transcript.UsagePlace, bool) {
	for _, place := range slices.Backward(t.UsagePlaces) {
		if m := place.Message; m == transcript.None || t.Messages[m].First < t.Messages[m].End && t.Blocks[t.Messages[m].First].Live {
			return place, true
		}
	}
	return transcript.UsagePlace{}, false
}

// withLaterSplices adds to sorted splices some that were made for their output. Each of those lies wholly in old text or wholly in new.
func withLaterSplices(splices, later []source.Splice) (all []source.Splice) {
	slices.SortStableFunc(later, func(a, b source.Splice) int { return cmp.Compare(a.Start, b.Start) })
	shift := int64(0) // from offsets in the input to those in the output
	for _, s := range splices {
		start := s.Start + shift
		for ; len(later) > 0 && later[0].Start <= start && later[0].End <= start; later = later[1:] {
			all = append(all, source.Splice{Span: jsonspan.Span{Start: later[0].Start - shift, End: later[0].End - shift}, Text: later[0].Text})
		}
		end, text, at := start+int64(len(s.Text)), "", start
		for ; len(later) > 0 && later[0].Start >= start && later[0].End <= end; later = later[1:] {
			text, at = text+s.Text[at-start:later[0].Start-start]+later[0].Text, later[0].End
		}
		shift += int64(len(s.Text) - s.Len())
		all = append(all, source.Splice{Span: s.Span, Text: text + s.Text[at-start:]})
	}
	for _, s := range later {
		all = append(all, source.Splice{Span: jsonspan.Span{Start: s.Start - shift, End: s.End - shift}, Text: s.Text})
	}
	return all
}

// RecordedUsage returns the splices that put the provider's usage back wherever winnow rewrote it.
func RecordedUsage(t *transcript.Transcript) []source.Splice {
	if recorded := named(t.Format).RecordedUsage; recorded != nil {
		return recorded(t)
	}
	return nil
}
