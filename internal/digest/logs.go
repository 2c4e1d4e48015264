package digest

import (
	"math"
	"strings"

	"github.com/winnow/winnow/internal/agent"
)

const (
	leastRun         = 4 // the number of like lines from which a gap gives their count
	leastBoilerplate = 8 // the number from which they are boilerplate, whatever ids they hold
	essentialErrors  = 4
	contextLines     = 3 // around an error, that may say where it was or what was expected
	statusLines      = 4 // how far from the end to look for a final status
)

// run is a group of lines that have one shape.
type run struct{ lines, seen int }

type logLine struct {
	unit  int32
	shape uint32
}

func (r *lineReader) noteLogLine(i int32) {
	shape := shapeOf(r.textOf(i))
	r.logLines = append(r.logLines, logLine{i, shape})
	r.runs[shape] = run{lines: r.runs[shape].lines + 1}
}

// skips reports whether a line far down a huge result is left unread. Only new errors are read there.
func (r *lineReader) skips(line string) bool {
	if r.layout.kind != logText || len(line) > longLine {
		return true
	}
	_, known := r.runs[shapeOf(line)]
	return known || len(r.d.units) >= 2*mostUnits || !agent.MentionsFailure(line)
}

// weighLog lets the first of like lines stand for the rest, and raises errors and the final status.
func (r *lineReader) weighLog() {
	var errors []int32
	d, mostlyRuns := r.d, len(r.runs) < len(r.logLines)/3
	for _, line := range r.logLines {
		u, like := &d.units[line.unit], r.runs[line.shape]
		r.runs[line.shape] = run{like.lines, like.seen + 1}
		switch {
		case like.seen == 0:
			if u.traits&failure != 0 {
				errors = append(errors, line.unit)
			}
			if mostlyRuns && u.cost > fillerTokens { // among many like lines, one that differs stands out
				u.worth += worthRun
			}
			r.weighRun(u, like.lines)
		case line.shape == passingShape, like.lines >= leastBoilerplate && u.traits&listed == 0:
			u.traits |= repetitive | boilerplate
		case like.lines >= leastRun:
			u.traits |= repetitive
		}
		if like.seen > 0 && u.worth < worthClaim { // a repeated line has no worth of its own
			u.worth = 0
		}
	}
	for n, i := range errors {
		r.weighError(i, worthFailure/float32(math.Sqrt(float64(n+1))), n < essentialErrors)
	}
	r.weighStatus(d.Mark.Failed || len(errors) > 0)
}

func (r *lineReader) textOf(i int32) string { return r.text[r.d.units[i].start:r.d.units[i].end] }

// weighRun has a run counted in the digest, unless its lines are so short that the count would say more than they do.
func (r *lineReader) weighRun(first *unit, lines int) {
	if lines < leastRun || first.cost <= 2*fillerTokens && lines < len(r.d.units)/3 {
		return
	}
	r.d.hasRuns, first.worth = true, first.worth+worthRun*log2(float32(lines))/2
}

// weighError raises an error, and the lines that belong to it: indented ones on
// either side, as test runners and stack traces print them, or else the next.
func (r *lineReader) weighError(i int32, worth float32, isEssential bool) {
	units := r.d.units
	units[i].worth += worth
	if isEssential {
		units[i].traits |= essential
	}
	for _, direction := range []int32{1, -1} {
		for n := int32(1); n <= contextLines; n++ {
			at := i + n*direction
			if at < 0 || int(at) >= len(units) || units[at].traits&(boilerplate|failure) != 0 {
				break
			}
			line := r.textOf(at)
			indented := line[0] == ' ' || line[0] == '\t' || units[at].traits&joined != 0 && direction > 0
			if agent.IsPassing(strings.TrimLeft(line, " \t")) || !indented && at != i+1 {
				break
			}
			units[at].worth += worth / 4
			if indented && isEssential && n < contextLines {
				units[at].traits |= essential
			}
		}
	}
}

// weighStatus raises the lines that say how a command ended.
func (r *lineReader) weighStatus(failed bool) {
	units := r.d.units
	if len(units) == 0 || r.layout.kind != logText && !failed {
		return
	}
	raise := func(u *unit) {
		u.worth += worthStatus
		u.traits = u.traits&^(repetitive|boilerplate) | essential
	}
	last, found := len(units)-1, false
	for i := last; i >= max(0, last-statusLines) && !r.inDiff; i-- {
		if agent.IsStatus(r.textOf(int32(i))) && (!found && i == last || units[i].traits&repetitive == 0 && (!found || failed)) {
			raise(&units[i])
			found = true
		}
	}
	units[last].worth += worthOpening
	if failed && !found {
		raise(&units[last])
	}
	if r.d.Mark.Failed && !agent.IsPassing(r.textOf(0)) {
		raise(&units[0])
	}
}
