//go:build !unix

package main

import "os"

// peakMemory is 0: these systems do not keep the figure once a process has ended.
func peakMemory(*os.ProcessState) int64 { return 0 }
