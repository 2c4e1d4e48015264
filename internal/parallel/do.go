package parallel

import (
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Do starts the pieces of work in order, a few at a time, and returns when all are done.
func Do(work ...func()) {
	var next atomic.Int64
	run := func() {
		for i := next.Add(1) - 1; i < int64(len(work)); i = next.Add(1) - 1 {
			work[i]()
		}
	}
	var helpers errgroup.Group
	for range min(len(work)-1, idleCores(), queueSize-1) {
		helpers.Go(func() error { return help(run) })
	}
	run()
	if failure := helpers.Wait(); failure != nil {
		panic(failure)
	}
}
