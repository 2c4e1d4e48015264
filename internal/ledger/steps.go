package ledger

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/display"
	"github.com/winnow/winnow/internal/transcript"
)

// Section is one block of a folded step, as an archive keeps it for reading:
//
//	--- step 4, result of toolu_04, 1234 bytes
//	…
type Section struct {
	Step  int
	Title string
	Text  []byte
}

// The titles of sections. The last two go on with a tool's name or a call's id.
const (
	EarlierLedger = "earlier ledger"
	injected      = "injected text"
	callTo        = "call to "
	resultOf      = "result of "
)

// Title returns that of the section for a block.
func Title(kind transcript.Kind, tool, id string) string {
	switch kind {
	case transcript.ToolUse:
		return display.Line(callTo + tool + " " + id)
	case transcript.ToolResult:
		return display.Line(resultOf + id)
	case transcript.Injected:
		return injected
	}
	return "reply"
}

// SectionOf describes a block, unless it is thinking.
func SectionOf(t *transcript.Transcript, block, step int) (s Section, ok bool) {
	switch b := &t.Blocks[block]; {
	case b.Kind == transcript.Thinking:
		return s, false
	case b.IsLedger():
		return Section{0, EarlierLedger, t.Content(block).Text}, true
	default:
		return Section{step, Title(b.Kind, b.Tool, b.ID), t.Content(block).Text}, true
	}
}

// Block returns what the title says of the section's block.
func (s Section) Block() (kind transcript.Kind, tool, id string) {
	if call, isCall := strings.CutPrefix(s.Title, callTo); isCall {
		tool, id, _ = strings.Cut(call, " ")
		return transcript.ToolUse, tool, id
	}
	if id, isResult := strings.CutPrefix(s.Title, resultOf); isResult {
		return transcript.ToolResult, "", id
	}
	if s.Title == injected {
		return transcript.Injected, "", ""
	}
	return transcript.Assistant, "", ""
}

// Original returns the whole text of the blocks that a ledger stands for. Numbers is StepNumbers.
func Original(t *transcript.Transcript, blocks, numbers []int) (text []byte) {
	for _, i := range blocks {
		if s, ok := SectionOf(t, i, numbers[t.Blocks[i].Step]); ok {
			text = fmt.Appendf(text, "--- step %d, %s, %d bytes\n%s\n", s.Step, s.Title, len(s.Text), s.Text)
		}
	}
	return text
}

// Sections reads what Original wrote.
func Sections(original []byte) (sections []Section) {
	for {
		line, rest, _ := bytes.Cut(original, []byte("\n"))
		step, heading, _ := strings.Cut(strings.TrimPrefix(string(line), "--- step "), ", ")
		titleEnd := strings.LastIndex(heading, ", ")
		if titleEnd < 0 {
			return sections
		}
		number, _ := strconv.Atoi(step) // 0 is no step
		size, err := strconv.Atoi(strings.TrimSuffix(heading[titleEnd+len(", "):], " bytes"))
		if err != nil || size < 0 || size >= len(rest) {
			return sections
		}
		sections, original = append(sections, Section{number, heading[:titleEnd], rest[:size]}), rest[size+1:]
	}
}
