// Package collector tunes Go's garbage collector for winnow's own process. Only a command calls Tune,
// and until then nothing here acts, so a program that uses the Go API keeps its collector to itself.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// The collector's usual headroom is as much again as is live. That doubles the
// memory for a large file, and collects far too often for a folder of small ones.
const (
	headroom       = 24 << 20 // bytes
	leastGCPercent = 15
	mostGCPercent  = 800
	// A limit has freed memory given back before more is taken. Below this, that is not worth the time.
	leastLimit     = 200 << 20
	liveHeapMetric = "/gc/heap/live:bytes"
)

// hugePagesFrom is the size of input, in bytes, from which preferHugePages saves more time than it takes.
const hugePagesFrom = 4 << 20

var tuned atomic.Bool

// Tune prepares for so many bytes of input. It keeps the headroom about constant, unless the user has set GOGC or GOMEMLIMIT.
func Tune(input int64) {
	if tuned.Swap(true) {
		return
	}
	if input >= hugePagesFrom {
		preferHugePages()
	}
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(mostGCPercent) // a small file then needs no collection at all
		afterCollection()
	}
}

// Collect frees garbage now, for a caller that is about to allocate faster than the collector could follow.
func Collect() {
	if tuned.Load() {
		runtime.GC()
	}
}

// ReturnMemory is Collect for a caller that has just dropped most of the heap. It also gives that back to the system.
func ReturnMemory() {
	if tuned.Load() {
		debug.FreeOSMemory()
	}
}

// afterCollection sets the pace after the next collection, and after each one from then on.
func afterCollection() {
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		live := []metrics.Sample{{Name: liveHeapMetric}}
		metrics.Read(live)
		size := int64(live[0].Value.Uint64())
		percent := min(max(100*headroom/(size+1), leastGCPercent), mostGCPercent)
		debug.SetGCPercent(int(percent))
		debug.SetMemoryLimit(max(leastLimit, size+size*percent/100+headroom))
		afterCollection()
	}, struct{}{})
}
