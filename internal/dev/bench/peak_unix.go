//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory is the most that a process had resident, in bytes. On Linux it is
// never below this process's own size, which is why inputs are streamed to disk.
func peakMemory(state *os.ProcessState) int64 {
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // it is narrower on 32-bit systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
