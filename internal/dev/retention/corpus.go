// Package retention measures how many of the exact values that an agent went on
// to use are still there after compaction. Real sessions are cut part-way, the
// part before the cut is compacted, and the part after it says what was needed.
package retention

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// Session is a conversation from its start, or from a client's compaction, up to the next one.
type Session struct {
	Path       string
	Kind       string // the corpus's folder for its format
	Repository string // the folder below that, which names where it came from
	Entries    []Entry

	format string
}

// Entry is a text that the model read or wrote.
type Entry struct {
	Kind       transcript.Kind
	Step, Line int
	Text       string // of a call, the strings in its arguments

	// These are set for calls and results.
	ID, Tool  string
	Arguments []byte
	Failed    bool
}

// ReadCorpus reads the files at FOLDER/KIND/REPOSITORY/FILE. It logs and skips those that are no transcripts.
func ReadCorpus(folder string) (sessions []*Session, err error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*", "*", "*"))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		file, err := open(data)
		if err != nil {
			log.Printf("skipping %s: %v", path, err)
			continue
		}
		repository := filepath.Dir(path)
		for _, t := range file.Transcripts {
			for _, entries := range splitAtCompactions(t) {
				sessions = append(sessions, &Session{path, filepath.Base(filepath.Dir(repository)), filepath.Base(repository), entries, t.Format})
			}
		}
	}
	if len(sessions) == 0 {
		return nil, fmt.Errorf("no transcripts at %s", filepath.Join(folder, "KIND", "REPOSITORY", "FILE"))
	}
	return sessions, nil
}

func open(data []byte) (*format.File, error) {
	return format.Open(bytes.NewReader(data), format.Options{})
}

func splitAtCompactions(t *transcript.Transcript) [][]Entry {
	parts := make([][]Entry, len(t.Compactions)+1)
	for i, block := range t.Blocks {
		if entry, ok := entryOf(t, i); ok && block.Step <= len(t.OwnSteps()) {
			part, atCompaction := slices.BinarySearch(t.Compactions, block.Step)
			if atCompaction && !block.FromModel() {
				part++
			}
			parts[part] = append(parts[part], entry)
		}
	}
	for _, entries := range parts {
		slices.SortStableFunc(entries, inSendingOrder)
	}
	return parts
}

// inSendingOrder puts a response before its results, which a log may have between its calls.
func inSendingOrder(a, b Entry) int {
	rank := func(e Entry) transcript.Kind {
		if e.Kind < transcript.Assistant {
			return transcript.Other
		}
		return e.Kind
	}
	return cmp.Or(cmp.Compare(a.Step, b.Step), cmp.Compare(rank(a), rank(b)))
}

// entryOf leaves out thinking, tools' definitions and calls that were never answered.
func entryOf(t *transcript.Transcript, i int) (entry Entry, ok bool) {
	block := &t.Blocks[i]
	entry = Entry{Kind: block.Kind, Step: block.Step, Line: block.Line, Tool: block.Tool, Failed: block.IsError}
	switch block.Kind {
	case transcript.Thinking, transcript.Tools, transcript.Other:
		return entry, false
	case transcript.ToolUse:
		arguments := t.Arguments(i)
		entry.ID, entry.Text, entry.Arguments = fmt.Sprintf("toolu_%05d", i), string(appendLeaves(nil, arguments)), arguments.AppendCompact(nil)
		if !arguments.IsObject() {
			entry.Arguments = fmt.Appendf(nil, `{"input":%s}`, entry.Arguments)
		}
		return entry, block.Pair != transcript.None
	case transcript.ToolResult:
		entry.ID, entry.Text = fmt.Sprintf("toolu_%05d", block.Pair), strings.Clone(t.Text(i))
		return entry, block.Pair != transcript.None
	}
	entry.Text = strings.Clone(t.Text(i))
	return entry, strings.TrimSpace(entry.Text) != ""
}

// appendLeaves appends the strings and numbers in a value, one on a line, without their keys.
func appendLeaves(text []byte, v jsonspan.Value) []byte {
	switch {
	case v.IsString():
		return append(v.AppendText(text), '\n')
	case !v.IsArray() && !v.IsObject():
		return append(append(text, v.Raw()...), '\n')
	}
	for item := range v.Items() {
		text = appendLeaves(text, item)
	}
	for _, member := range v.Members() {
		text = appendLeaves(text, member)
	}
	return text
}
