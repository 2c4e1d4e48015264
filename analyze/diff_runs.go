package analyze

import (
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/source"
	"github.com/winnow/winnow/internal/texts"
)

// Runs is the sizes of some runs of an agent: one side of a Diff. The zero Runs has none.
type Runs struct {
	Warnings []string
	Partial  bool // something could not be read or understood, so the figures may be too low
	Saved    bool // they are from a report, and not from transcripts

	sessions []sessionSize
}

// ReadRuns reads the conversations in r, or else a report on some, as ReadBaseline does.
func ReadRuns(r io.Reader, input Input) (*Runs, error) {
	text, err := source.Open(input.Name, r)
	if err != nil {
		return nil, err
	}
	file, err := Read(io.NewSectionReader(text, 0, text.Size()), Options{Input: input})
	if err != nil {
		if saved, notReport := ReadBaseline(io.NewSectionReader(text, 0, text.Size())); notReport == nil {
			return &Runs{Saved: true, sessions: saved.sessions}, nil
		}
		return nil, err
	}
	runs := &Runs{Warnings: file.Warnings, Partial: file.Partial}
	for _, p := range file.Profiles {
		runs.sessions, runs.Partial = append(runs.sessions, sizeOf(p)), runs.Partial || p.NotUnderstood != ""
	}
	return runs, nil
}

// Add adds the runs of another input.
func (r *Runs) Add(more *Runs) { r.sessions = append(r.sessions, more.sessions...) }

func (s sessionSize) hasContent() bool { return s.PeakTokens > 0 }

// withSubagents adds the bill of a subagent's log to that of the session that started it, since the two are one run.
func withSubagents(sessions []sessionSize) (runs []sessionSize) {
	byID := map[string]int{}
	for _, s := range sessions {
		if s.Parent == "" {
			byID[s.Session], runs = len(runs), append(runs, s)
		}
	}
	for _, s := range sessions {
		switch n, found := byID[s.Parent]; {
		case s.Parent == "":
		case !found:
			runs = append(runs, s)
		default:
			runs[n].TotalInputTokens += s.TotalInputTokens
			if runs[n].Cost != nil && s.Cost != nil {
				runs[n].Cost = &Cost{Dollars: runs[n].Cost.Dollars + s.Cost.Dollars - s.Cost.InheritedDollars}
			}
		}
	}
	return runs
}

// match chooses the test and the runs for it. For a paired test it returns each task's
// runs, in the same order on both sides, and otherwise each run on its own.
func (d *Diff) match(before, after []sessionSize) (was, now [][]sessionSize) {
	oneFileEach := inOneFile(before) && inOneFile(after)
	earlier, later := byTask(before, oneFileEach), byTask(after, oneFileEach)
	for _, name := range slices.Sorted(maps.Keys(earlier)) {
		if later[name] != nil {
			was, now = append(was, earlier[name]), append(now, later[name])
		}
	}
	namesMatch := 2*len(was) >= min(len(earlier), len(later))
	if namesMatch { // tasks that were added or dropped are no change in the agent
		before, after = slices.Concat(was...), slices.Concat(now...)
		d.Missing, d.Added = namesOnlyIn(earlier, later), namesOnlyIn(later, earlier)
	}
	d.RunsBefore, d.RunsAfter = len(before), len(after)
	switch {
	case namesMatch && len(was) >= leastPairs:
		d.Test = "paired"
		return was, now
	case min(len(before), len(after)) >= leastRuns:
		d.Test = "unpaired"
	default:
		d.Test = "none"
	}
	return slices.Collect(slices.Chunk(before, 1)), slices.Collect(slices.Chunk(after, 1))
}

func namesOnlyIn(tasks, others map[string][]sessionSize) (names []string) {
	for task, runs := range tasks {
		for i := 0; i < len(runs) && others[task] == nil; i++ {
			names = append(names, runs[i].Source)
		}
	}
	slices.Sort(names)
	return names
}

func inOneFile(runs []sessionSize) bool {
	return !slices.ContainsFunc(runs, func(s sessionSize) bool { return s.Path != runs[0].Path })
}

// byTask names runs by their paths within the folder that holds them all, and by their labels within a file.
func byTask(runs []sessionSize, labelsOnly bool) map[string][]sessionSize {
	slashed := func(s sessionSize) string { return strings.ReplaceAll(s.Path, `\`, "/") }
	folder, _ := path.Split(slashed(runs[0]))
	for _, s := range runs {
		for !strings.HasPrefix(slashed(s), folder) {
			folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
		}
	}
	return groupBy(runs, func(s sessionSize) string {
		if labelsOnly {
			return taskLabel(s.Source, s.Path)
		}
		return strings.TrimPrefix(slashed(s), folder) + taskLabel(s.Source, s.Path)
	})
}

// taskLabel is what a conversation's name has after its file's path. Trials of one task, such as #29.0 and #29.3, get the same.
func taskLabel(name, path string) string {
	label := strings.TrimPrefix(name, path)
	if task, isTrial := strings.CutSuffix(strings.TrimRight(label, texts.Digits), "."); isTrial {
		return task
	}
	return label
}
