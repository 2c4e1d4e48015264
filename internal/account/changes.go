package account

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/digest"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// This file reads the changes that editing tools and patches made to files.

// addChanges reports whether an editing tool or a patch changed any file.
func (r *Reader) addChanges(c *call, step int) bool {
	changes := agent.Changes(c.tool, c.arguments)
	if len(changes) == 0 && agent.Command(c.arguments) == "" {
		for _, file := range agent.FilesInResult(c.tool, c.output.Text) {
			changes = append(changes, agent.Change{Path: file.Path, Action: file.Action})
		}
	}
	for n, change := range changes {
		e, block := r.change(c, step, change), c.block
		added := func() string { return addedLines(agent.Changes(r.t.Blocks[block].Tool, r.t.Arguments(block))[n].Lines) }
		if change.Lines != "" {
			e.sources = []digest.Source{r.source(block, r.t.Blocks[block].Tokens/len(changes), added)}
			e.sources[0].FirstLine = 1
		}
		r.add(e)
	}
	return len(changes) > 0
}

func (r *Reader) change(c *call, step int, change agent.Change) Entry {
	kinds := [...]Kind{agent.Edit: Edited, agent.Write: Wrote, agent.Delete: Deleted, agent.Move: Moved, agent.Restore: Restored}
	lines := r.Mask(texts.Head(change.Lines, mostWords))
	return Entry{
		Step: step, Kind: kinds[change.Action], Tool: c.tool, Times: 1,
		Subject: r.line(r.Place.relative(change.Path), longestLine), Text: strings.Clone(cutChanges(lines, longestChange)),
	}
}

// AddSubagentEdits reads the changes that subagents made to files, which are on disk as the agent's own are.
// They go under the session's step that came before them in the log, up to the given one.
func (r *Reader) AddSubagentEdits(through int) {
	step, own, known := 0, len(r.t.OwnSteps()), len(r.entries)
	for i := range r.t.Blocks {
		switch b := &r.t.Blocks[i]; {
		case b.Step <= own:
			step = r.Number(b.Step)
		case b.Kind == transcript.ToolUse && agent.IsFileTool(b.Tool) && step <= through:
			if c := r.readCall(i); c.worked() {
				r.addChanges(c, step)
			}
		}
	}
	if len(r.entries) > known {
		slices.SortStableFunc(r.entries, func(a, b Entry) int { return a.Step - b.Step })
	}
}
