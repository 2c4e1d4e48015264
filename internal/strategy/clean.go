package strategy

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/terminal"
	"github.com/winnow/winnow/internal/transcript"
)

// CleanResult is terminal.Clean for a call's result. A file keeps its lines, since edits must
// match them, and a diff of words keeps the colours that tell the old words from the new.
func CleanResult(tool string, arguments jsonspan.Value, text string) string {
	command := agent.Command(arguments)
	switch readsFile := slices.ContainsFunc(agent.Files(tool, arguments), func(a agent.Access) bool { return a.Action == agent.Read }); {
	case agent.IsFileTool(tool), readsFile && command == "", strings.Contains(command, "--color-words"), strings.Contains(command, "--word-diff=color"):
		return text
	case readsFile:
		return terminal.Plain(text)
	}
	return terminal.Clean(text)
}

// cleanOld cleans the results that are about to be shortened.
func cleanOld(v *View) Proposal {
	return cleanEach(v, func(i int) bool {
		return v.canShorten(i) && v.tokens(i) > digest.SmallResult && v.change(i).name != Cap
	})
}

// cleanOverCap cleans the results that are over the cap, which may be all that they need.
func cleanOverCap(v *View) Proposal {
	return cleanEach(v, func(i int) bool {
		return v.MaxResultTokens > 0 && v.tokens(i) > v.MaxResultTokens && v.editable(i) && !v.t.Blocks[i].Marked
	})
}

func cleanEach(v *View, suits func(result int) bool) Proposal {
	p := Proposal{Separable: true}
	for _, i := range v.where(suits) {
		if text, changed := v.clean(i, v.Text(i)); changed {
			p.Edits = append(p.Edits, Edit{Block: i, Rewrite: transcript.Rewrite{Text: text, KeepMedia: true}})
		}
	}
	return p
}

// clean returns a result's text cleaned, where the options allow it and the block can hold just that.
func (v *View) clean(i int, text string) (cleaned string, changed bool) {
	if v.Bare || !v.uses(Clean) || terminal.Clean(text) == text { // which spares reading most calls
		return text, false
	}
	with := transcript.Rewrite{Text: CleanResult(v.t.Blocks[i].Tool, v.t.Arguments(i), text)}
	if v.t.Fit(i, with) != with || v.t.Content(i).Shown != nil { // a rewrite would lose what stands around the text
		return text, false
	}
	return with.Text, with.Text != text
}
