package claudecode

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/transcript"
)

// arrangement works out, from a log's tree, which messages are live and which requests held each.
type arrangement struct {
	b    *transcript.Builder
	tree *recordTree
	// stepOf is, for each message, the step that it is a line or a result of, or 0.
	stepOf []int32
}

func arrangeLog(b *transcript.Builder, tree *recordTree) {
	a := arrangement{b: b, tree: tree, stepOf: make([]int32, len(b.Messages))}
	a.numberSubagentsLast()
	a.assignSteps()
	a.place()
	chain := tree.chain(tree.leaf())
	b.Arrange(a.live(chain))
	if len(chain) == 0 {
		return
	}
	root := tree.records[chain[0]]
	if root.dangling && slices.ContainsFunc(tree.records[:chain[0]], func(r treeRecord) bool { return r.turn && !r.sidechain }) {
		line := 1
		if i := slices.IndexFunc(chain, func(i int32) bool { return tree.records[i].message != transcript.None }); i >= 0 {
			line = b.Messages[tree.records[chain[i]].message].Line
		}
		b.Fault("dangling-parent", line, "a record's parent is missing, so a resumed session loses everything before it")
	}
}

func (a *arrangement) numberSubagentsLast() {
	steps := a.b.Steps
	if !slices.ContainsFunc(steps, func(s transcript.Step) bool { return s.Subagent }) {
		return
	}
	number, sorted := make([]int32, len(steps)+1), make([]transcript.Step, 0, len(steps))
	for _, subagent := range []bool{false, true} {
		for i, step := range steps {
			if step.Subagent == subagent {
				sorted = append(sorted, step)
				number[i+1] = int32(len(sorted))
			}
		}
	}
	a.b.Steps = sorted
	for i := range a.tree.records {
		a.tree.records[i].step = number[a.tree.records[i].step]
	}
}

// assignSteps ties results to their response by call id, since their parents may be anything.
func (a *arrangement) assignSteps() {
	for _, r := range a.tree.records {
		if r.step > 0 {
			a.stepOf[r.message] = r.step
		}
	}
	calls := make(map[string]int32, len(a.b.Steps))
	for range 2 { // the second time for results that stand ahead of their calls
		for i := range a.b.Blocks {
			block := &a.b.Blocks[i]
			if step := &a.stepOf[block.Message]; block.Kind == transcript.ToolUse {
				calls[block.ID] = *step
			} else if block.Kind == transcript.ToolResult && *step == 0 {
				*step = calls[block.ID]
			}
		}
	}
}

// place tells the builder which requests held each message.
func (a *arrangement) place() {
	records, until, own := a.tree.records, a.lastRequests(), int32(len(a.b.OwnSteps()))
	stepUntil, latest := make([]int32, len(a.b.Steps)+1), map[bool]int32{true: own}
	since := make([]int32, len(a.b.Messages)) // the step before a message's first record, plus one
	placeEra := func(first, end int) {
		// A response and its results are sent together, on whichever branch each hangs.
		for i := first; i < end; i++ {
			if step := a.stepOfRecord(i); step > 0 {
				stepUntil[step] = max(stepUntil[step], until[i])
			}
		}
		for i := first; i < end; i++ {
			r := records[i]
			latest[r.sidechain] = max(latest[r.sidechain], r.step)
			if step := a.stepOfRecord(i); step > 0 {
				a.b.Place(int(r.message), int(step), int(stepUntil[step]))
			} else if r.message != transcript.None {
				since[r.message] = cmp.Or(since[r.message], latest[r.sidechain]+1)
				a.b.Place(int(r.message), int(since[r.message]-1), int(until[i]))
			}
		}
	}
	first := 0
	for _, boundary := range a.tree.boundaries {
		if end := int(boundary.record); !records[end].sidechain {
			placeEra(first, end)
			first, a.b.Compactions = end, append(a.b.Compactions, int(latest[false]))
		}
	}
	placeEra(first, len(records))
}

func (a *arrangement) stepOfRecord(record int) int32 {
	if message := a.tree.records[record].message; message != transcript.None {
		return a.stepOf[message]
	}
	return 0
}

// lastRequests returns, for each record, the last step whose request held it.
// It goes back through the file, undoing each compaction as it passes.
func (a *arrangement) lastRequests() []int32 {
	records, boundaries := a.tree.records, a.tree.boundaries
	parents := make([]int32, len(records))
	for i, r := range records {
		// The running session had what a lost record hides from a resumed one.
		parents[i] = r.parent
		if r.dangling && i > 0 && records[i-1].sidechain == r.sidechain {
			parents[i] = int32(i - 1)
		}
	}
	until, walkedIn, era := make([]int32, len(records)), make([]int32, len(records)), int32(1)
	for i := len(records) - 1; i >= 0; i-- {
		if last := len(boundaries) - 1; last >= 0 && int(boundaries[last].record) == i {
			for record, parent := range boundaries[last].undo {
				parents[record] = parent
			}
			if len(boundaries[last].undo) > 0 {
				era++
			}
			boundaries = boundaries[:last]
			a.endWithLastStep(until, boundaries, i)
		}
		step := records[i].step
		for at := parents[i]; step > 0 && !records[i].carried && at != transcript.None && walkedIn[at] != era; at = parents[at] {
			walkedIn[at] = era
			if records[at].sidechain == records[i].sidechain {
				until[at] = max(until[at], step)
			}
		}
	}
	return until
}

// endWithLastStep covers the last response before a compaction, and what followed it. No request
// held those records, yet it was the compaction that took them out, and not a rewind.
func (a *arrangement) endWithLastStep(until []int32, earlier []compactBoundary, boundary int) {
	records, first := a.tree.records, 0
	if len(earlier) > 0 {
		first = int(earlier[len(earlier)-1].record)
	}
	for last := boundary - 1; last >= 0 && !records[boundary].sidechain; last-- {
		if step := records[last].step; step > 0 && !records[last].sidechain && !records[last].carried {
			for i := max(last, first); i < boundary; i++ {
				if !records[i].sidechain {
					until[i] = max(until[i], step)
				}
			}
			return
		}
	}
}

// live returns the messages that the client sends for a chain, in order. Parallel
// calls fork the tree, so each response brings all of its lines and results along.
func (a *arrangement) live(chain []int32) []int {
	messages := a.b.Messages
	onChain, answered := make([]bool, len(messages)), make(map[string]bool, len(a.b.Steps))
	resultID := func(message int) string {
		if m := messages[message]; m.First < m.End && a.b.Blocks[m.First].Kind == transcript.ToolResult {
			return a.b.Blocks[m.First].ID
		}
		return ""
	}
	for _, i := range chain {
		if message := a.tree.records[i].message; message != transcript.None {
			onChain[message], answered[resultID(int(message))] = true, true
		}
	}
	groups := make([][]int, len(a.b.Steps)+1)
	for _, responses := range []bool{true, false} {
		for message, step := range a.stepOf {
			if step == 0 || (messages[message].Role == transcript.Assistant) != responses {
				continue
			}
			if id := resultID(message); responses || onChain[message] || !answered[id] {
				groups[step], answered[id] = append(groups[step], message), true
			}
		}
	}
	carried := map[int]bool{} // over the last compaction
	for _, r := range a.tree.records[a.tree.boundaryBefore(int32(len(a.tree.records)))+1:] {
		if r.carried {
			carried[int(r.message)] = true
		}
	}
	live, added := make([]int, 0, len(chain)), make([]bool, len(messages))
	for _, i := range chain {
		message := a.tree.records[i].message
		if message == transcript.None || added[message] {
			continue
		}
		group := []int{int(message)}
		if r := a.tree.records[i]; r.step > 0 && r.carried { // a plugin may keep a step in part
			group = slices.DeleteFunc(groups[r.step], func(member int) bool { return !onChain[member] && !carried[member] })
			groups[r.step] = group
		} else if r.step > 0 {
			group = groups[r.step]
		}
		for _, member := range group {
			if !added[member] {
				live, added[member] = append(live, member), true
			}
		}
	}
	return live
}
