package collector

import (
	"runtime"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for the start of the heap in huge pages, where the kernel gives them only on request. Faults on
// fresh small pages are otherwise a fifth of the time for a folder of logs. No memory is used until it is touched.
func preferHugePages() {
	const size = 40 << 20
	defer debug.SetGCPercent(debug.SetGCPercent(-1))         // or the allocation would start a collection of its own
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) // it is only advice
	runtime.GC()                                             // frees the range for the allocations to come
}
