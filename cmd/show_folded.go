package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/winnow/winnow/internal/archive"
	"github.com/winnow/winnow/internal/files"
	"github.com/winnow/winnow/internal/format"
	"github.com/winnow/winnow/internal/ledger"
	"github.com/winnow/winnow/internal/transcript"
)

// showFolded prints what a query names, if that may have been folded into a ledger. A step's number
// is then the one that the ledger gives it. A client's log still holds its folded steps, and for other histories the archive does.
func (a *app) showFolded(input files.Input, file *format.File, query string, flags *showFlags) (shown bool, err error) {
	hasLedger := func(t *transcript.Transcript) bool {
		return slices.ContainsFunc(t.Live, func(i int) bool { return t.Blocks[i].IsLedger() })
	}
	if !slices.ContainsFunc(file.Transcripts, hasLedger) {
		return false, nil
	}
	step, _ := strconv.Atoi(query) // 0 for a call id
	isFolded := len(file.Transcripts) == 1 && step > 0 && ledger.Covers(file.Transcripts[0], step)
	if !isFolded && len(transcript.FindResults(file.Transcripts, query)) > 0 {
		return false, nil
	}
	if t := file.Transcripts[0]; !t.Rules.Client || step > len(t.Steps) || step > 0 && t.Steps[step-1].Live {
		store, err := flags.archive.orDefault()
		if err != nil {
			return false, err
		}
		catalog := archive.NewCatalog(store, true)
		defer catalog.Close()
		restored, err := catalog.Restore(file.Source, flags.read.of(input))
		if err != nil {
			return false, err
		}
		if file, err = format.Read(restored.Text, flags.read.of(input)); err != nil {
			return false, err
		}
		if slices.ContainsFunc(file.Transcripts, hasLedger) { // only the later rounds could be undone, if any
			if isFolded && ledger.Covers(file.Transcripts[0], step) || !isFolded && len(transcript.FindResults(file.Transcripts, query)) == 0 {
				return false, errors.New("steps were folded into a ledger, and the archive does not have them; name the one that compact wrote with --archive. " +
					"If the history was loaded and saved again since, winnow restore says which file holds them")
			}
			step = slices.Index(ledger.StepNumbers(file.Transcripts[0]), step)
		}
	}
	if !isFolded {
		return true, a.showResult(input, file, query, &showFlags{asIs: true})
	}
	a.printStep(input.Path, file.Transcripts[0], step)
	return true, file.Source.Err()
}

// printStep prints a step's reply, calls and results, each under a line that says what it is.
func (a *app) printStep(name string, t *transcript.Transcript, step int) {
	var all transcript.Content
	for i := range t.Blocks {
		b := &t.Blocks[i]
		if b.Step != step || !b.FromModel() || b.Kind == transcript.Thinking {
			continue
		}
		title, content := "reply", t.Content(i)
		if b.Kind == transcript.ToolUse {
			title = "call to " + b.Tool + " " + b.ID
		} else if b.Kind == transcript.ToolResult {
			title = "result of " + b.ID
		}
		all.Text, all.Media = fmt.Appendf(all.Text, "--- %s\n%s\n", title, content.Text), append(all.Media, content.Media...)
	}
	a.printContent(name, all)
}
