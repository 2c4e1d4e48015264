package digest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/agent"
)

const (
	ellipsis = "…"
	// lineGap opens a gap that gives the number of the line after it.
	lineGap = ellipsis + " L"
)

// isGap reports whether a line stands for lines that an earlier digest left out.
func isGap(line string) bool {
	rest, found := strings.CutPrefix(line, ellipsis)
	return found && len(line) < shortPiece && (rest == "" || rest[0] <= ' ')
}

// hasUnnumberedGaps reports whether text is an earlier digest whose lines can no longer be counted.
func hasUnnumberedGaps(text string) bool {
	hasGaps := strings.HasPrefix(text, ellipsis) || strings.Contains(strings.TrimSuffix(text, ellipsis), "\n"+ellipsis)
	return hasGaps && !strings.Contains(text, lineGap)
}

func renderLines(d *document, text string) string {
	var out strings.Builder
	numbers := lineNumbers{line: d.FirstLine, offset: agent.BodyStart(text)}
	var previous unit // the last that was kept
	for i, u := range d.units {
		if !u.chosen {
			continue
		}
		start, midLine := int(u.start), u.traits&joined != 0
		switch skipped := text[previous.end:start]; {
		case midLine && d.isChosen(int32(i-1)):
			out.WriteString(skipped)
		case midLine && out.Len() > 0 && !strings.Contains(skipped, "\n"):
			out.WriteString(" " + ellipsis + " ")
		default:
			skipped = endLine(&out, skipped)
			skipped = skipped[:strings.LastIndexByte(skipped, '\n')+1]
			switch gap := d.gap(text[previous.start:previous.end], skipped); {
			case gap == ellipsis && d.unmarkedGaps && splitLine(text[start:u.end], true).numbered:
			case !strings.HasSuffix(gap, "like this") && skipped != "" && d.numbered && start >= numbers.offset:
				out.WriteString(lineGap + strconv.Itoa(numbers.of(text, start)) + "\n")
			case gap != "":
				out.WriteString(gap + "\n")
			}
			if midLine {
				out.WriteString(ellipsis)
			}
		}
		out.WriteString(text[start:u.end])
		previous = u
	}
	gap := d.gap(text[previous.start:previous.end], endLine(&out, text[previous.end:]))
	return strings.TrimSuffix(out.String()+gap, "\n")
}

// endLine ends the line that was kept last, marking any part of it that was not, and returns the rest of what was skipped.
func endLine(out *strings.Builder, skipped string) string {
	if out.Len() == 0 {
		return skipped
	}
	restOfLine, rest, _ := strings.Cut(skipped, "\n")
	if strings.TrimSpace(restOfLine) != "" {
		out.WriteString(ellipsis)
	}
	out.WriteByte('\n')
	return rest
}

// gap returns what stands for the lines skipped after a kept one. In a text with runs of like lines, it counts them.
func (d *document) gap(kept, skipped string) string {
	if strings.TrimSpace(skipped) == "" {
		return ""
	}
	if !d.hasRuns {
		return ellipsis
	}
	lines, like, shape := 0, 0, shapeOf(kept)
	for line := range strings.Lines(skipped) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, ellipsis) { // an earlier digest's gap, of any length
			return ellipsis
		} else if line != "" {
			lines, like = lines+1, like+oneIf(kept != "" && shapeOf(line) == shape)
		}
	}
	switch {
	case lines < leastRun-1:
		return ellipsis
	case like == lines:
		return fmt.Sprintf("%s %d more like this", ellipsis, like)
	case like >= leastRun:
		return fmt.Sprintf("%s %d lines, %d like this", ellipsis, lines, like)
	}
	return fmt.Sprintf("%s %d lines", ellipsis, lines)
}

// lineNumbers counts lines forwards through a text, which may be an earlier digest with numbers in its gaps.
type lineNumbers struct{ line, offset int }

func (n *lineNumbers) of(text string, offset int) int {
	for line := range strings.Lines(text[n.offset:offset]) {
		if !strings.HasSuffix(line, "\n") {
			break
		}
		n.line++
		n.offset += len(line)
		if number, isGap := strings.CutPrefix(line, lineGap); isGap {
			n.line, _ = strconv.Atoi(strings.TrimSpace(number))
		}
	}
	return n.line
}
