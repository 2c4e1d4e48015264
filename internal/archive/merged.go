package archive

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/format/editor"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/transcript"
)

// undoMerged undoes the ledgers that a program has merged with the messages beside them, as frameworks do with turns of one role.
// It parts those messages again, and leaves them as they are unless something then comes back.
func (r *restorer) undoMerged(file *format.File) (changed bool, err error) {
	var splices []source.Splice
	for _, entries := range entriesOf(file) {
		for _, e := range entries {
			if e.t.Rules.SavedByClient() || e.ledger == 0 && !slices.ContainsFunc(e.blocks, func(block int) bool { return hasMergedLedger(e.t, block) }) {
				continue
			}
			span, separator := e.list.Entries[e.index], ","
			if e.list.Array.Len() == 0 {
				separator = file.Source.Newline()
			}
			if messages := unmerged(file.Source.Value(span)); len(messages) > 1 {
				splices = append(splices, source.Splice{Span: span, Text: strings.Join(messages, separator)})
			}
		}
	}
	if len(splices) == 0 || len(r.patches) == 0 {
		return false, nil
	}
	merged := r.Restored
	r.setText(r.Text.Spliced(splices))
	if file, err = format.Read(r.Text, r.options); err == nil {
		changed, err = r.undoByContent(file)
	}
	if !changed {
		r.Restored = merged
	}
	return changed, err
}

// hasMergedLedger reports whether a block is the user's words with a ledger among them. In a client's log, that could only be a quotation.
func hasMergedLedger(t *transcript.Transcript, block int) bool {
	return t.Blocks[block].Kind == transcript.User && !t.Rules.SavedByClient() && slices.ContainsFunc(placeholder.SplitFolds(t.Text(block)), isLedger)
}

func isLedger(text string) bool {
	_, _, ok := placeholder.ParseFold(text)
	return ok
}

// unmerged returns copies of a message: one for each ledger in it, and one for each stretch of its other content.
func unmerged(message jsonspan.Value) (messages []string) {
	content := contentOf(message)
	add := func(json string) {
		messages = append(messages, editor.Spliced(message, source.Splice{Span: content.Span(), Text: json}))
	}
	if content.IsString() {
		for _, piece := range placeholder.SplitFolds(content.Str()) {
			add(jsonspan.Quote(piece))
		}
	}
	var parts []string
	flush := func() {
		if parts != nil {
			add("[" + strings.Join(parts, ",") + "]")
		}
		parts = nil
	}
	for part := range content.Items() {
		text := part.Get("text")
		pieces := placeholder.SplitFolds(text.Str())
		if !slices.ContainsFunc(pieces, isLedger) {
			parts = append(parts, string(part.Raw()))
			continue
		}
		for _, piece := range pieces {
			json := editor.Spliced(part, source.Splice{Span: text.Span(), Text: jsonspan.Quote(piece)})
			if isLedger(piece) {
				flush()
				add("[" + json + "]")
			} else {
				parts = append(parts, json)
			}
		}
	}
	flush()
	return messages
}

// contentOf finds a message's content, which a framework may keep in an inner object.
func contentOf(message jsonspan.Value) jsonspan.Value {
	for key, member := range message.Members() {
		if string(key) == "content" || string(key) == "parts" {
			return member
		} else if inner := contentOf(member); inner.Exists() {
			return inner
		}
	}
	return jsonspan.Value{}
}
