package codex

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// rolloutEditor edits a rollout so that the client still resumes it.
type rolloutEditor struct {
	*editor.List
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
func (e *rolloutEditor) note(record jsonspan.Value) {
	if at := record.Get("timestamp"); at.IsString() {
		e.timestamp = at.Span()
	}
	if number := record.Get("ordinal"); number.Exists() || len(e.ordinals) > 0 {
		e.ordinals = append(e.ordinals, ordinal{number.Span(), number.Int()})
	}
}

func (e *rolloutEditor) Edit(t *transcript.Transcript, c *transcript.Change) ([]source.Splice, error) {
	if c.Fresh != "" {
		return e.freshSession(t, c), nil
	}
	change := &editor.ListChange{List: e.List, Removed: map[int]bool{}, Added: map[int][]string{}, Within: c.Splices}
	if c.System != nil {
		if e.legacy || e.header.Len() == 0 {
			return nil, errors.New("this rollout has no session_meta to hold a system prompt; make a fresh start, which writes one")
		}
		change.Around = append(change.Around, editor.SetMember(t.Source.Value(e.header), "base_instructions", baseInstructions(*c.System)))
	}
	rest := c
	// A compaction would also replace what a fork has from its parent's file, and the first rollouts had none.
	if c.Folds && !e.legacy && (!t.Rules.Partial || len(t.Compactions) > 0) {
		rest = e.fold(t, c, change)
	}
	e.moveItems(t, rest, change)
	if end := len(e.Entries); e.tokenCount.Len() > 0 {
		change.Added[end] = append(change.Added[end], e.record(t, "event_msg", e.newTokenCount(t, c)))
	}
	e.renumber(change)
	return change.Apply(t.Source), nil
}

// moveItems removes and adds items: as lines, or within the history that a compacted record holds.
func (e *rolloutEditor) moveItems(t *transcript.Transcript, c *transcript.Change, change *editor.ListChange) {
	nested := map[int]*editor.ListChange{} // by entry
	place := func(message int) (*editor.ListChange, int) {
		if message == transcript.None {
			return change, len(e.Entries)
		}
		span := t.Messages[message].Span
		entry := e.IndexOf(span)
		if e.Entries[entry] == span {
			return change, entry
		}
		if nested[entry] == nil {
			history := t.Source.Value(e.Entries[entry]).Get("payload", "replacement_history")
			nested[entry] = &editor.ListChange{List: editor.ListOf(history), Removed: map[int]bool{}, Added: map[int][]string{}}
		}
		if index := nested[entry].IndexOf(span); index != transcript.None {
			return nested[entry], index
		}
		return nil, entry + 1 // the header's base instructions
	}
	for message := range c.Gone {
		if in, index := place(message); in == change && t.Source.Value(e.Entries[index]).Get("type").Is("compacted") {
			summary := t.Blocks[t.Messages[message].First].Body // without the record, all before it would return
			change.Around = append(change.Around, source.Splice{Span: summary, Text: `""`})
		} else if in != nil {
			in.Removed[index] = true
		}
	}
	for _, insert := range c.Inserts {
		item := messageItem(insert.Role, insert.Text)
		in, index := place(insert.Before)
		if in == nil || in == change {
			in = change
			if !e.legacy {
				item = e.record(t, "response_item", item)
			}
		}
		in.Added[index] = append(in.Added[index], item)
	}
	for entry, history := range nested {
		if len(history.Removed)+len(history.Added) > 0 {
			// The client refuses metadata that is not as long as the history, and does without.
			payload := t.Source.Value(e.Entries[entry]).Get("payload")
			change.Around = slices.Concat(change.Around, history.Apply(t.Source),
				transcript.RemoveWithin(payload, payload.Get("replacement_history_metadata").MemberSpan()))
		}
	}
}

// renumber gives added lines an ordinal, and moves those of later lines up where they are in the way.
func (e *rolloutEditor) renumber(change *editor.ListChange) {
	if len(e.ordinals) == 0 {
		return
	}
	next, unnumbered := 0, len(e.Entries)-len(e.ordinals)
	for entry := unnumbered; entry <= len(e.Entries); entry++ {
		for i, line := range change.Added[entry] {
			change.Added[entry][i] = strings.Replace(line, `,"type":`, `,"ordinal":`+strconv.Itoa(next)+`,"type":`, 1)
			next++
		}
		if entry == len(e.Entries) || change.Removed[entry] {
			continue
		}
		if own := e.ordinals[entry-unnumbered]; own.span.Len() > 0 {
			if own.number < next {
				change.Around = append(change.Around, source.Splice{Span: own.span, Text: strconv.Itoa(next)})
			}
			next = max(next, own.number) + 1
		}
	}
}

// record wraps a payload. It takes the rollout's last time, so that the same input gives the same output.
func (e *rolloutEditor) record(t *transcript.Transcript, kind, payload string) string {
	return `{"timestamp":` + e.lastTime(t) + `,"type":"` + kind + `","payload":` + payload + "}"
}

func (e *rolloutEditor) lastTime(t *transcript.Transcript) string {
	return cmp.Or(string(t.Source.Bytes(e.timestamp)), `"1970-01-01T00:00:00.000Z"`)
}

func messageItem(role transcript.Kind, text string) string {
	part := "input_text"
	if role == transcript.Assistant {
		part = "output_text"
	}
	return `{"type":"message","role":"` + role.String() + `","content":[{"type":"` + part + `","text":` + jsonspan.Quote(text) + "}]}"
}

func baseInstructions(text string) string { return `{"text":` + jsonspan.Quote(text) + "}" }
