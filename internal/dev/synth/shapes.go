package synth

import (
	"bufio"
	"io"
	"strings"
)

// Shape is an input that is nearly all one tiny piece, over and over. Such inputs compress to almost nothing,
// and take many times their size from a reader that keeps anything for each piece.
type Shape struct {
	Name              string
	head, piece, tail string
}

// Shapes lists the shapes. Some are sound histories, and some must be refused.
func Shapes() []Shape {
	const (
		greeting = `{"role":"user","content":"Hi."}`
		lines    = greeting + "\n" + `{"role":"assistant","content":"Hello."}` + "\n"
		call     = `{"role":"assistant","content":[{"type":"tool_use","id":"toolu_1","name":"query","input":{}}]}`
		toResult = `{"model":"` + model + `","messages":[` + greeting + `,` + call +
			`,{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_1","content":`
		turn  = `,{"role":"assistant","content":"Done."},{"role":"user","content":"Go on."}`
		toEnd = `}]}` + turn + turn + turn + turn + `]}`
	)
	return []Shape{
		{"broken-lines", lines, "x\n", ""},
		{"torn-lines", lines, "{\"a\":\"\n", ""},
		{"unfinished-lines", lines + strings.Repeat("[\n", 900), "0,", ""},
		{"blank-lines", lines, "\n", ""},
		{"comment-lines", lines, "#\n", ""},
		{"empty-records", lines, "{}\n", ""},
		{"foreign-records", "", `{"a":0}` + "\n", ""},
		{"zeros", "[", "0,", "0]"},
		{"zeros-as-messages", `{"messages":[` + greeting + ",", "0,", "0]}"},
		{"zeros-beside-messages", `{"messages":[` + greeting + `],"scores":[`, "0,", "0]}"},
		{"zeros-as-result", toResult + "[", "0,", "0]" + toEnd},
		{"zeros-in-result", toResult + `"[`, "0,", `0]"` + toEnd},
		{"lines-in-result", toResult + `"`, `x\n`, `"` + toEnd},
		{"word-in-result", toResult + `"`, "x", `"` + toEnd},
		{"lines-in-prompt", `[{"role":"user","content":"`, `x\n`, `"}` + turn + turn + turn + turn + "]"},
		{"foreign-objects", "[", `{"key":0},`, "{}]"},
		{"members", `{"messages":[` + greeting + "],", `"a":0,`, `"a":0}`},
		{"tiny-parts", `[{"role":"user","content":[`, `"x",`, `"x"]}]`},
		{"tiny-messages", "", lines, ""},
		{"tiny-conversations", "", "[" + greeting + "]\n", ""},
	}
}

// Write writes about size bytes of the shape.
func (s Shape) Write(w io.Writer, size int64) error {
	out, pieces := output{buffer: bufio.NewWriter(w)}, strings.Repeat(s.piece, 1000)
	out.printf("%s", s.head)
	for out.err == nil && out.written < size {
		out.printf("%s", pieces)
	}
	out.printf("%s", s.tail)
	return out.buffer.Flush()
}
