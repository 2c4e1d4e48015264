package source

import (
	"bytes"
	"slices"
	"sync"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/parallel"
)

const (
	chunkSize = 128 << 10
	// overhang is how far beyond its chunk a line may run and still be parsed with it.
	overhang = 128 << 10
)

// chunk is a stretch of the text, with the records on the lines that start in it. A record's parse depends only on where
// it starts, so the scanner can take these in place of its own. Whatever is unusual is left out, for the scanner to meet.
type chunk struct {
	end     int64  // of the stretch
	text    []byte // from the byte before the stretch to the end of its last line, within the overhang; nil if it could not be read
	base    int64  // the offset of text
	records []jsonspan.Value
	taken   int // how many of them the scanner is past

	parser jsonspan.Parser
	buffer []byte
}

var chunks = sync.Pool{New: func() any { return new(chunk) }}

func (s *Source) parseChunk(start int64) *chunk {
	c := chunks.Get().(*chunk)
	c.base, c.end, c.records, c.taken = max(0, start-1), start+chunkSize, c.records[:0], 0
	if c.text = s.readChunk(c); c.text == nil {
		return c
	}
	c.parser.Reset(c.text, c.base)
	for at := 0; ; {
		if at > 0 || start > 0 {
			rest := bytes.IndexByte(c.text[at:], '\n')
			if rest < 0 {
				return c
			}
			at += rest + 1
		}
		if c.base+int64(at) >= c.end || at == len(c.text) {
			return c
		}
		if c.text[at] != '{' {
			at = max(at, 1)
			continue
		}
		record, err := c.parser.ParseAt(at)
		if err != nil {
			return c
		}
		c.records, at = append(c.records, record), int(record.Span().End-c.base)
	}
}

// readChunk returns nil on a failure. The scanner will then read the text again, and say why it cannot.
func (s *Source) readChunk(c *chunk) []byte {
	most := int(min(c.end+overhang, s.size) - c.base)
	if s.stream == nil {
		return s.held[c.base:][:most]
	}
	c.buffer = slices.Grow(c.buffer[:0], 1+chunkSize+overhang)
	lastByte := int(c.end-c.base) - 1
	for more := 4 << 10; ; more *= 4 { // until the last line is whole
		from := len(c.buffer)
		c.buffer = c.buffer[:min(most, lastByte+more)]
		if n, _ := s.stream.ReadAt(c.buffer[from:], c.base+int64(from)); from+n < len(c.buffer) {
			return nil
		}
		if len(c.buffer) == most || bytes.IndexByte(c.buffer[max(from, lastByte):], '\n') >= 0 {
			return c.buffer
		}
	}
}

func (c *chunk) release() {
	if c != nil {
		c.text = nil
		c.parser.Reset(nil, 0)
		chunks.Put(c)
	}
}

// readAhead is the chunks that are being parsed for a scanner.
type readAhead struct {
	queue   parallel.Queue[*chunk]
	queued  int64 // where the next chunk to be queued starts
	current *chunk
}

// ScanAhead is Scan for reading a text of JSONL to its end: idle cores parse the lines ahead of the scanner.
// Call Close when done.
func (s *Source) ScanAhead() *Scanner {
	scanner := s.Scan()
	if !s.sequential && s.size > chunkSize {
		scanner.ahead = new(readAhead)
	}
	return scanner
}

// Close waits until nothing more reads ahead. It invalidates the current record.
func (s *Scanner) Close() {
	if s.ahead == nil {
		return
	}
	s.leaveChunk()
	for !s.ahead.queue.Empty() {
		s.ahead.queue.Take().release()
	}
	s.ahead = nil
}

// takeParsed moves to the record at s.next, if that was parsed ahead.
func (s *Scanner) takeParsed() bool {
	a := s.ahead
	for a.current == nil || s.next >= a.current.end {
		if s.source.stream != nil || parallel.HasIdleCore() {
			for a.queued = max(a.queued, s.next); !a.queue.Full() && a.queued < s.source.size; a.queued += chunkSize {
				start := a.queued
				a.queue.Add(func() *chunk { return s.source.parseChunk(start) })
			}
		}
		if s.leaveChunk(); a.queue.Empty() {
			return false
		}
		a.current = a.queue.Take()
	}
	c := a.current
	if c.text == nil {
		return false
	}
	for c.taken < len(c.records) && c.records[c.taken].Span().Start < s.next {
		c.taken++
	}
	found := c.taken < len(c.records) && c.records[c.taken].Span().Start == s.next
	if s.source.stream != nil && (found || len(s.window) == 0) {
		s.moveWindow(c.base, c.text)
	}
	if found {
		s.accept(c.records[c.taken])
	}
	return found
}

func (s *Scanner) leaveChunk() {
	if s.source.stream != nil {
		s.moveWindow(s.next, nil)
	}
	s.ahead.current.release()
	s.ahead.current = nil
}
