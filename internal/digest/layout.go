package digest

import (
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// kind is what a text mostly is. Diffs, hits and paths are recognised line by line, in any kind.
type kind uint8

const (
	logText kind = iota // a command's output, a listing, or anything else
	sourceText
	proseText
	searchText
)

const sampledLines = 200

// layout is what a text's first lines say about the whole.
type layout struct {
	kind       kind
	hasNumbers bool // its lines start with their numbers
	markdown   bool
}

func detectLayout(d *document, text string) (l layout) {
	var lines, numbered, hits, codeLike, declarations, headings int
	bodies := make([]string, 0, sampledLines)
	for line := range strings.Lines(text[agent.BodyStart(text):]) {
		parts := splitLine(strings.TrimRight(line[:min(len(line), longClaim)], " \t\r\n"), true)
		if parts.body == "" || isGap(line) {
			continue
		}
		numbered, hits = numbered+oneIf(parts.numbered), hits+oneIf(parts.hit)
		declares := isDeclaration(parts.body, parts.indent)
		codeLike, declarations = codeLike+oneIf(declares || isCodeLike(parts.body)), declarations+oneIf(declares)
		headings += oneIf(strings.HasPrefix(parts.body, "## "))
		bodies, lines = append(bodies, parts.body), lines+1
		if lines == sampledLines {
			break
		}
	}
	l.hasNumbers, l.markdown = 2*numbered > lines, headings > 1 && 3*codeLike < lines
	switch isFile := d.FirstLine > 0 || l.hasNumbers; {
	case d.Report:
		l.kind = proseText
	case d.Mark.Failed:
	case 2*hits > lines:
		l.kind = searchText
	case 3*codeLike > lines, isFile && (l.markdown || 10*codeLike > lines || declarations > 1):
		l.kind = sourceText
	case (l.markdown || 2*countFunc(bodies, isSentence) > lines) && 3*countShapes(bodies) >= lines: // prose does not repeat itself as a log does
		l.kind = proseText
	}
	return l
}

func countShapes(lines []string) int {
	shapes := map[uint32]bool{}
	for _, line := range lines {
		shapes[shapeOf(line)] = true
	}
	return len(shapes)
}

func countFunc(lines []string, matches func(string) bool) (n int) {
	for _, line := range lines {
		n += oneIf(matches(line))
	}
	return n
}

// oneIf is 1 if something is true, for adding up.
func oneIf(is bool) int {
	if is {
		return 1
	}
	return 0
}

// lineParts is a line without what a tool put in front of it.
type lineParts struct {
	body     string
	padding  int // the spaces before a line number, which are not kept
	indent   int
	numbered bool
	hit      bool // it starts with a path and a line number, as grep and compilers print
}

func splitLine(line string, mayBeNumbered bool) (p lineParts) {
	rest := line
	if after, ok := cutNumber(strings.TrimLeft(line, " ")); ok && mayBeNumbered {
		rest, p.numbered, p.padding = after, true, len(line)-len(strings.TrimLeft(line, " "))
	} else if after, ok := cutHit(line); ok {
		rest, p.hit = after, true
	}
	p.body = strings.TrimLeft(rest, " \t")
	p.indent = len(rest) - len(p.body)
	return p
}

// cutNumber removes a line number as editors' tools, nl and grep -n print it.
func cutNumber(line string) (rest string, ok bool) {
	const longestNumber = 7
	rest = strings.TrimLeft(line, "0123456789")
	if digits := len(line) - len(rest); digits == 0 || digits > longestNumber {
		return line, false
	}
	for _, separator := range []string{"→", "\t", ":", "-", " | ", "|"} {
		if after, found := strings.CutPrefix(rest, separator); found {
			isTimeOrDate := (separator == ":" || separator == "-") && after != "" && texts.IsDigit(after[0])
			return after, !isTimeOrDate
		}
	}
	return rest, rest == ""
}

// cutHit removes a path and line number, from a hit or from grep's context around one.
func cutHit(line string) (rest string, ok bool) {
	isPathLike := false
	for i := 0; i < len(line)-2 && line[i] > ' ' && line[i] != '"'; i++ {
		c := line[i]
		if isPathLike && (c == ':' || c == '-') && texts.IsDigit(line[i+1]) && !texts.IsDigit(line[i-1]) {
			if rest = strings.TrimLeft(line[i+1:], "0123456789"); rest != "" && rest[0] == c {
				return rest[1:], true
			}
		}
		isPathLike = isPathLike || c == '.' && i > 0 && !texts.IsDigit(line[i+1])
	}
	return line, false
}

// passingShape is that of every line that only says that a test started or passed.
const passingShape = 0

// shapeOf is equal for lines that differ only in words that hold a digit, and in fields' values.
func shapeOf(line string) uint32 {
	if agent.IsPassing(strings.TrimLeft(line, " \t")) {
		return passingShape
	}
	const prime = 16777619
	shape, beforeWord, hasDigit := uint32(1), uint32(1), false
	for i := range len(line) {
		c := line[i]
		switch {
		case texts.IsDigit(c):
			shape, hasDigit = beforeWord, true
		case c == '=' && i+1 < len(line) && line[i+1] != '"': // a field's value varies as numbers do
			shape = (shape ^ uint32(c)) * prime
			beforeWord, hasDigit = shape, true
		case texts.IsLetter(c) || c == '_' || c >= 0x80:
			if !hasDigit {
				shape = (shape ^ uint32(c)) * prime
			}
		case c > ' ':
			shape = (shape ^ uint32(c)) * prime
			fallthrough
		default:
			beforeWord, hasDigit = shape, false
		}
	}
	return shape
}
