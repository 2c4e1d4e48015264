package account

import (
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/placeholder"
	"github.com/winnow/winnow/internal/terminal"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// This file reads what is quoted of a call's result.

// resultText returns a result, or what an earlier compaction kept of it.
func (r *Reader) resultText(block int) string {
	text := r.Text(block)
	if _, kept, marked := placeholder.Parse(text); marked {
		return kept
	}
	return text
}

// addResult gives a call's entry the end of its output, and offers all of it for quoting.
func (r *Reader) addResult(e *Entry, c *call, files []agent.Access) {
	if c.result == transcript.None || c.refused {
		return
	}
	showsFiles := e.Looks && (len(files) > 0 || agent.IsSearchTool(c.tool))
	if e.Looks && e.Outcome == "" && (agent.IsWeb(c.tool) || agent.MCPServer(c.tool) != "" || texts.HasAnyPrefix(e.Subject, "gh ", "glab ")) {
		e.Output = r.sentences(c.output.Text)
		e.fetched = e.Output != ""
	}
	if !e.fetched && (e.Outcome == Failed || !showsFiles) {
		e.Output = r.ending(c.output, e.Outcome == Failed || e.Outcome == Unknown && agent.ShowsFailure(c.output.Text))
	}
	if r.Needless[c.result] || agent.NeverRan(c.output.Text) && c.output.Failed {
		return
	}
	result := c.result
	source := r.source(result, r.t.Blocks[result].Tokens, func() string { return r.Place.relative(agent.ReadOutput(r.resultText(result)).Text) })
	if source.Failed = e.Outcome == Failed && !e.Looks; showsFiles && len(files) == 1 && files[0].Alone && e.Outcome == "" {
		source.FirstLine = files[0].First
	}
	e.sources = append(e.sources, source)
}

// sentences returns the prose of a page, an issue or a review, which may be the task itself. It is "" for mere data.
func (r *Reader) sentences(output string) string {
	const leastWords = 6
	if json := jsonspan.Of(output); json.Exists() {
		output = agent.ArgumentText(json)
	}
	var prose []string
	for line := range texts.Lines(r.prose(texts.Head(output, 4*longestChange))) {
		if strings.Count(line, " ") >= leastWords && !strings.ContainsAny(line[:1], "+{<@") && !strings.Contains(line, "\t") {
			prose = append(prose, line)
		}
	}
	return texts.ShortenProse(strings.Join(prose, "\n"), longestChange/2)
}

// ending returns a short output whole. Of a longer one it returns the two ends, or the lines that say what went wrong.
func (r *Reader) ending(output agent.Output, failed bool) string {
	if file := output.SavedAt(); file != "" {
		return r.line("The whole output is in "+file, longestLine)
	}
	text := output.Text
	if failed && len(text) > longestLine {
		text = texts.Head(strings.Join(agent.DiagnosisLines(text), "\n"), mostWords)
	}
	text = r.Place.relative(r.Mask(terminal.Clean(texts.Shorten(text, longestChange))))
	var lines []string
	for line := range strings.Lines(texts.Shorten(text, 4*longestOutput)) {
		if line = texts.Clip(line, longestOutput); strings.ContainsFunc(line, texts.InWord) {
			lines = append(lines, line)
		}
	}
	return texts.ShortenLines(strings.Join(lines, "\n"), longestOutput, failed)
}
