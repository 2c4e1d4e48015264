package transcript

import (
	"cmp"
	"fmt"
	"sync"
)

// unknownTool is the tool of a result whose call is not in the file.
const unknownTool = "unknown"

// pair joins each result to its call. Ids may be reused, so a result takes the
// outstanding call of the latest step; without ids, the first of its tool's name.
func (t *Transcript) pair() {
	open := make(map[string][]int)
	key := func(b *Block) string { return cmp.Or(b.ID, b.Tool) }
	answer := func(result int) {
		r := &t.Blocks[result]
		calls := open[key(r)]
		if len(calls) == 0 {
			return
		}
		call := calls[0]
		t.Blocks[call].Pair, r.Pair = result, call
		open[key(r)] = calls[1:]
		if len(calls) == 1 {
			delete(open, key(r))
		}
	}
	visit := func(i int) {
		switch b := &t.Blocks[i]; {
		case b.Pair != None:
		case b.Kind == ToolUse:
			calls := open[key(b)]
			if len(calls) > 0 && t.Blocks[calls[0]].Step != b.Step {
				calls = nil
			}
			open[key(b)] = append(calls, i)
		case b.Kind == ToolResult:
			answer(i)
		}
	}
	for _, i := range t.Live {
		visit(i)
	}
	if len(t.Live) < len(t.Blocks) {
		clear(open)
		for i := range t.Blocks {
			visit(i)
		}
		for i := range t.Blocks { // a log can hold a result ahead of its call
			if b := &t.Blocks[i]; b.Kind == ToolResult && b.Pair == None {
				answer(i)
			}
		}
	}
	t.nameResults()
}

// nameResults gives each result its call's tool and step, and an id if the format has none.
func (t *Transcript) nameResults() {
	unnamed := 0
	calls := sync.OnceValue(t.toolsByCall) // for a result whose call has since got another
	for i := range t.Blocks {
		result := &t.Blocks[i]
		if result.Kind != ToolResult {
			continue
		}
		if result.ID == "" {
			unnamed++
			result.ID = fmt.Sprintf("result-%d", unnamed)
		}
		if result.Pair != None {
			call := &t.Blocks[result.Pair]
			result.Tool, call.ID = cmp.Or(call.Tool, result.Tool), result.ID
			if !result.Server {
				result.Step = call.Step
			}
		}
		if result.Tool == "" {
			result.Tool = cmp.Or(calls()[result.ID], unknownTool)
		}
	}
}

func (t *Transcript) toolsByCall() map[string]string {
	tools := map[string]string{}
	for i := range t.Blocks {
		if b := &t.Blocks[i]; b.Kind == ToolUse {
			tools[b.ID] = b.Tool
		}
	}
	return tools
}
