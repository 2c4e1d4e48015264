package terminal

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const escape = "\x1b"

// Plain removes escape codes, and all but the last state of a progress line. A line that
// was overwritten with other words stays, on a line of its own, and so does a link's address.
func Plain(text string) string {
	if !strings.Contains(text, escape) && strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	s := screen{rows: make([]row, 1, 1+strings.Count(text, "\n"))}
	for text != "" {
		at := strings.IndexAny(text, "\r\n"+escape)
		if at < 0 {
			s.drawn.WriteString(text)
			break
		}
		s.drawn.WriteString(text[:at])
		switch text = text[at:]; {
		case text[0] == '\n':
			s.lineFeed("\n")
			text = text[1:]
		case strings.HasPrefix(text, "\r\n"):
			s.lineFeed("\r\n")
			text = text[2:]
		case text[0] == '\r':
			s.carriageReturn()
			text = text[1:]
		default:
			text = s.obey(text[1:])
		}
	}
	return s.text()
}

// screen follows the cursor from row to row. Unlike a terminal, it remembers what was overwritten.
type screen struct {
	rows   []row
	cursor int
	drawn  strings.Builder // since the cursor last went to the start of a row
	link   string          // the address of the link that is open
}

type row struct {
	frames []string // what it has shown, in order
	ending string
	// redrawn says that the program erased the row or went back to it, which a file with CR for its line ends never does.
	redrawn bool
}

// endFrame puts what was drawn in its row, in place of an earlier state of the same line.
func (s *screen) endFrame() {
	r, frame := &s.rows[s.cursor], s.drawn.String()
	s.drawn.Reset()
	switch last := len(r.frames) - 1; {
	case frame == "" || last >= 0 && strings.TrimSpace(frame) == "":
	case last >= 0 && (r.redrawn || progresses(r.frames[last], frame)) && opensWithWordsOf(frame, r.frames[last]):
		r.frames[last] = frame
	default:
		r.frames = append(r.frames, frame)
	}
}

// progresses tells two states of a progress line from two rows of a file with CR for its line ends:
// the percentage does not fall, and nothing parts the line into cells.
func progresses(earlier, frame string) bool {
	percentage := func(line string) float64 {
		before, _, found := strings.Cut(line, "%")
		n, err := strconv.ParseFloat(before[len(strings.TrimRight(before, "0123456789.")):], 64)
		if !found || err != nil {
			return -1
		}
		return n
	}
	hasCells := strings.ContainsAny(earlier, "\t;") || strings.Count(earlier, ",") > strings.Count(earlier, ", ")
	was, now := percentage(earlier), percentage(frame)
	return was >= 0 && !hasCells && (now >= was || now < 0)
}

// opensWithWordsOf reports whether a frame says what an earlier one did, but for figures, bars and spinners.
func opensWithWordsOf(frame, earlier string) bool {
	words := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	now, before := words(frame), words(earlier)
	return len(now) >= len(before) && slices.Equal(now[:len(before)], before)
}

func (s *screen) carriageReturn() {
	if r := &s.rows[s.cursor]; s.drawn.Len() == 0 && len(r.frames) == 0 {
		r.redrawn = true
	}
	s.endFrame()
}

func (s *screen) lineFeed(ending string) {
	s.endFrame()
	if s.rows[s.cursor].ending, s.cursor = ending, s.cursor+1; s.cursor == len(s.rows) {
		s.rows = append(s.rows, row{})
	}
}

// obey carries out the escape code that text starts with, and returns the rest.
func (s *screen) obey(text string) string {
	if code, isControl := strings.CutPrefix(text, "["); isControl {
		rest := strings.TrimLeft(code, "0123456789;:?<=>")
		if rest == "" || rest[0] < '@' || rest[0] > '~' { // the output was cut inside it
			return rest
		}
		n, _ := strconv.Atoi(code[:len(code)-len(rest)]) // 0 if it has none, or several
		s.move(rest[0], max(n, 1))
		return rest[1:]
	}
	if command, isCommand := strings.CutPrefix(text, "]"); isCommand { // a link or a title
		end := strings.IndexAny(command, "\a\r\n"+escape)
		if end < 0 || command[end] == '\r' || command[end] == '\n' {
			return command
		}
		if link, isLink := strings.CutPrefix(command[:end], "8;"); isLink {
			if s.link != "" && !strings.HasSuffix(s.drawn.String(), s.link) {
				s.drawn.WriteString(" <" + s.link + ">")
			}
			_, s.link, _ = strings.Cut(link, ";")
		}
		return strings.TrimPrefix(command[end:], "\a")
	}
	for _, code := range [...]string{`\`, "(B", "(0", "=", ">", "7", "8", "M", "c"} {
		if rest, found := strings.CutPrefix(text, code); found {
			return rest
		}
	}
	return text
}

// move follows a control code as far as it keeps words and lines apart.
func (s *screen) move(code byte, n int) {
	switch {
	case code == 'K' && (n == 2 || s.drawn.Len() == 0): // erase the row
		s.rows[s.cursor].redrawn = true
	case code == 'G' && n == 1: // to the first column
		s.carriageReturn()
	case code == 'C' || code == 'G': // to the right
		s.drawn.WriteByte(' ')
	case code == 'A' || code == 'F': // up
		s.endFrame()
		for ; n > 0 && s.cursor > 0; n-- {
			s.cursor--
			s.rows[s.cursor].redrawn = true
		}
	case code == 'B' || code == 'E': // down
		s.endFrame()
		s.cursor += min(n, len(s.rows)-1-s.cursor)
	case code == 'D': // to the left
		s.endFrame()
	case code == 'H' && s.drawn.Len() > 0: // anywhere, so what follows is taken for another row
		s.lineFeed("\n")
	}
}

func (s *screen) text() string {
	s.endFrame()
	var text strings.Builder
	for _, r := range s.rows {
		text.WriteString(strings.Join(r.frames, "\n"))
		text.WriteString(r.ending)
	}
	return text.String()
}
