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
	if t := file.Transcripts[0]; isFolded && t.Rules.Client && step <= len(t.Steps) && !t.Steps[step-1].Live {
		a.printSections(input.Path, sectionsOf(t, step))
		return true, file.Source.Err()
	}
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
	// The patches give the steps as they first were, but fit only a history whose bytes are as winnow wrote them.
	if file, err = format.Read(restored.Text, flags.read.of(input)); err != nil {
		return false, err
	}
	switch t := file.Transcripts[0]; {
	case isFolded && !ledger.Covers(t, step):
		a.printSections(input.Path, sectionsOf(t, slices.Index(ledger.StepNumbers(t), step)))
		return true, file.Source.Err()
	case !isFolded && (len(transcript.FindResults(file.Transcripts, query)) > 0 || !slices.ContainsFunc(file.Transcripts, hasLedger)):
		return true, a.showResult(input, file, query, &showFlags{asIs: true})
	}
	sections, err := catalog.FoldedSections(file, func(s ledger.Section) bool { return isFolded && s.Step == step || s.IsResultOf(query) })
	switch {
	case err != nil:
	case len(sections) == 0:
		err = errors.New("steps were folded into a ledger, and the archive does not have them; name the one that compact wrote with --archive")
	case len(sections) == 1 && !isFolded:
		a.printContent(input.Path, transcript.Content{Text: sections[0].Text})
	default:
		a.printSections(input.Path, sections)
	}
	return true, err
}

func sectionsOf(t *transcript.Transcript, step int) (sections []ledger.Section) {
	for i := range t.Blocks {
		if b := &t.Blocks[i]; b.Step == step && b.FromModel() {
			if s, ok := ledger.SectionOf(t, i, step); ok {
				sections = append(sections, s)
			}
		}
	}
	return sections
}

// printSections prints a step's reply, calls and results, each under a line that says what it is.
func (a *app) printSections(name string, sections []ledger.Section) {
	var all transcript.Content
	for _, s := range sections {
		all.Text = fmt.Appendf(all.Text, "--- %s\n%s\n", s.Title, s.Text)
	}
	a.printContent(name, all)
}
