package digest

import (
	"slices"
	"strconv"
	"strings"
)

const (
	ellipsis = "…"
	// lineGap opens a gap that gives the number of the line after it.
	lineGap = ellipsis + " L"
)

// render writes the digests. Their sizes were estimated unit by unit, so it
// takes back the last picks for as long as they turn out too large.
func (c *chooser) render(room Room) []Digest {
	digests := make([]Digest, len(c.documents))
	for stale := slices.Repeat([]bool{true}, len(digests)); ; {
		over, overLimit := -room.Tokens, map[int32]int{}
		for i := range digests {
			d := &c.documents[i]
			if stale[i] {
				digests[i], stale[i] = c.notes.render(d), false
			}
			if over += digests[i].Tokens; !d.whole && digests[i].Tokens > d.Limit {
				overLimit[int32(i)] = digests[i].Tokens - d.Limit
			}
		}
		if room.Soft {
			over = 0
		}
		count := len(c.picks)
		for i := count - 1; i >= 0 && (over > 0 || len(overLimit) > 0); i-- {
			p := &c.picks[i]
			if over <= 0 && overLimit[p.document] == 0 {
				continue
			}
			c.apply(*p, -1)
			over, stale[p.document] = over-p.cost, true
			if overLimit[p.document] -= p.cost; overLimit[p.document] <= 0 {
				delete(overLimit, p.document)
			}
			p.document = noParent
		}
		if c.picks = slices.DeleteFunc(c.picks, func(p pick) bool { return p.document == noParent }); len(c.picks) == count {
			return digests
		}
	}
}

func (n *Notes) render(d *document) Digest {
	if d.whole {
		return Digest{Whole: true, Tokens: d.Whole}
	}
	digest := Digest{Mark: d.Mark}
	if digest.Mark.Excerpt = d.taken > 0; d.taken > 0 && d.isJSON {
		digest.JSON = true
		digest.Kept, digest.Mark.Note = renderJSON(d, d.Text())
	} else if d.taken > 0 {
		digest.Kept = renderLines(d, d.Text())
	}
	digest.Tokens = n.tokenizer.Count(digest.Text())
	return digest
}

func renderLines(d *document, text string) string {
	var out strings.Builder
	unshown := d.unshownOfRuns(text)
	numbers := lineNumbers{line: d.FirstLine, offset: bodyStart(text)}
	previous, more := 0, 0 // where the last kept unit ended, and how many lines like it are left out
	var counted uint32     // the shape of those
	for i, u := range d.units {
		if !u.chosen {
			continue
		}
		start, end := int(u.start), int(u.end)
		skipped := text[previous:start]
		switch {
		case u.traits&joined != 0 && d.isChosen(int32(i-1)):
			out.WriteString(skipped)
		case u.traits&joined != 0 && out.Len() > 0 && !strings.Contains(skipped, "\n"):
			out.WriteString(" " + ellipsis + " ")
		default:
			gap := gapFor(&out, skipped, more, u.traits&joined != 0)
			if gap != "" {
				more = 0
			}
			if d.terse && gap == ellipsis+"\n" && splitLine(text[start:end], true).numbered {
				gap = ""
			}
			if d.numbered && start >= numbers.offset && (gap != "" || strings.Count(skipped, "\n") > 1) {
				gap = lineGap + strconv.Itoa(numbers.of(text, start)) + "\n"
			}
			if out.WriteString(gap); u.traits&joined != 0 {
				out.WriteString(ellipsis)
			}
		}
		out.WriteString(text[start:end])
		if previous = end; len(unshown) > 0 {
			shape := shapeOf(text[start:end])
			if more > 0 { // no gap came for that count, so a later line like it takes it
				unshown[counted] = more
			}
			counted, more, unshown[shape] = shape, unshown[shape], 0
		}
	}
	gap := gapFor(&out, text[previous:], more, false)
	return strings.TrimSuffix(out.String()+gap, "\n")
}

// gapFor ends the kept line, and returns the line that stands for what was skipped, if anything was.
func gapFor(out *strings.Builder, skipped string, more int, midLine bool) string {
	if out.Len() > 0 {
		var restOfLine string
		if restOfLine, skipped, _ = strings.Cut(skipped, "\n"); strings.TrimSpace(restOfLine) != "" {
			out.WriteString(ellipsis)
		}
		out.WriteByte('\n')
	}
	if midLine {
		skipped = skipped[:strings.LastIndexByte(skipped, '\n')+1]
	}
	switch {
	case strings.TrimSpace(skipped) == "":
		return ""
	case more > 1:
		return ellipsis + " " + strconv.Itoa(more) + " more like this\n"
	}
	return ellipsis + "\n"
}

// unshownOfRuns counts, for each group of like lines, those that the digest leaves out.
func (d *document) unshownOfRuns(text string) map[uint32]int {
	unshown := make(map[uint32]int, len(d.runs))
	for _, u := range d.units {
		if !u.chosen || len(d.runs) == 0 {
			continue
		}
		if shape := shapeOf(text[u.start:u.end]); d.runs[shape] > 0 {
			if _, seen := unshown[shape]; !seen {
				unshown[shape] = d.runs[shape]
			}
			unshown[shape]--
		}
	}
	return unshown
}

// lineNumbers counts lines forwards through a text, which may be an earlier digest with numbers in its gaps.
type lineNumbers struct{ line, offset int }

func (n *lineNumbers) of(text string, offset int) int {
	for line := range strings.Lines(text[n.offset:offset]) {
		if !strings.HasSuffix(line, "\n") {
			break
		}
		n.line, n.offset = n.line+1, n.offset+len(line)
		if number, isGap := strings.CutPrefix(line, lineGap); isGap {
			n.line, _ = strconv.Atoi(strings.TrimSpace(number))
		}
	}
	return n.line
}
