package format

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// codexEditor edits a rollout so that the client still resumes it.
type codexEditor struct {
	*list
	legacy     bool          // its items have no envelope
	header     jsonspan.Span // the first session_meta's payload
	tokenCount jsonspan.Span // the info of the last token count
	timestamp  jsonspan.Span // the last one
	ordinals   []ordinal     // by entry, in a paginated rollout
}

// ordinal is a line's number in a paginated rollout. They must rise, and may have gaps.
type ordinal struct {
	span   jsonspan.Span
	number int
}

// note keeps what edits need of each record.
func (e *codexEditor) note(record jsonspan.Value) {
	if at := record.Get("timestamp"); at.IsString() {
		e.timestamp = at.Span()
	}
	if number := record.Get("ordinal"); number.Exists() || len(e.ordinals) > 0 {
		e.ordinals = append(e.ordinals, ordinal{number.Span(), number.Int()})
	}
}

func (e *codexEditor) Edit(t *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	if c.Fresh != "" {
		return e.freshSession(t, c), nil
	}
	change := &listChange{list: e.list, removed: map[int]bool{}, added: map[int][]string{}, within: c.Splices}
	if c.System != nil {
		if e.legacy || e.header.Len() == 0 {
			return nil, errors.New("this rollout has no session_meta to hold a system prompt; make a fresh start, which writes one")
		}
		change.around = append(change.around, setMember(t.Source.Value(e.header), "base_instructions", baseInstructions(*c.System)))
	}
	rest := c
	// A compaction would also replace what a fork has from its parent's file, and the first rollouts had none.
	if c.Folds && !e.legacy && (!t.Rules.Partial || len(t.Compactions) > 0) {
		rest = e.fold(t, c, change)
	}
	e.moveItems(t, rest, change)
	if end := len(e.entries); e.tokenCount.Len() > 0 {
		change.added[end] = append(change.added[end], e.record(t, "event_msg", e.newTokenCount(t, c)))
	}
	e.renumber(change)
	return change.apply(t.Source), nil
}

// moveItems removes and adds items: as lines, or within the history that a compacted record holds.
func (e *codexEditor) moveItems(t *transcript.Transcript, c *transcript.Change, change *listChange) {
	nested := map[int]*listChange{} // by entry
	place := func(message int) (*listChange, int) {
		if message == transcript.None {
			return change, len(e.entries)
		}
		span := t.Messages[message].Span
		entry := e.indexOf(span)
		if e.entries[entry] == span {
			return change, entry
		}
		if nested[entry] == nil {
			history := t.Source.Value(e.entries[entry]).Get("payload", "replacement_history")
			nested[entry] = &listChange{list: listOf(history), removed: map[int]bool{}, added: map[int][]string{}}
		}
		if index := nested[entry].indexOf(span); index != transcript.None {
			return nested[entry], index
		}
		return nil, entry + 1 // the header's base instructions
	}
	for message := range c.Gone {
		if in, index := place(message); in == change && t.Source.Value(e.entries[index]).Get("type").Is("compacted") {
			summary := t.Blocks[t.Messages[message].First].Body // without the record, all before it would return
			change.around = append(change.around, source.Splice{Span: summary, Text: `""`})
		} else if in != nil {
			in.removed[index] = true
		}
	}
	for _, insert := range c.Inserts {
		item := codexMessage(insert.Role, insert.Text)
		in, index := place(insert.Before)
		if in == nil || in == change {
			in = change
			if !e.legacy {
				item = e.record(t, "response_item", item)
			}
		}
		in.added[index] = append(in.added[index], item)
	}
	for entry, history := range nested {
		if len(history.removed)+len(history.added) > 0 {
			// The client refuses metadata that is not as long as the history, and does without.
			payload := t.Source.Value(e.entries[entry]).Get("payload")
			change.around = slices.Concat(change.around, history.apply(t.Source),
				transcript.RemoveWithin(payload, payload.Get("replacement_history_metadata").MemberSpan()))
		}
	}
}

// renumber gives added lines an ordinal, and moves those of later lines up where they are in the way.
func (e *codexEditor) renumber(change *listChange) {
	if len(e.ordinals) == 0 {
		return
	}
	next, unnumbered := 0, len(e.entries)-len(e.ordinals)
	for entry := unnumbered; entry <= len(e.entries); entry++ {
		for i, line := range change.added[entry] {
			change.added[entry][i] = strings.Replace(line, `,"type":`, `,"ordinal":`+strconv.Itoa(next)+`,"type":`, 1)
			next++
		}
		if entry == len(e.entries) || change.removed[entry] {
			continue
		}
		if own := e.ordinals[entry-unnumbered]; own.span.Len() > 0 {
			if own.number < next {
				change.around = append(change.around, source.Splice{Span: own.span, Text: strconv.Itoa(next)})
			}
			next = max(next, own.number) + 1
		}
	}
}

// record wraps a payload. It takes the rollout's last time, so that the same input gives the same output.
func (e *codexEditor) record(t *transcript.Transcript, kind, payload string) string {
	return `{"timestamp":` + e.lastTime(t) + `,"type":"` + kind + `","payload":` + payload + "}"
}

func (e *codexEditor) lastTime(t *transcript.Transcript) string {
	return cmp.Or(string(t.Source.Bytes(e.timestamp)), `"1970-01-01T00:00:00.000Z"`)
}

func codexMessage(role transcript.Kind, text string) string {
	part := "input_text"
	if role == transcript.Assistant {
		part = "output_text"
	}
	return `{"type":"message","role":"` + role.String() + `","content":[{"type":"` + part + `","text":` + jsonspan.Quote(text) + "}]}"
}

func baseInstructions(text string) string { return `{"text":` + jsonspan.Quote(text) + "}" }
