// Bench builds winnow and measures it against its targets for speed and memory,
// beside jq and an empty Go program. Run it from inside the repository.
//
//	go run ./internal/dev/bench [flags] [CORPUS]
//
// CORPUS is a folder with Claude Code logs and Codex rollouts, for the rows that compare with jq.
// The other rows' inputs are made up.
// A time is the median of five runs, or of 150 for the shortest. Memory is not measured on Windows.
// A missed target is a figure, not a failure: the exit status is 1 only if a row could not be measured.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"time"
)

type options struct {
	corpus, keep string
	runs, steps  int
	documentMB   int
	timeout      time.Duration
}

func main() {
	var o options
	selected := rows()
	flag.Func("rows", "measure only the rows whose names match `REGEXP`, such as ^speed or compare", func(pattern string) error {
		expression, err := regexp.Compile(pattern)
		if err != nil {
			return err
		}
		if selected = slices.DeleteFunc(selected, func(r row) bool { return !expression.MatchString(r.name) }); len(selected) == 0 {
			return errors.New("no row matches; their names start with speed, start, wait, log, document, steps, turns or shape")
		}
		return nil
	})
	flag.StringVar(&o.keep, "keep", "", "leave the binary and the inputs in `DIR`, and print each command, for profiling")
	flag.IntVar(&o.runs, "runs", 5, "time each command `N` times and take the median")
	flag.IntVar(&o.steps, "steps", 2000, "compare a log of `N` steps with one of ten times as many")
	flag.IntVar(&o.documentMB, "document-mb", 100, "make up a JSON document of `N` MB")
	flag.DurationVar(&o.timeout, "timeout", 5*time.Minute, "give up on a command after this long")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./internal/dev/bench [flags] [CORPUS]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() > 1 || min(o.runs, o.steps, o.documentMB) < 1 {
		flag.Usage()
		os.Exit(2)
	}
	o.corpus = flag.Arg(0)
	if err := run(o, selected); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options, rows []row) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b, err := newBench(ctx, o)
	if err != nil {
		return err
	}
	defer b.close()

	const layout = "%-28s  %9s  %-10s  %-6s  %s\n"
	fmt.Printf("%s/%s, %d cores, %s. Times are on the clock, with CPU time in brackets.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Printf(layout, "row", "measured", "target", "met", "from")
	var failures []error
	for _, r := range rows {
		f, err := r.measure(b)
		switch {
		case ctx.Err() != nil:
			return errors.New("interrupted")
		case errors.Is(err, errNoLogs):
			fmt.Printf(layout, r.name, "-", "-", "-", "not measured: "+err.Error())
		case err != nil:
			failures = append(failures, fmt.Errorf("%s: %w", r.name, err))
			fmt.Printf(layout, r.name, "-", "-", "-", "not measured; the reason is below")
		default:
			fmt.Printf(layout, r.name, f.measured(), f.goal(), f.verdict(), f.from)
		}
	}
	return errors.Join(failures...)
}
