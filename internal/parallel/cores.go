package parallel

import (
	"runtime"
	"sync/atomic"
)

// cores is read once, since asking takes the scheduler's lock.
var cores = runtime.GOMAXPROCS(0)

// occupied is how many cores are at work on inputs of their own.
var occupied atomic.Int64

// occupy counts a core as busy while work runs. When all are, no helpers are started: they would only take turns with the work that they help.
func occupy(work func()) {
	occupied.Add(1)
	defer occupied.Add(-1)
	work()
}

// idleCores is how many cores could help the caller.
func idleCores() int { return cores - max(1, int(occupied.Load())) }

// HasIdleCore reports whether another core could help the caller now. If none can, work is best done as it comes, while its data is in the processor's cache.
func HasIdleCore() bool { return idleCores() > 0 }
