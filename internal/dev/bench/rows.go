package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/dev/synth"
)

const (
	mb = 1e6
	// jqRanking is how people rank tool results without winnow.
	jqRanking = `select(.type=="user") | .message.content | arrays | .[] | select(.type=="tool_result") | [(.content|tostring|length), .tool_use_id]`
	// startRuns multiplies the runs of commands that take milliseconds.
	startRuns = 50
)

// row is one target.
type row struct {
	name    string
	measure func(*bench) (figure, error)
}

// job is a command on one history.
type job struct {
	name      string
	args      []string // the history goes after the first
	compacted bool     // whether it needs a history that was compacted with an archive
}

func rows() []row {
	const next = "Now add tests for the refund handler"
	analyze := job{name: "analyze", args: []string{"analyze", "--format", "json"}}
	jobs := []job{
		analyze,
		{name: "check", args: []string{"check"}},
		{name: "compact", args: []string{"compact"}},
		{name: "compact-bare", args: []string{"compact", "--bare"}},
		{name: "fresh", args: []string{"fresh", "--next", next}},
		{name: "advise", args: []string{"advise", "--next", next}},
		{name: "compare", args: []string{"compare"}},
		{name: "restore", args: []string{"restore", "--archive", archiveFolder}, compacted: true},
		{name: "show", args: []string{"show", "1"}},
	}
	all := []row{
		{"speed/analyze", speed(4, jqRanking, "analyze", "--format", "json")},
		{"speed/compact-bare", speed(2, ".", "compact", "--bare", "--out-dir", outFolder)},
		{"speed/compact", speed(1, ".", "compact", "--out-dir", outFolder)},
		{"start/hook", startHook(2000)},
		{"start/hook-digest", startHook(30_000)},
		{"start/analyze", startAnalyze},
		{"log/analyze", logMemory(analyze)},
	}
	for _, j := range jobs {
		all = append(all, row{"document/" + j.name, documentMemory(j)})
	}
	for _, j := range jobs {
		all = append(all, row{"steps/" + j.name, tenfoldSteps(j)})
	}
	return all
}

// on returns the job's command for a history.
func (j job) on(b *bench, history input) (task, error) {
	var err error
	if j.compacted {
		history, err = b.compacted(history)
	}
	t := b.winnow(slices.Insert(slices.Clone(j.args), 1, history.path)...)
	if j.name == "check" {
		t.allowedStatus = 1 // these sessions are over any limit
	}
	return t, err
}

func speed(target float64, filter string, args ...string) func(*bench) (figure, error) {
	return func(b *bench) (figure, error) {
		logs, err := b.corpusLogs()
		if err != nil {
			return figure{}, err
		}
		jq := task{program: "jq", args: []string{"-c", filter}, files: logs.files}
		used, err := b.race(b.runs, jq, b.winnow(slices.Concat(args, []string{logs.folder})...))
		if err != nil {
			return figure{}, err
		}
		return ratio(used[0], used[1], atLeast, target, fmt.Sprintf("jq %v, winnow %v, on %.0f MB in %d logs", used[0], used[1], megabytes(logs.size), len(logs.files))), nil
	}
}

// startHook times the hook on a result of size bytes, under a cap that only a large one is over.
func startHook(size int) func(*bench) (figure, error) {
	return func(b *bench) (figure, error) {
		event, err := b.hookEvent(size)
		if err != nil {
			return figure{}, err
		}
		hook := b.winnow("hook", "--max-result-tokens", "4k")
		hook.stdin = event.path
		return start(b, hook, event)
	}
}

func startAnalyze(b *bench) (figure, error) {
	small, err := b.log("small.jsonl", synth.Limit{Steps: 10})
	if err != nil {
		return figure{}, err
	}
	return start(b, b.winnow("analyze", small.path), small)
}

func start(b *bench, t task, in input) (figure, error) {
	empty, err := b.emptyProgram()
	if err != nil {
		return figure{}, err
	}
	used, err := b.race(startRuns*b.runs, t, empty)
	if err != nil {
		return figure{}, err
	}
	return ratio(used[0], used[1], atMost, 8, fmt.Sprintf("winnow %v on %d kB, an empty program %v", used[0], in.size/1000, used[1])), nil
}

func logMemory(j job) func(*bench) (figure, error) {
	return func(b *bench) (figure, error) {
		log, err := b.log("gigabyte.jsonl", synth.Limit{Bytes: 1000 * mb})
		if err != nil {
			return figure{}, err
		}
		return memory(b, j, log, 300)
	}
}

func documentMemory(j job) func(*bench) (figure, error) {
	return func(b *bench) (figure, error) {
		document, err := b.document()
		if err != nil {
			return figure{}, err
		}
		return memory(b, j, document, 3*megabytes(document.size)+64)
	}
}

func memory(b *bench, j job, history input, targetMB float64) (figure, error) {
	t, err := j.on(b, history)
	if err != nil {
		return figure{}, err
	}
	used, err := b.race(1, t)
	if err != nil {
		return figure{}, err
	}
	if used[0].peak == 0 {
		return figure{}, errors.New("this system does not report a process's peak memory")
	}
	from := fmt.Sprintf("%.0f MB in %v", megabytes(history.size), used[0])
	return figure{value: megabytes(used[0].peak), target: targetMB, relation: under, unit: "%.0f MB", from: from}, nil
}

func tenfoldSteps(j job) func(*bench) (figure, error) {
	return func(b *bench) (figure, error) {
		on := func(steps int) (task, error) {
			log, err := b.log(fmt.Sprintf("steps-%d.jsonl", steps), synth.Limit{Steps: steps})
			if err != nil {
				return task{}, err
			}
			return j.on(b, log)
		}
		long, longErr := on(10 * b.steps)
		short, shortErr := on(b.steps)
		if err := cmp.Or(longErr, shortErr); err != nil {
			return figure{}, err
		}
		used, err := b.race(b.runs, long, short)
		if err != nil {
			return figure{}, err
		}
		return ratio(used[0], used[1], atMost, 13, fmt.Sprintf("%d steps %v, %d steps %v", 10*b.steps, used[0], b.steps, used[1])), nil
	}
}
