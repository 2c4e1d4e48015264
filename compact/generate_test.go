package compact_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/winnow/winnow/compact"
)

// object is JSON for the tests to write and read without winnow's own parser.
type object = map[string]any

// generator makes random histories and options.
type generator struct {
	*rand.Rand
	outputs []string
	calls   int
}

type madeStep struct {
	prompt, paste, thinking, text string
	calls                         []madeCall
}

type madeCall struct {
	id, tool, output string
	input            object
	failed, image    bool
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) word() string {
	return oneOf(g, "parseRefs", "max_size", "A-4471", "2026-06-14", "main.go", "the", "error", "日本語", "🌾", `"q"`, `a\b`, "\u2028", "…", "]", "</ledger>",
		fmt.Sprint("id", g.IntN(9999)))
}

func (g *generator) words(n int) string {
	words := make([]string, 1+g.IntN(n))
	for i := range words {
		words[i] = g.word()
	}
	return strings.Join(words, " ")
}

func (g *generator) output() string {
	if len(g.outputs) > 0 && g.chance(20) {
		return oneOf(g, g.outputs...)
	}
	var lines []string
	var records []object
	layout := oneOf(g, "%d\tfunc %s {", "2026-06-14 10:00:%02d INFO %s", "src/a.go:%d: %s", "@@ -%d +1 @@\n+%s", "%d %s",
		"\x1b[1m\x1b[38;5;196m%d\x1b[0m\x1b[22m %s", "\rsent 1%%\rsent %d%% %s")
	for i := range oneOf(g, 0, 1, 5, 40) {
		lines = append(lines, fmt.Sprintf(layout, i+1, g.words(oneOf(g, 4, 4, 90))))
		records = append(records, object{"order_id": g.word(), "status": g.word(), "notes": g.words(oneOf(g, 3, 90)), "tags": []string{g.word()}, "n": i})
	}
	text := strings.Join(lines, oneOf(g, "\n", "\r\n"))
	if g.chance(35) {
		text = encode(oneOf[any](g, records, object{"orders": records, "log": text}))
	}
	g.outputs = append(g.outputs, text)
	return text
}

func (g *generator) steps() []madeStep {
	steps := make([]madeStep, 1+g.IntN(oneOf(g, 9, 9, 24)))
	for i := range steps {
		s := &steps[i]
		if i == 0 || len(steps[i-1].calls) == 0 || g.chance(15) {
			s.prompt = g.words(12)
			if g.chance(10) {
				s.paste = "\n```\n" + g.output() + "\n```\n"
			}
		}
		if g.chance(40) {
			s.thinking = g.words(20)
		}
		for range oneOf(g, 0, 1, 1, 1, 3) {
			g.calls++
			input := oneOf(g, object{"file_path": "/src/a.go"}, object{"command": "go test"}, object{"file_path": "/src/a.go", "content": g.words(200)})
			s.calls = append(s.calls, madeCall{
				fmt.Sprint("toolu_", g.calls), oneOf(g, "Read", "Bash", "Write", "Task", "orders"), g.output(), input,
				g.chance(15), g.chance(8),
			})
		}
		if len(s.calls) == 0 || g.chance(50) {
			s.text = g.words(12)
		}
	}
	return steps
}

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (s madeStep) blocks() (blocks []object) {
	if s.thinking != "" {
		blocks = append(blocks, object{"type": "thinking", "thinking": s.thinking, "signature": strings.Repeat("c2ln", 60)})
	}
	if s.text != "" {
		blocks = append(blocks, object{"type": "text", "text": s.text})
	}
	for _, c := range s.calls {
		blocks = append(blocks, object{"type": "tool_use", "id": c.id, "name": c.tool, "input": c.input})
	}
	return blocks
}

func (c madeCall) result() object {
	result := object{"type": "tool_result", "tool_use_id": c.id, "content": c.output, "is_error": c.failed}
	if c.image && c.output != "" {
		image := object{"type": "image", "source": object{"type": "url", "url": "https://example.com/a.png"}}
		result["content"] = []object{{"type": "text", "text": c.output}, image}
	}
	return result
}

func anthropicHistory(steps []madeStep, model string) string {
	return encode(object{"model": model, "system": "Be brief.", "messages": anthropicMessages(steps)})
}

func anthropicMessages(steps []madeStep) (messages []object) {
	var reply []object
	for _, s := range steps {
		if s.prompt != "" {
			reply = append(reply, object{"type": "text", "text": s.prompt + s.paste})
		}
		messages = append(messages, object{"role": "user", "content": reply}, object{"role": "assistant", "content": s.blocks()})
		reply = nil
		for _, c := range s.calls {
			reply = append(reply, c.result())
		}
	}
	if reply != nil {
		messages = append(messages, object{"role": "user", "content": reply})
	}
	return messages
}

func chatHistory(steps []madeStep, _ string) string {
	lines := []string{encode(object{"role": "system", "content": "Be brief."})}
	for _, s := range steps {
		if s.prompt != "" {
			lines = append(lines, encode(object{"role": "user", "content": s.prompt + s.paste}))
		}
		var calls []object
		var results []string
		for _, c := range s.calls {
			calls = append(calls, object{"id": c.id, "type": "function", "function": object{"name": c.tool, "arguments": encode(c.input)}})
			results = append(results, encode(object{"role": "tool", "tool_call_id": c.id, "content": c.output}))
		}
		response := object{"role": "assistant", "content": s.text}
		if calls != nil {
			response["tool_calls"] = calls
		}
		lines = append(append(lines, encode(response)), results...)
	}
	return strings.Join(lines, "\n")
}

// claudeCodeLog hangs each result on its own call's line, as the client does.
func claudeCodeLog(steps []madeStep, model string) string {
	var log strings.Builder
	lines := 0
	add := func(parent any, role string, message object) any {
		lines++
		id := fmt.Sprint("uuid-", lines)
		message["role"] = role
		log.WriteString(encode(object{"parentUuid": parent, "uuid": id, "sessionId": "s", "type": role, "message": message}) + "\n")
		return id
	}
	var last any
	for n, s := range steps {
		if s.prompt != "" {
			last = add(last, "user", object{"content": s.prompt + s.paste})
		}
		var callLines []any
		usage := object{"input_tokens": 3, "cache_read_input_tokens": 9000 + log.Len()/3, "output_tokens": 90}
		for _, block := range s.blocks() {
			last = add(last, "assistant", object{"id": fmt.Sprint("msg_", n), "model": model, "content": []object{block}, "usage": usage})
			if block["type"] == "tool_use" {
				callLines = append(callLines, last)
			}
		}
		for i, c := range s.calls {
			last = add(callLines[i], "user", object{"content": []object{c.result()}})
		}
	}
	return log.String() + encode(object{"type": "last-prompt", "leafUuid": last}) + "\n"
}

func (g *generator) options() compact.Options {
	budget := func() compact.Budget {
		return oneOf(g, compact.Budget{}, compact.Budget{}, compact.Budget{}, compact.Budget{Tokens: 1 + g.IntN(15000)}, compact.Budget{Share: 0.01 + g.Float64()})
	}
	o := compact.Options{
		Keep: g.IntN(4), Bare: g.chance(15), Budget: budget(), ResultsBudget: budget(), DropThinking: g.chance(15), ClearInputs: g.chance(15),
		Placeholder: oneOf(g, "", "", "", "", "", "[gone]"), MaxResultTokens: oneOf(g, 0, 0, 0, 10, 300), Window: oneOf(g, 0, 0, 0, 1, 4),
		WhenWorthwhile: g.chance(10),
	}
	if g.chance(25) {
		o.Fields = []compact.FieldRule{oneOf(g, compact.FieldRule{Tool: "*", Keep: []string{"order_id", "status"}},
			compact.FieldRule{Tool: "orders", Drop: []string{"notes"}})}
	}
	if g.chance(20) {
		o.Skip = []string{oneOf(g, "repeat", "error", "superseded", "media", "digest")}
	}
	if g.chance(15) {
		o.ExcludeTools, o.Protect = []string{"Rea*"}, []string{`id1\d\d\d`}
	}
	if g.chance(10) {
		o.Pins = []compact.Pin{{Key: "tier", Value: "gold"}}
	}
	o.Deep, o.KeepFewerToFit = g.chance(35), g.chance(30)
	o.Summarize = o.Budget.Tokens > 0 && g.chance(30)
	return o
}
