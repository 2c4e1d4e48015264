// Package reader says what a format is, and holds what the readers of several formats share.
package reader

import (
	"io"
	"iter"

	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/model"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// Format describes one way to store a history: a list of entries, which are the
// items of an array or the records of a file, and perhaps a request around them.
type Format struct {
	Name   string
	Vendor model.Vendor // whose model to assume where none is named
	Rules  transcript.Rules

	// Claims says how sure the format is that an entry is its own, and ClaimsRequest that a request is.
	Claims        func(entry jsonspan.Value) Claim
	ClaimsRequest func(request jsonspan.Value) Claim // optional
	// Holds returns the list of entries of a document that is certainly this format's own, or a missing value. It is optional.
	Holds func(document jsonspan.Value) jsonspan.Value
	// Sent returns the part of an entry that is meant for the model. It is optional: by default that is all of it.
	Sent func(entry jsonspan.Value) jsonspan.Value
	// OrdersEntries says that the reader, and not the order of the file, decides what is live.
	OrdersEntries bool
	// NewReader starts on a history. Request is missing where there is none.
	NewReader func(b *transcript.Builder, request jsonspan.Value) Reader

	// Overview, if set, reads the two ends of a client's log.
	Overview func(*OverviewReader, *io.SectionReader) Overview
	// RecordedUsage, if set, returns the splices that put the provider's usage back wherever the editor rewrote it.
	RecordedUsage func(*transcript.Transcript) []source.Splice

	// A trace has no reader. Opens recognises its first record, and Runs reads the file. One that yields no run is something else.
	Opens func(record jsonspan.Value) bool
	Runs  func(*source.Scanner) iter.Seq[Run]
}

// Reader turns the entries of one history into messages and blocks.
type Reader interface {
	// Entry reads the next entry, which is valid only during the call.
	Entry(v jsonspan.Value)
	// Close returns what edits the history, or nil if it is read only.
	Close(entries *editor.List) transcript.Editor
}

// Claim is how sure a format is that something is its own.
type Claim uint8

// The claims, from the weakest.
const (
	NotMine  Claim = iota
	Possible       // legal here, as in other formats
	Likely         // more usual here than elsewhere
	Certain        // no other format has it
	Dialect        // certain, and a variant of a format that may be certain of it too
)

// If returns the claim where a condition holds, and otherwise NotMine.
func (c Claim) If(holds bool) Claim {
	if holds {
		return c
	}
	return NotMine
}

// ClaimsNothing is for a format that is recognised only as a whole.
func ClaimsNothing(jsonspan.Value) Claim { return NotMine }

// ReadOnly is the Reader of a format that is never rewritten, and in which each entry can be read by itself.
type ReadOnly func(entry jsonspan.Value)

// Entry implements Reader.
func (read ReadOnly) Entry(v jsonspan.Value) { read(v) }

// Close implements Reader.
func (ReadOnly) Close(*editor.List) transcript.Editor { return nil }

// Run is one conversation of a trace.
type Run struct {
	Name string
	// Messages is each of its messages once, as JSON. The transcript has this text as its source.
	Messages []byte
	LineAt   func(offset int64) int // in the file, of the message that is being read
	// Read builds the transcript. It has the messages read, in whichever format each is, by the function that it is given.
	Read func(b *transcript.Builder, message func(jsonspan.Value))
}

// SentMessage is the part of a client's record that a model is sent, where that is its message.
func SentMessage(record jsonspan.Value) jsonspan.Value {
	message, kind := record.Get("message"), record.Get("type")
	if message.IsObject() {
		return message
	}
	if kind.Is("user") || kind.Is("assistant") || kind.Is("message") || IsToolRecord(kind.Bytes()) {
		return record
	}
	return jsonspan.Value{}
}

// IsToolRecord recognises, by its type, a record in which a client's fork keeps calls or results.
func IsToolRecord(kind []byte) bool {
	return KeyHas(kind, "tool", "function") && KeyHas(kind, "call", "result", "output", "response")
}

// SentNothing is for a log whose reader counts unknown content itself, or whose records are mostly for display.
func SentNothing(jsonspan.Value) jsonspan.Value { return jsonspan.Value{} }

// ClaimsDialect returns the claims of a format whose messages are plain but for the signs that shows looks for.
func ClaimsDialect(shows func(message jsonspan.Value) bool) func(jsonspan.Value) Claim {
	return func(entry jsonspan.Value) Claim {
		plain := ClaimsPlain(entry)
		if plain != NotMine && shows(entry) {
			return Dialect
		}
		return plain
	}
}

// ClaimsPlain is the claim of a dialect on a message that shows nothing of it.
func ClaimsPlain(entry jsonspan.Value) Claim {
	_, ok := RoleOf(entry)
	return Possible.If(ok && entry.Get("content").Exists())
}
