package parallel

import (
	"cmp"
	"iter"
	"runtime"
	"slices"
	"sync"
)

// lookAhead is how many items for each worker may be done ahead of the one
// that is awaited. It bounds memory, and lets workers get past one slow item.
const lookAhead = 8

// InOrder yields work's result for each item, in the items' order. Work runs on up
// to the given number of items at a time, and has ended when the loop does. Of the last
// items, those of the greatest size start first, so that the workers finish together.
func InOrder[Item, Result any](items []Item, workers int, size func(Item) int64, work func(Item) Result) iter.Seq2[Item, Result] {
	return func(yield func(Item, Result) bool) {
		workers = max(1, min(workers, len(items)))
		results := make([]chan Result, len(items))
		queue, stop := make(chan int, workers*lookAhead), make(chan struct{})
		var group sync.WaitGroup
		defer group.Wait()
		defer close(queue)
		defer close(stop)
		for range workers {
			group.Go(func() {
				for i := range queue {
					select {
					case <-stop:
					default:
						occupy(func() { results[i] <- work(items[i]) })
						runtime.Gosched() // or the loop would wait for a core until the queue ran dry
					}
				}
			})
		}
		order, queued := make([]int, len(items)), 0
		for i := range order {
			order[i] = i
		}
		if workers > 1 {
			slices.SortStableFunc(order[max(0, len(order)-cap(queue)):], func(a, b int) int { return cmp.Compare(size(items[b]), size(items[a])) })
		}
		for i, item := range items {
			for ; queued < min(i+cap(queue), len(items)); queued++ {
				results[order[queued]] = make(chan Result, 1)
				queue <- order[queued]
			}
			if !yield(item, <-results[i]) {
				return
			}
		}
	}
}
