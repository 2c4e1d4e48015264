package client

import (
	"slices"

	"github.com/winnow/winnow/internal/jsonspan"
	"github.com/winnow/winnow/internal/transcript"
)

// entryTree follows a log whose entries name their parents. The context is the path to the
// last entry, in which the latest compaction stands for what it did not keep.
type entryTree struct {
	b       *transcript.Builder
	nodes   []treeNode
	byID    map[string]int
	context []int // of nodes, in the order that they are sent
}

type treeNode struct {
	entry, parent int // in the list of entries, and in nodes
	first, end    int // its messages
	compacts      bool
	keepsFrom     int  // for a compaction, the first node that it keeps, or None
	system        bool // a compaction that holds a system prompt does not keep these
	unsent        bool
}

// nodeOf returns the node with an id, or None.
func (t *entryTree) nodeOf(id jsonspan.Value) int {
	if node, found := t.byID[string(id.Bytes())]; found {
		return node
	}
	return transcript.None
}

// branch prepares for an entry, before its messages are read, and returns its node.
// An entry with no parent at all, or with one that the file lacks, follows the one before.
func (t *entryTree) branch(entry int, parentID jsonspan.Value) treeNode {
	last := len(t.nodes) - 1
	node := treeNode{entry: entry, parent: last, first: len(t.b.Messages), keepsFrom: transcript.None}
	if parent := t.nodeOf(parentID); parent != transcript.None || parentID.Exists() && parentID.IsNull() {
		node.parent = parent
	}
	if node.parent != last {
		t.moveTo(node.parent)
		t.b.EndStep()
	}
	return node
}

// add takes a node whose messages have been read.
func (t *entryTree) add(id jsonspan.Value, node treeNode) {
	if node.end = len(t.b.Messages); id.IsString() {
		t.byID[id.Str()] = len(t.nodes)
	}
	t.nodes = append(t.nodes, node)
	if node.unsent {
		t.b.Retire(node.first, node.end)
	}
	if t.context = append(t.context, len(t.nodes)-1); node.compacts {
		t.moveTo(len(t.nodes) - 1)
		t.b.Compacted()
	}
}

// pathTo returns a node's ancestors and itself, from the root.
func (t *entryTree) pathTo(leaf int) (path []int) {
	for node := leaf; node != transcript.None; node = t.nodes[node].parent {
		path = append(path, node)
	}
	slices.Reverse(path)
	return path
}

func (t *entryTree) moveTo(leaf int) {
	context := t.pathTo(leaf)
	for i, index := range slices.Backward(context) {
		if compaction := t.nodes[index]; compaction.compacts {
			var kept []int
			if from := slices.Index(context[:i], compaction.keepsFrom); from >= 0 {
				kept = slices.DeleteFunc(slices.Clone(context[from:i]), func(n int) bool { return t.nodes[n].compacts || t.nodes[n].system })
			}
			context = slices.Concat([]int{index}, kept, context[i+1:])
			break
		}
	}
	stays := make([]bool, len(t.nodes))
	for _, node := range context {
		stays[node] = true
	}
	for _, node := range t.context {
		if !stays[node] {
			t.b.Retire(t.nodes[node].first, t.nodes[node].end)
		}
	}
	t.context = context
}

// arrange makes the context live.
func (t *entryTree) arrange() {
	var live []int
	for _, index := range t.context {
		for node, message := t.nodes[index], t.nodes[index].first; message < node.end && !node.unsent; message++ {
			live = append(live, message)
		}
	}
	t.b.Arrange(live)
}
