package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/dev/synth"
	"github.com/winnow/winnow/internal/display"
)

const (
	mb = 1e6
	// The rankings are how people find the largest tool results without winnow.
	claudeRanking = `select(.type=="user") | .message.content | arrays | .[] | select(.type=="tool_result") | [(.content|tostring|length), .tool_use_id]`
	codexRanking  = `.payload // . | select(.type=="function_call_output" or .type=="custom_tool_call_output") | [(.output|tostring|length), .call_id]`
	// startRuns multiplies the runs of commands that take milliseconds.
	startRuns = 30
	shapeSize = 50 * mb
	chatTurns = 10_000
)

// row is one target. Its name starts with that of its group.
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
	compact := job{name: "compact", args: []string{"compact"}}
	deep := job{name: "compact-deep", args: []string{"compact", "--deep"}}
	fresh := job{name: "fresh", args: []string{"fresh", "--next", next}}
	compare := job{name: "compare", args: []string{"compare"}}
	recall := job{name: "recall", args: []string{"recall", "Why did the refund handler fail?"}}
	jobs := []job{
		analyze,
		{name: "check", args: []string{"check"}},
		compact,
		{name: "compact-bare", args: []string{"compact", "--bare"}},
		deep,
		fresh,
		{name: "advise", args: []string{"advise", "--next", next}},
		compare,
		{name: "restore", args: []string{"restore", "--archive", archiveFolder}, compacted: true},
		{name: "show", args: []string{"show", "1"}},
		recall,
	}
	all := []row{
		{"speed/analyze", speed(6, (*bench).claudeLogs, claudeRanking, analyze.args...)},
		{"speed/analyze-small-logs", speed(6, (*bench).smallLogs, claudeRanking, analyze.args...)},
		{"speed/analyze-codex", speed(2.5, (*bench).codexLogs, codexRanking, analyze.args...)},
		{"speed/analyze-one-log", speed(3.5, (*bench).largeLog, claudeRanking, analyze.args...)},
		{"speed/compact-bare", speed(5, (*bench).claudeLogs, ".", "compact", "--bare", "--out-dir", outFolder)},
		{"speed/compact", speed(3.5, (*bench).claudeLogs, ".", "compact", "--out-dir", outFolder)},
		{"speed/compact-deep", speed(2, (*bench).claudeLogs, ".", "compact", "--deep", "--out-dir", outFolder)},
		{"speed/sessions", listSessions},
		{"start/hook", startHook(2000)},
		{"start/hook-digest", startHook(30_000)},
		{"start/analyze", startAnalyze()},
		{"start/analyze-o200k", startAnalyze("--model", "gpt-5")},
		{"wait/recall", wait(recall, 20*mb, 0.5)},
		{"wait/diff", diffRuns},
		{"wait/plugin", pluginCompaction},
		{"log/analyze", logMemory(analyze)},
		{"log/compact", logMemory(compact)},
		{"log/compact-deep", logMemory(deep)},
		{"log/compact-deep-archive", logMemory(job{args: []string{"compact", "--deep", "--archive", archiveFolder}})},
		{"turns/compare", manyTurns(compare, deep)},
	}
	for _, j := range jobs {
		all = append(all, row{"document/" + j.name, documentMemory(j)})
	}
	for _, j := range jobs {
		all = append(all, row{"steps/" + j.name, tenfoldSteps(j)})
	}
	for _, shape := range synth.Shapes() {
		all = append(all, row{"shape/" + shape.Name, shapeMemory(shape, analyze, compact, deep, fresh)})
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

func speed(target float64, gather func(*bench) (*logSet, error), filter string, args ...string) func(*bench) (figure, error) {
	return func(b *bench) (figure, error) {
		logs, err := gather(b)
		if err != nil {
			return figure{}, err
		}
		jq := task{program: "jq", args: []string{"-c", filter}, files: logs.files}
		used, err := b.race(b.runs, jq, b.winnow(slices.Concat(args, []string{logs.path})...))
		if err != nil {
			return figure{}, err
		}
		from := fmt.Sprintf("jq %v, winnow %v, on %.0f MB in %s", used[0], used[1], megabytes(logs.size), display.Plural(len(logs.files), "log"))
		return ratio(used[0], used[1], atLeast, target, from), nil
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

func startAnalyze(flags ...string) func(*bench) (figure, error) {
	return func(b *bench) (figure, error) {
		small, err := b.log("small.jsonl", synth.Limit{Steps: 10})
		if err != nil {
			return figure{}, err
		}
		return start(b, b.winnow(append([]string{"analyze", small.path}, flags...)...), small)
	}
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

// wait times a job on a log of so many bytes.
func wait(j job, size int64, targetSeconds float64) func(*bench) (figure, error) {
	return func(b *bench) (figure, error) {
		log, err := b.log(fmt.Sprintf("bytes-%d.jsonl", size), synth.Limit{Bytes: size})
		if err != nil {
			return figure{}, err
		}
		t, err := j.on(b, log)
		if err != nil {
			return figure{}, err
		}
		return b.seconds(t, targetSeconds, fmt.Sprintf("%.0f MB", megabytes(log.size)))
	}
}

// diffRuns times diff on two sets of runs.
func diffRuns(b *bench) (figure, error) {
	const runs, steps = 100, 40
	var size int64
	for n := range 2 * runs {
		log, err := b.seededLog(fmt.Sprintf("runs-%d/%d.jsonl", n/runs, n%runs), n, steps)
		if err != nil {
			return figure{}, err
		}
		size += log.size
	}
	return b.seconds(b.winnow("diff", "runs-0", "runs-1"), 1, fmt.Sprintf("%.0f MB in twice %d runs", megabytes(size), runs))
}

func (b *bench) seconds(t task, target float64, on string) (figure, error) {
	used, err := b.race(b.runs, t)
	if err != nil {
		return figure{}, err
	}
	return figure{value: used[0].wall.Seconds(), target: target, relation: under, unit: "%.2f s", from: fmt.Sprintf("%v on %s", used[0], on)}, nil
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
	return peak(used[0], targetMB, fmt.Sprintf("%.0f MB in %v", megabytes(history.size), used[0]))
}

// shapeMemory is the most memory that any of the jobs takes on a shape, whether it refuses it or not.
func shapeMemory(shape synth.Shape, jobs ...job) func(*bench) (figure, error) {
	return func(b *bench) (figure, error) {
		in, err := b.written("shape-"+shape.Name+".json", func(w io.Writer) error { return shape.Write(w, shapeSize) })
		if err != nil {
			return figure{}, err
		}
		if b.keep == "" {
			defer os.Remove(in.path) //nolint:errcheck // the folder is removed in the end
		}
		var most usage
		var from []string
		for _, j := range jobs {
			t, err := j.on(b, in)
			if err != nil {
				return figure{}, err
			}
			t.allowedStatus = 2
			used, err := b.race(1, t)
			if err != nil {
				return figure{}, err
			}
			if used[0].peak > most.peak {
				most = used[0]
			}
			said := fmt.Sprintf("%s %.1f s", j.name, used[0].wall.Seconds())
			if used[0].status == 2 {
				said += " to refuse"
			}
			from = append(from, said)
		}
		return peak(most, 5*megabytes(in.size)+64, strings.Join(from, ", "))
	}
}

// manyTurns compares two jobs on a long chat.
func manyTurns(slower, quicker job) func(*bench) (figure, error) {
	return func(b *bench) (figure, error) {
		chat, err := b.chat(chatTurns)
		if err != nil {
			return figure{}, err
		}
		first, firstErr := slower.on(b, chat)
		second, secondErr := quicker.on(b, chat)
		if err := cmp.Or(firstErr, secondErr); err != nil {
			return figure{}, err
		}
		used, err := b.race(b.runs, first, second)
		if err != nil {
			return figure{}, err
		}
		from := fmt.Sprintf("%s %v, %s %v, on %d user turns", slower.name, used[0], quicker.name, used[1], chatTurns)
		return ratio(used[0], used[1], under, 10, from), nil
	}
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
