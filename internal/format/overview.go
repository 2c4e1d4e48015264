package format

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/jsonspan"
)

// Overview is what the two ends of a client's log say about its session. Any of it may be missing.
type Overview struct {
	ID     string
	Folder string // where the client was started
	// UserTitle is the name that the user gave the session, and Title the one that the client made up.
	UserTitle, Title string
	Prompt           string // the user's first words
	Subagent         bool
	Updated          time.Time // of the last record
	Tokens           int       // the context, by the last recorded usage
}

// The sizes that an OverviewReader reads in.
const (
	headBytes = 8 << 10
	// tailBytes is how far back Claude Code's own picker looks for a title, which the client therefore repeats.
	tailBytes = 64 << 10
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

func (r *OverviewReader) unwanted(o *Overview) bool { return r.Wanted != nil && !r.Wanted(o.Folder) }

// parse returns a line's record, which is missing if the line is not JSON and valid until the next call.
func (r *OverviewReader) parse(line []byte) jsonspan.Value {
	record, _ := r.parser.Parse(bytes.TrimPrefix(line, []byte("\ufeff")), 0)
	return record
}

func (r *OverviewReader) room(size int) []byte {
	r.buffer = slices.Grow(r.buffer[:0], size)
	return r.buffer[:size:size]
}

// forward yields the lines at the start of a log.
func (r *OverviewReader) forward(log *io.SectionReader) iter.Seq[[]byte] {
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

// backward yields the lines at the end of a log, the last first, each with the number of bytes that follow it.
func (r *OverviewReader) backward(log *io.SectionReader) iter.Seq2[[]byte, int64] {
	return func(yield func([]byte, int64) bool) {
		end := log.Size()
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
				if !yield(line, log.Size()-end) {
					return
				}
				end -= int64(len(line))
			}
			if window = max(window, tailBytes/2); len(whole) == 0 {
				window *= 2
			}
		}
	}
}

// Format returns the name of the format that a log's first lines show, or "".
func (r *OverviewReader) Format(log *io.SectionReader) string {
	const mostLines = 100
	d, lines := detector{candidates: formats}, 0
	for line := range r.forward(log) {
		if d.entry(r.parse(line)); d.claim >= certain {
			return d.best.name
		}
		if lines++; lines == mostLines {
			break
		}
	}
	return ""
}

// noteTime takes the time of the first record, in backward order, that has one.
func (o *Overview) noteTime(record jsonspan.Value) {
	if o.Updated.IsZero() {
		o.Updated = timeOf(record.Get("timestamp"))
	}
}

// lineHas spares parsing a line that cannot be the one looked for.
func lineHas(line []byte, text string) bool { return bytes.Contains(line, []byte(text)) }
