package parallel

import (
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// delays make later items finish before earlier ones.
func delays(n int) []time.Duration {
	items := make([]time.Duration, n)
	for i := range items {
		items[i] = time.Duration(n-i) * time.Second
	}
	return items
}

// position is a size that makes the last items start in reverse.
func position(d time.Duration) int64 { return -int64(d) }

func TestInOrderKeepsTheOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, workers := range []int{0, 1, 3, 500} {
			var results []time.Duration
			for _, result := range InOrder(delays(100), workers, position, func(d time.Duration) time.Duration {
				time.Sleep(d)
				return d
			}) {
				results = append(results, result)
			}
			if !slices.Equal(results, delays(100)) {
				t.Errorf("%d workers gave %v", workers, results)
			}
		}
	})
}

func TestInOrderLooksOnlySoFarAheadAndEndsWithTheLoop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const workers = 2
		for _, pause := range []time.Duration{0, 24 * time.Hour} {
			var started, finished atomic.Int32
			for range InOrder(delays(100), workers, position, func(d time.Duration) int32 {
				started.Add(1)
				time.Sleep(d)
				return finished.Add(1)
			}) {
				time.Sleep(pause)
				break
			}
			if n := started.Load(); n > workers*lookAhead || n != finished.Load() {
				t.Errorf("after a pause of %v, %d items were started and %d finished", pause, n, finished.Load())
			}
		}
	})
}
