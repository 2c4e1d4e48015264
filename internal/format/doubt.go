package format

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/format/reader"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// Unread content is a large part of a history from largeShare on, or from mostShare where it is under largeTokens.
const (
	largeShare  = 0.2
	mostShare   = 0.6
	largeTokens = 200
	leastTokens = 10
)

// Understood returns an error if a history of the file was not understood well enough to be rewritten or summed up.
func (f *File) Understood() error {
	for _, t := range f.Transcripts {
		if t.Doubt != "" {
			return errors.New(f.doubtOf(t) + "; so nothing was written")
		}
	}
	return nil
}

func (f *File) doubtOf(t *transcript.Transcript) string {
	if label := strings.TrimPrefix(t.Name, f.Source.Name); label != "" {
		return "conversation " + display.Line(label) + " was not understood: " + t.Doubt
	}
	return "not understood: " + t.Doubt
}

// doubts words the first few histories that were not understood.
func (f *File) doubts() (doubts []string) {
	for _, t := range f.Transcripts {
		if t.Doubt != "" {
			doubts = append(doubts, f.doubtOf(t))
		}
	}
	return firstFew(doubts, 3, "%d more conversations were not understood")
}

// firstFew returns at most so many lines, and then one that counts the rest.
func firstFew(lines []string, most int, rest string) []string {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most], fmt.Sprintf(rest, len(lines)-most))
}

// unknownBlocks names the blocks of types that their format does not have, in the histories that were understood all the same.
func (f *File) unknownBlocks() []string {
	var unknown unreadParts
	for _, t := range f.Transcripts {
		for i := range t.Blocks {
			b := &t.Blocks[i]
			if _, isField := b.Shape.(unreadShape); b.Kind != transcript.Other || isField || t.Doubt != "" {
				continue
			}
			if name := nameOfUnread(t, b); name != "" {
				unknown.add(name, b.Line, b.Tokens)
			}
		}
		for _, u := range t.Unplaced {
			if name := recordName(t, u.Span); name != "" && t.Doubt == "" {
				unknown.add(name, u.Line, u.Tokens)
			}
		}
	}
	if len(unknown.parts) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("about %s tokens are of an unknown kind, and are only counted: %s", display.Tokens(unknown.total), &unknown)}
}

// raiseDoubts sets Doubt on the histories whose figures cannot be trusted.
func (f *File) raiseDoubts() {
	for _, t := range f.Transcripts {
		t.Doubt = cmp.Or(t.Doubt, unreadDoubt(t), t.UsageDoubt(), f.skippedRecordsDoubt(t))
	}
	if first := f.Transcripts[0]; first.Doubt == "" {
		first.Doubt = f.outsideDoubt()
	}
}

// unreadPart adds up the unread content that goes by one name.
type unreadPart struct {
	name         string
	line, tokens int
}

type unreadParts struct {
	parts []unreadPart
	total int
}

func (u *unreadParts) add(name string, line, tokens int) {
	const mostNames = 100
	u.total += tokens
	if i := slices.IndexFunc(u.parts, func(p unreadPart) bool { return p.name == name }); i >= 0 {
		u.parts[i].tokens += tokens
	} else if len(u.parts) < mostNames {
		u.parts = append(u.parts, unreadPart{name, line, tokens})
	}
}

// String names the largest parts, each with the line where it first stands.
func (u *unreadParts) String() string {
	slices.SortStableFunc(u.parts, func(a, b unreadPart) int { return b.tokens - a.tokens })
	var names []string
	for _, p := range u.parts {
		names = append(names, fmt.Sprintf("%s (line %d)", p.name, p.line))
	}
	return strings.Join(firstFew(names, 5, "and %d more"), ", ")
}

func unreadDoubt(t *transcript.Transcript) string {
	var unread unreadParts
	all, beside := 0, 0
	for i := range t.Blocks {
		b := &t.Blocks[i]
		all += b.OriginalTokens()
		if b.Kind != transcript.Other && !b.Undecoded {
			continue
		}
		if name := nameOfUnread(t, b); name != "" {
			unread.add(name, b.Line, b.Tokens-b.MediaTokens)
			if t.Messages[b.Message].Span == b.Body { // auditRequest makes a message of each field beside the list
				beside += b.Tokens - b.MediaTokens
			}
		}
	}
	for _, u := range t.Unplaced {
		all += u.Tokens
		unread.add(cmp.Or(fieldName(t, u.Span), recordName(t, u.Span), "entries in an unknown form"), u.Line, u.Tokens)
	}
	share := float64(unread.total) / float64(max(all, 1))
	if unread.total < leastTokens || share < largeShare || unread.total < largeTokens && share < mostShare {
		return ""
	}
	doubt := fmt.Sprintf("%.0f%% of it (about %s tokens) is content that the %s format does not have: %s",
		100*share, display.Tokens(unread.total), t.Format, &unread)
	if beside == unread.total {
		doubt += "; if the model is sent only the messages, name them with --path"
	}
	return doubt
}

// nameOfUnread says what a block is in the file's own terms. It returns "" for the few that are known, but have no kind of their own.
func nameOfUnread(t *transcript.Transcript, b *transcript.Block) string {
	if b.Undecoded {
		return fmt.Sprintf("%s blocks in an unknown form", b.Kind)
	}
	if reader.IsStoredParts(t.Source.Value(b.Body)) {
		return "message parts stored as JSON inside a string"
	}
	if name := fieldName(t, b.Span); name != "" {
		return name
	}
	v := t.Source.Value(b.Span)
	switch kind := v.GetAny("type", "kind", "part_kind"); string(kind.Bytes()) {
	case "mcp_list_tools", "mcp_approval_request", "mcp_approval_response", "additional_tools", "item_reference",
		"search_result", "document", "container_upload", "tool_reference", "tool_addition", "tool_removal":
		return ""
	case "":
	default:
		return "parts of the type " + quoted(kind.Bytes())
	}
	if role := v.Get("role"); role.IsString() {
		return "messages of the role " + quoted(role.Bytes())
	}
	for key := range v.Members() {
		if slices.Contains([]string{"guardContent", "citationsContent", "searchResult", "toolAddition", "toolRemoval"}, string(key)) { // Bedrock's
			return ""
		}
		return "parts that open with " + quoted(key)
	}
	return "parts in an unknown form"
}

// fieldName names the object member at span, and returns "" if an array item stands there.
func fieldName(t *transcript.Transcript, span jsonspan.Span) string {
	const longestKey = 200
	head := t.Source.Bytes(jsonspan.Span{Start: span.Start, End: min(span.End, span.Start+longestKey)})
	if rest, isKey := bytes.CutPrefix(head, []byte(`"`)); isKey {
		if key, after, _ := bytes.Cut(rest, []byte(`"`)); bytes.HasPrefix(bytes.TrimSpace(after), []byte(":")) {
			return "the field " + quoted(key)
		}
		return "bare strings"
	}
	return ""
}

// recordName names the record at span by its type, and returns "" if something else stands there.
func recordName(t *transcript.Transcript, span jsonspan.Span) string {
	if fieldName(t, span) != "" {
		return ""
	}
	if kind := t.Source.Value(span).Get("type"); kind.IsString() {
		return "records of the type " + quoted(kind.Bytes())
	}
	return ""
}

func quoted(name []byte) string { return fmt.Sprintf("%.40q", name) }

// skippedRecordsDoubt is for a client's log, whose unknown records are taken to be for display. That no longer
// holds if the conversation lacks its responses or most of its results, and such records could be them.
func (f *File) skippedRecordsDoubt(t *transcript.Transcript) string {
	const leastUnanswered, leastSkipped = 2, 100
	calls, unanswered, read := 0, 0, 0
	counted := map[string]bool{} // by id, since a compaction can repeat a call
	for i := range t.Blocks {
		b := &t.Blocks[i]
		if read += b.OriginalTokens(); b.Kind == transcript.ToolUse && !b.Server {
			if calls++; b.Pair == transcript.None && (b.ID == "" || !counted[b.ID]) {
				unanswered, counted[b.ID] = unanswered+1, true
			}
		}
	}
	isLog := t.Rules.SavedByClient() && len(f.found) == 0
	if !isLog || len(t.Steps) > 0 && (unanswered < leastUnanswered || unanswered <= calls/2) {
		return ""
	}
	var skipped unreadParts
	next := 0
	for scanner := f.Source.Scan(); scanner.Next(); {
		record := scanner.Record()
		for next < len(t.Messages) && t.Messages[next].Span.Start < record.Span().Start {
			next++
		}
		kind, wasRead := record.Get("type").Bytes(), next < len(t.Messages) && t.Messages[next].Span.Start < record.Span().End
		if size := newContent(record, nil); !wasRead && size >= leastBesideContent && (len(kind) > 0 || len(t.Blocks) == 0) && !isBookkeeping(kind) {
			skipped.add("records of the type "+quoted(kind), scanner.Line(record.Span().Start), size/4)
		}
	}
	if skipped.total < leastSkipped || float64(skipped.total) < largeShare*float64(read+skipped.total) {
		return ""
	}
	return fmt.Sprintf("responses or results are missing, and about %s tokens are in records that the %s format does not have: %s",
		display.Tokens(skipped.total), t.Format, &skipped)
}

// isBookkeeping recognises, by its type, a record that clients keep for themselves.
func isBookkeeping(kind []byte) bool {
	return string(kind) == "event_msg" || reader.KeyHas(kind, "session", "system", "context", "state", "snapshot", "progress", "attachment", "queue", "hook",
		"permission", "prompt", "summary", "title", "info", "error", "stream", "start", "custom")
}

// noteFound notes the parts of a document that belong to a history, whose request has just been read.
func (f *File) noteFound(b *transcript.Builder, h history) {
	if h.key != "" { // all that stands beside it has been looked at
		f.found = append(f.found, h.parent.Span())
		return
	}
	f.found = append(f.found, h.value.Span())
	for _, message := range b.Messages {
		f.found = append(f.found, message.Span)
	}
}

// outsideDoubt looks at what a document holds apart from the histories that were found in it by searching.
// If that is most of its content, they may be fragments of a history in a form that is not known.
func (f *File) outsideDoubt() string {
	inside := 0
	for _, span := range f.found {
		inside += span.Len()
	}
	if len(f.found) == 0 || len(f.path) > 0 || int64(inside) > f.Source.Size()/2 {
		return ""
	}
	slices.SortStableFunc(f.found, func(a, b jsonspan.Span) int { return cmp.Compare(a.Start, b.Start) })
	a := auditor{covered: f.found}
	var outside unreadParts
	var visit func(key []byte, v jsonspan.Value)
	scanner := f.Source.Scan()
	visit = func(key []byte, v jsonspan.Value) {
		switch span, touched := a.firstCovered(v); {
		case touched && span == v.Span():
		case !touched && key != nil:
			outside.add("the field "+quoted(key), scanner.Line(v.Span().Start), newContent(v, nil)/4)
		default:
			for item := range v.Items() {
				visit(key, item)
			}
			for key, member := range v.Members() {
				if !isAboutTheRun(key) && !reader.KeyHas(key, "task") {
					visit(key, member)
				} else if _, touched := a.firstCovered(member); touched {
					visit(key, member)
				}
			}
		}
	}
	for scanner.Next() {
		visit(nil, scanner.Record())
	}
	if outside.total < largeTokens || outside.total < inside/4 {
		return ""
	}
	return fmt.Sprintf("most of the file (about %s tokens) is outside the messages that were found: %s; if they are the whole history, name them with --path",
		display.Tokens(outside.total), &outside)
}
