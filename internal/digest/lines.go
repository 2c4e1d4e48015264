package digest

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

const (
	// A longer line is cut into pieces, at the ends of sentences where it has any.
	longLine   = 240
	longClaim  = 600
	shortPiece = 60

	shortestChange = 8 // a shorter line of a diff is a bracket or the like

	deepestScope = 8
)

// lineReader cuts text into units, and classifies each by its wording and by the lines around it.
type lineReader struct {
	*Notes
	d      *document
	text   string
	layout layout

	scopes     []scope // the declarations or headings that are open
	file, hunk int32   // the diff's current headers
	inDiff     bool
	inReminder bool
	logLines   []logLine      // those that are neither source, hits nor diff
	runs       map[uint32]run // of those, by shape
}

type scope struct {
	unit   int32
	indent int
}

func (n *Notes) readLines(d *document, text string) {
	r := lineReader{Notes: n, d: d, text: text, layout: detectLayout(d, text), runs: map[uint32]run{}, file: noParent, hunk: noParent}
	body := agent.BodyStart(text)
	d.numbered = d.FirstLine > 0 && !r.layout.hasNumbers && !hasUnnumberedGaps(text)
	d.unmarkedGaps = d.tight && r.layout.hasNumbers
	opening := int32(noParent)
	for start := 0; start < len(text); {
		end := start + strings.IndexByte(text[start:], '\n')
		if end < start {
			end = len(text)
		}
		if line := strings.TrimRight(text[start:end], " \t\r"); start < body {
			r.header(start, line)
		} else if len(d.units) >= mostUnits && end < len(text)-endBytes && r.skips(line) {
			r.inDiff = false
		} else if count := len(d.units); r.line(start, line) && opening == noParent {
			opening = int32(count)
		}
		start = end + 1
	}
	if opening != noParent && r.layout.kind != sourceText {
		d.units[opening].worth += worthOpening
	}
	r.weighLog()
}

// header keeps a line of a client's header if it says that the command failed or is still running.
func (r *lineReader) header(start int, line string) {
	if status := agent.ReadOutput(line); status.Failed || status.Process != "" {
		i := r.add(r.d, r.text, start, start+len(line), noParent, essential)
		r.d.units[i].worth = worthStatus
	}
}

// line reads one line and reports whether it made a unit.
func (r *lineReader) line(start int, line string) bool {
	r.inReminder = r.inReminder || agent.OpensReminder(line)
	if r.inReminder {
		r.inReminder = !agent.ClosesReminder(line)
		return false
	}
	parts := splitLine(line, r.layout.hasNumbers)
	if parts.body == "" || isGap(line) || r.d.bare && !strings.ContainsFunc(parts.body, texts.InWord) { // a lone bracket or fence is no quotation
		return false
	}
	if r.layout.kind == proseText && len(r.d.units) > 0 && isSourceNote(parts.body) && len(line) < longLine {
		r.extendClaim(start, line)
		return true
	}
	if r.inDiff = startsDiff(line) || r.inDiff && continuesDiff(line); r.inDiff && strings.HasPrefix(line, "index ") {
		return false
	}
	traits, worth, parent := r.classify(line, parts)
	var first int32
	if r.d.clipped || r.d.bare {
		first = r.addClipped(start, line, parts, parent, traits)
	} else {
		first = r.addPieces(start+parts.padding, start+len(line), parent, traits, false)
	}
	r.d.units[first].worth += worth
	r.open(first, parts)
	if (r.layout.kind == logText || r.layout.kind == proseText) && !r.inDiff {
		r.noteLogLine(first)
	}
	return true
}

// classify returns a line's traits, its worth and the unit that it stands under.
func (r *lineReader) classify(line string, parts lineParts) (traits trait, worth float32, parent int32) {
	switch {
	case r.inDiff:
		return r.classifyDiff(line)
	case parts.hit && isDeclaration(parts.body, parts.indent):
		return listed | declares, worthDeclaration, noParent
	case parts.hit && r.layout.kind == logText && (r.d.Mark.Failed || agent.MentionsFailure(parts.body)):
		return listed | failure, 0, noParent // weighLog gives it its worth
	case parts.hit:
		return listed, 0, noParent
	case r.layout.kind == sourceText:
		return r.classifySource(parts)
	case r.layout.kind == proseText && isHeading(parts.body):
		return 0, worthHeader, noParent
	case r.layout.kind == proseText && agent.MentionsFailure(firstWord(parts.body)):
		return prose | failure, 0, noParent
	case r.layout.kind == proseText:
		return prose, 0, noParent
	case isPath(strings.TrimLeft(parts.body, "- ")):
		return listed, 0, r.enclosing(parts)
	case agent.MentionsFailure(parts.body):
		return failure, 0, noParent
	}
	return 0, 0, r.enclosing(parts)
}

// enclosing closes the scopes that a line is not in, and returns the unit that opened the innermost other one.
func (r *lineReader) enclosing(parts lineParts) int32 {
	for len(r.scopes) > 0 && r.scopes[len(r.scopes)-1].indent >= parts.indent {
		r.scopes = r.scopes[:len(r.scopes)-1]
	}
	if len(r.scopes) == 0 {
		return noParent
	}
	return r.scopes[len(r.scopes)-1].unit
}

func (r *lineReader) classifyDiff(line string) (traits trait, worth float32, parent int32) {
	switch {
	case strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "+++ ") && (r.file == noParent || r.hunk != noParent):
		r.file, r.hunk = int32(len(r.d.units)), noParent
		return listed, 2 * worthHeader, noParent
	case strings.HasPrefix(line, "@@"):
		r.hunk = int32(len(r.d.units))
		return 0, worthHunk, r.file
	case r.hunk == noParent:
		return repetitive, 0, r.file
	}
	switch parts := splitLine(line[1:], false); {
	case line[0] == ' ' || len(parts.body) < shortestChange:
		return repetitive, 0, r.file
	case isDeclaration(parts.body, parts.indent):
		return declares, worthDeclaration + worthChange, r.file
	}
	return 0, worthChange, r.file
}

func (r *lineReader) classifySource(parts lineParts) (traits trait, worth float32, parent int32) {
	switch {
	case r.layout.markdown && isHeading(parts.body):
		return 0, worthHeader, noParent
	case r.layout.markdown:
		return prose, 0, noParent
	case isComment(parts.body):
		return comment, 0, noParent
	case !isDeclaration(parts.body, parts.indent):
		return 0, 0, r.enclosing(parts)
	}
	return declares, worthDeclaration, r.enclosing(parts)
}

// open notes a line that later ones stand under: a declaration, a section of
// a settings file, or a folder in a listing.
func (r *lineReader) open(i int32, parts lineParts) {
	const anyIndent = -1
	body := parts.body
	switch last := body[len(body)-1]; {
	case r.inDiff || parts.hit:
	case parts.indent == 0 && (last == ':' && isPath(body[:len(body)-1]) && strings.Contains(body, "/") || isSection(body)):
		r.scopes = append(r.scopes[:0], scope{i, anyIndent})
		r.d.units[i].parent = noParent
	case r.d.units[i].traits&declares != 0, r.d.units[i].traits&listed != 0 && last == '/':
		if len(r.scopes) < deepestScope {
			r.scopes = append(r.scopes, scope{i, parts.indent})
		}
	}
}

// addPieces adds a line as one unit, or as several if it is long, and returns the first.
// With byClause, each piece is cut further into clauses.
func (r *lineReader) addPieces(start, end int, parent int32, traits trait, byClause bool) int32 {
	first, longest := int32(len(r.d.units)), longLine
	if r.layout.kind == proseText {
		longest = longClaim
	}
	for start < end && (len(r.d.units) < mostUnits || int(first) == len(r.d.units)) {
		cut := start + pieceEnd(r.text[start:end], longest, r.layout.kind == proseText)
		if byClause {
			r.addClauses(start, cut, parent, traits)
		} else if i := r.add(r.d, r.text, start, cut, parent, traits); r.layout.kind == proseText {
			r.d.units[i].worth = r.d.claimWorth(r.text[start:cut])
		}
		if traits&listed != 0 { // a hit is of no use without its path
			parent = first
		}
		for start, traits = cut, traits&^lineStart|joined; start < end && r.text[start] == ' '; {
			start++
		}
	}
	return first
}

// pieceEnd returns where the first piece of a line ends. A sentence keeps the sources that follow it.
func pieceEnd(line string, longest int, bySentence bool) int {
	if len(line) <= longLine {
		return len(line)
	}
	window := line[:min(len(line), longest)]
	for from := shortPiece; bySentence; {
		i := strings.Index(window[from:], ". ")
		if i < 0 {
			break
		}
		if from += i + 2; !isSourceNote(line[from:]) {
			return from - 1
		}
	}
	if len(line) == len(window) {
		return len(line)
	}
	for _, separator := range []string{`\n`, ". ", "。", "; ", "},", ", ", " ", ","} {
		if i := strings.LastIndex(window[shortPiece:], separator); i >= 0 {
			return shortPiece + i + len(strings.TrimSuffix(separator, " "))
		}
	}
	for longest > 1 && !utf8.RuneStart(line[longest]) && longest > len(window)-utf8.UTFMax {
		longest--
	}
	return longest
}

func (d *document) claimWorth(claim string) float32 {
	switch {
	case citesSource(claim):
		return d.sourcedWorth()
	case d.Report && len(claim) > shortPiece:
		return worthClaim / 4
	}
	return 0
}

// sourcedWorth is that of a claim which names its source or date.
func (d *document) sourcedWorth() float32 {
	if d.Report {
		return worthClaim
	}
	return worthClaim / 4
}

// extendClaim makes a line that gives a source or a date part of the claim before it.
func (r *lineReader) extendClaim(start int, line string) {
	u := &r.d.units[len(r.d.units)-1]
	u.end, u.worth = uint32(start+len(line)), max(u.worth, r.d.sourcedWorth())
	u.cost = uint16(min(int(u.cost)+r.tokenizer.Count(line)+1, math.MaxUint16))
	r.collect(r.d, line, 0)
}
