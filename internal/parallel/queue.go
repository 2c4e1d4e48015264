// Package parallel spreads work over the cores: many inputs at once, or the parts of one.
package parallel

import "sync/atomic"

// queueSize is enough to keep whoever takes the results busy, and bounds the memory of those that wait.
const queueSize = 4

// Queue runs jobs in the background and returns their results in order. Its owner runs the jobs that no other core
// has started, so it costs little where none is idle. The zero Queue is ready. It is not safe for concurrent use.
type Queue[Result any] struct{ jobs []*job[Result] }

type job[Result any] struct {
	work    func() Result
	started atomic.Bool
	done    chan struct{}
	result  Result
	failure error
}

func (j *job[Result]) runUnlessStarted() {
	if !j.started.Swap(true) {
		j.failure = help(func() { j.result = j.work() })
		close(j.done)
	}
}

// Empty reports whether every result has been taken.
func (q *Queue[Result]) Empty() bool { return len(q.jobs) == 0 }

// Full reports whether a result should be taken before another job is added.
func (q *Queue[Result]) Full() bool { return len(q.jobs) >= queueSize }

// Add starts a job if a core is idle, and otherwise leaves it to Take.
func (q *Queue[Result]) Add(work func() Result) {
	j := &job[Result]{work: work, done: make(chan struct{})}
	q.jobs = append(q.jobs, j)
	if HasIdleCore() {
		go j.runUnlessStarted()
	}
}

// Take returns the result of the oldest job, and works on the others while it waits. The queue must not be empty.
func (q *Queue[Result]) Take() Result {
	oldest := q.jobs[0]
	for _, j := range q.jobs {
		select {
		case <-oldest.done:
		default:
			j.runUnlessStarted()
		}
	}
	<-oldest.done
	if q.jobs[0], q.jobs = nil, q.jobs[1:]; oldest.failure != nil {
		panic(oldest.failure)
	}
	return oldest.result
}
