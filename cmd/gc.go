package cmd

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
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

// paceCollector keeps the headroom about constant, unless the user has set GOGC or GOMEMLIMIT.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(mostGCPercent) // a small file then needs no collection at all
		afterCollection()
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
