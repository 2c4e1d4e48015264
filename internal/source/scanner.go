package source

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/jsonspan"
)

const (
	windowSize = 256 << 10
	// Often a scan needs only the first few records, which tell the format.
	firstWindowSize = 32 << 10
	byteOrderMark   = "\xef\xbb\xbf"
	// A value that fails further than this many lines from its start is a
	// broken document and not one torn line of JSONL.
	tornLines = 2
	// After this many lines with no record among them, the input is not JSONL.
	hopelessLines = 100
)

// Problem is something wrong at one place in an input.
type Problem struct {
	Line  int
	Cause string
}

func (p Problem) Error() string { return fmt.Sprintf("line %d: %s", p.Line, p.Cause) }

// Scanner yields the top-level JSON objects and arrays of a source, however they
// are laid out: one document, one a line, pretty-printed or run together. It
// passes over blank lines, comment lines and byte-order marks.
type Scanner struct {
	// Broken lists the lines that were passed over because they are not JSON.
	Broken []Problem

	source *Source
	parser jsonspan.Parser
	record jsonspan.Value
	found  int
	failed int64      // the bytes that failed parses have gone over
	ahead  *readAhead // nil unless lines are parsed ahead
	err    error

	window []byte // the text from offset base on, as far as it has been read
	base   int64
	buffer []byte // the scanner's own memory for the window
	next   int64  // where scanning goes on

	lineOffset int64 // Line counts on from here,
	line       int   // which is on this line
}

// Scan returns a scanner at the start of the text.
func (s *Source) Scan() *Scanner {
	return &Scanner{source: s, window: s.held, line: 1}
}

// Record returns the current record, which is valid until the next call of Next.
func (s *Scanner) Record() jsonspan.Value { return s.record }

// Err returns what ended the scan early.
func (s *Scanner) Err() error {
	if err := s.source.Err(); err != nil {
		return err
	}
	return s.err
}

// Line returns the line of an offset in the current record. It is quickest for
// an offset near the one before.
func (s *Scanner) Line(offset int64) int {
	if offset >= s.lineOffset {
		s.line += bytes.Count(s.window[s.lineOffset-s.base:offset-s.base], []byte("\n"))
	} else {
		s.line -= bytes.Count(s.window[offset-s.base:s.lineOffset-s.base], []byte("\n"))
	}
	s.lineOffset = offset
	return s.line
}

// Next moves to the next record and reports whether there is one.
func (s *Scanner) Next() bool {
	for s.Err() == nil && s.next < s.source.size {
		if s.ahead != nil && s.takeParsed() {
			return s.err == nil
		}
		rest := s.window[s.next-s.base:]
		switch space := jsonspan.SkipSpace(rest, 0); {
		case space > 0:
			s.next += int64(space)
		case s.next == 0 && len(rest) == 0:
			s.slide(firstWindowSize)
		case len(rest) < len(byteOrderMark) && !s.atEnd():
			s.slide(windowSize)
		case bytes.HasPrefix(rest, []byte(byteOrderMark)):
			s.next += int64(len(byteOrderMark))
		case rest[0] == '#' || bytes.HasPrefix(rest, []byte("//")):
			s.skipLine()
		case rest[0] != '{' && rest[0] != '[':
			s.passOver(Problem{s.Line(s.next), "not a JSON object or array"})
		case s.parse(rest):
			return s.err == nil
		}
	}
	if s.found == 0 && len(s.Broken) > 0 && s.err == nil {
		s.err = s.Broken[0]
	}
	return false
}

func (s *Scanner) parse(rest []byte) bool {
	record, err := s.parser.ParseFirst(rest, s.next)
	switch {
	case err == nil:
		s.accept(record)
		return true
	case err.Truncated && len(rest) >= jsonspan.MaxSize:
		s.err = Problem{s.Line(s.next), "one JSON value is larger than the limit of 2 GiB; save it as JSONL, a message or conversation a line"}
	case err.Truncated && !s.atEnd():
		s.widen(rest)
	default:
		s.reject(rest, err)
	}
	return false
}

func (s *Scanner) accept(record jsonspan.Value) {
	if s.found++; s.found > s.source.MaxParts() {
		s.err = TooMany(s.Line(s.next), s.source.MaxParts(), "records")
	}
	s.record, s.next = record, record.Span().End
}

// widen makes room for a value that runs past the window, of which rest is the start.
func (s *Scanner) widen(rest []byte) {
	switch {
	case len(rest) < windowSize/2:
		s.slide(windowSize)
	case bytes.IndexByte(rest, '\n') < 0:
		s.slide(s.source.lineEnd(s.next+int64(len(rest))) - s.next)
	case s.found == 0: // most likely the file's one document
		s.slide(s.source.size)
	default:
		s.slide(4 * int64(len(rest)))
	}
}

func (s *Scanner) reject(rest []byte, err *jsonspan.SyntaxError) {
	cause := cmp.Or(usualMistake(rest[:err.Offset-s.next], rest[err.Offset-s.next:]), err.Cause)
	start, first, last := s.next, s.Line(s.next), s.Line(err.Offset)
	column := err.Offset - s.next - int64(bytes.LastIndexByte(rest[:err.Offset-s.next], '\n'))
	prettyPrinted := len(rest) > 1 && (rest[1] == '\n' || rest[1] == '\r')
	if err.OverLimit || s.found == 0 && (prettyPrinted || last-first > tornLines) {
		s.err = Problem{last, fmt.Sprintf("%s (column %d, offset %d)", cause, column, err.Offset)}
		return
	}
	if last > first {
		cause = "the JSON is truncated: it is not finished on this line"
	}
	s.passOver(Problem{first, fmt.Sprintf("%s (offset %d)", cause, err.Offset)})
	if s.failed += err.Offset - start; s.failed > maxRetries*s.source.size+freeRetries && s.err == nil {
		s.giveUp("too many lines open a value that is never finished")
	}
	// The indented lines of a broken value are not records of their own.
	for s.next <= err.Offset && s.next-s.base < int64(len(s.window)) && strings.IndexByte(" \t}]", s.window[s.next-s.base]) >= 0 {
		s.skipLine()
	}
}

// usualMistake names what is wrong between two texts where JSON was expected, if it is a common fault.
func usualMistake(before, at []byte) string {
	opens := func(openings ...string) bool {
		return slices.ContainsFunc(openings, func(opening string) bool { return bytes.HasPrefix(at, []byte(opening)) })
	}
	switch {
	case opens("'", "None", "True", "False", "HumanMessage(", "SystemMessage(", "AIMessage("):
		return "this is a Python repr, not JSON; save it with json.dump"
	case opens("NaN", "Infinity"):
		return "JSON has no NaN or Infinity; put null in its place"
	case opens("]", "}") && bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")):
		return "JSON allows no comma before a closing bracket; remove it"
	}
	return ""
}

func (s *Scanner) passOver(problem Problem) {
	if len(s.Broken) == 0 || s.Broken[len(s.Broken)-1].Line != problem.Line {
		s.Broken = append(s.Broken, problem)
	}
	if s.found == 0 && len(s.Broken) >= hopelessLines {
		s.err = s.Broken[0]
	} else if len(s.Broken) > maxBroken {
		s.giveUp(fmt.Sprintf("more than %d lines are broken", maxBroken))
	}
	s.skipLine()
}

// giveUp ends the scan because of the broken lines so far.
func (s *Scanner) giveUp(reason string) {
	s.err = fmt.Errorf("%w: %s; the first is %w", ErrOverLimit, reason, s.Broken[0])
}

func (s *Scanner) skipLine() {
	for s.source.Err() == nil {
		rest := s.window[s.next-s.base:]
		if i := bytes.IndexByte(rest, '\n'); i >= 0 {
			s.next += int64(i) + 1
			return
		}
		s.next += int64(len(rest))
		if s.atEnd() {
			return
		}
		s.slide(windowSize)
	}
}

func (s *Scanner) atEnd() bool { return s.base+int64(len(s.window)) == s.source.size }

// slide moves the window to start at s.next, with up to size bytes in it.
func (s *Scanner) slide(size int64) {
	s.moveWindow(s.next, nil)
	end := min(s.next+min(size, jsonspan.MaxSize), s.source.size)
	s.buffer = s.source.read(jsonspan.Span{Start: s.next, End: end}, s.buffer)
	s.window = s.buffer
}

// moveWindow makes the window a text that starts at base and reaches at least to s.next.
func (s *Scanner) moveWindow(base int64, text []byte) {
	s.Line(s.next)
	s.base, s.window = base, text
}

// lineEnd returns the offset after the first line feed from offset on, or the size of the text.
func (s *Source) lineEnd(offset int64) int64 {
	var buf []byte
	for chunk := int64(4 << 10); offset < s.size && s.Err() == nil; chunk = firstWindowSize {
		buf = s.read(jsonspan.Span{Start: offset, End: min(offset+chunk, s.size)}, buf)
		if i := bytes.IndexByte(buf, '\n'); i >= 0 {
			return offset + int64(i) + 1
		}
		offset += int64(len(buf))
	}
	return s.size
}

// WithLineEnd extends a record's span over the line end that directly follows it.
func (s *Source) WithLineEnd(span jsonspan.Span) jsonspan.Span {
	after := s.Bytes(jsonspan.Span{Start: span.End, End: min(span.End+2, s.size)})
	for _, ending := range []string{"\r\n", "\n"} {
		if bytes.HasPrefix(after, []byte(ending)) {
			span.End += int64(len(ending))
			break
		}
	}
	return span
}
