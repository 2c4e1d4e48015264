package reader

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
)

// Overview is what the two ends of a client's log say about its session. Any of it may be missing.
type Overview struct {
	ID     string
	Folder string // where the client was started
	// FolderHash is the SHA-256 of that, in hex, where the log has no more.
	FolderHash string
	// UserTitle is the name that the user gave the session, and Title the one that the client made up.
	UserTitle, Title string
	Prompt           string // the user's first words
	Subagent         bool
	Parent           string    // the id of the session that started a subagent, where it differs from ID
	Updated          time.Time // of the last record
	Tokens           int       // the context, by the last recorded usage
}

// The sizes that an OverviewReader reads in.
const (
	headBytes = 8 << 10
	// TailBytes is how far back Claude Code's own picker looks for a title, which the client therefore repeats.
	TailBytes = 64 << 10
	// mostEndBytes bounds the reading of one end. One line can hold a pasted image.
	mostEndBytes = 4 << 20
)

// OverviewReader reads the first and last lines of logs, one log at a time, and reuses its memory.
// A log that is damaged or of another format gives an Overview with less in it, and no error.
type OverviewReader struct {
	// Wanted, if set, spares the rest of the reading once a log's folder is known and is not wanted.
	Wanted func(folder string) bool

	buffer []byte
	lines  [][]byte
	parser jsonspan.Parser
}

// Unwanted reports whether the rest of a log need not be read, now that its folder is known.
func (r *OverviewReader) Unwanted(o *Overview) bool { return r.Wanted != nil && !r.Wanted(o.Folder) }

// Parse returns a line's record, which is missing if the line is not JSON and valid until the next call.
func (r *OverviewReader) Parse(line []byte) jsonspan.Value {
	record, _ := r.parser.Parse(bytes.TrimPrefix(line, []byte("\ufeff")), 0)
	return record
}

func (r *OverviewReader) room(size int) []byte {
	r.buffer = slices.Grow(r.buffer[:0], size)
	return r.buffer[:size:size]
}

// Forward yields the lines at the start of a log.
func (r *OverviewReader) Forward(log *io.SectionReader) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		lines := bufio.NewScanner(io.NewSectionReader(log, 0, mostEndBytes))
		lines.Buffer(r.room(headBytes), mostEndBytes)
		for lines.Scan() {
			if !yield(lines.Bytes()) {
				return
			}
		}
	}
}

// Backward yields the lines at the end of a log, the last first, each with the number of bytes that follow it.
// Ledgers are not counted, or a fold would push a title out of reach.
func (r *OverviewReader) Backward(log *io.SectionReader) iter.Seq2[[]byte, int64] {
	return func(yield func([]byte, int64) bool) {
		end, following := log.Size(), int64(0)
		for window := int64(headBytes); end > 0 && log.Size()-end+window <= mostEndBytes; {
			start := max(0, end-window)
			text := r.room(int(end - start))
			if n, _ := log.ReadAt(text, start); n < len(text) {
				return
			}
			r.lines = slices.AppendSeq(r.lines[:0], bytes.Lines(text))
			whole := r.lines
			if start > 0 {
				whole = whole[1:]
			}
			for _, line := range slices.Backward(whole) {
				if !yield(line, following) {
					return
				}
				if end -= int64(len(line)); !LineHas(line, `"<ledger winnow=`) {
					following += int64(len(line))
				}
			}
			if window = max(window, TailBytes/2); len(whole) == 0 {
				window *= 2
			}
		}
	}
}

// NoteTime takes the time of the first record, in backward order, that has one.
func (o *Overview) NoteTime(record jsonspan.Value) {
	if o.Updated.IsZero() {
		o.Updated = TimeOf(record.Get("timestamp"))
	}
}

// LineHas spares parsing a line that cannot be the one looked for.
func LineHas(line []byte, text string) bool { return bytes.Contains(line, []byte(text)) }

// TypedText returns the first of a message's texts that the user wrote, without what the client put around it.
func TypedText(content jsonspan.Value) string {
	for part := range content.Items() {
		if words := TypedText(part.Get("text")); words != "" {
			return words
		}
	}
	if agent.IsInjected(content.Bytes()) {
		return ""
	}
	return agent.OwnWords(content.Str())
}
