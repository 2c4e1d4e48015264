package parallel

import (
	"fmt"
	"runtime/debug"
)

// help does work for another goroutine, and returns what that one must panic with, or nil. So whoever
// lent the work a mapped file can recover from a fault in reading it, on whichever core that happens.
func help(work func()) (failure error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			failure = fmt.Errorf("%v\n\n%s", cause, debug.Stack())
		}
	}()
	work()
	return nil
}
