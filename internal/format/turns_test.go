package format_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/compact"
)

type object = map[string]any

// spelling writes the three kinds of message in one format.
type spelling struct {
	format string
	text   func(role, text string) object
	step   func(id, tool, arguments, result string) []object
}

func plainText(role, text string) object { return object{"role": role, "content": text} }

var spellings = []spelling{
	{"openai-chat", plainText, func(id, tool, arguments, result string) []object {
		return []object{
			{"role": "assistant", "tool_calls": []object{{"id": id, "type": "function", "function": object{"name": tool, "arguments": arguments}}}},
			{"role": "tool", "tool_call_id": id, "content": result},
		}
	}},
	{"vercel-model", plainText, func(id, tool, arguments, result string) []object {
		return []object{
			{"role": "assistant", "content": []object{{"type": "tool-call", "toolCallId": id, "toolName": tool, "input": json.RawMessage(arguments)}}},
			{"role": "tool", "content": []object{{"type": "tool-result", "toolCallId": id, "toolName": tool, "output": object{"type": "text", "value": result}}}},
		}
	}},
	{
		"bedrock-converse", func(role, text string) object { return object{"role": role, "content": []object{{"text": text}}} },
		func(id, tool, arguments, result string) []object {
			return []object{
				{"role": "assistant", "content": []object{{"toolUse": object{"toolUseId": id, "name": tool, "input": json.RawMessage(arguments)}}}},
				{"role": "user", "content": []object{{"toolResult": object{"toolUseId": id, "content": []object{{"text": result}}}}}},
			}
		},
	},
}

// turns makes requests, each with some steps and a reply. Some are only a client's reminder, and some steps set a to-do list.
func (s spelling) turns(random *rand.Rand, count int) (messages []object) {
	for range count {
		request := fmt.Sprintf("Look at batch %d.", random.IntN(1000))
		if len(messages) > 0 && random.IntN(4) == 0 {
			request = "<system-reminder>Mind the time.</system-reminder>"
		}
		messages = append(messages, s.text("user", request))
		for range random.IntN(4) {
			id := fmt.Sprint("call", random.Uint32())
			if random.IntN(5) == 0 {
				messages = append(messages, s.step(id, "todowrite", `{"todos":[{"content":"audit","status":"pending"}]}`, "ok")...)
			} else {
				messages = append(messages, s.step(id, "sh", "{}", strings.Repeat(id+" is one more line of the log\n", 60))...)
			}
		}
		messages = append(messages, s.text("assistant", "That is done."))
	}
	return messages
}

// checkAlternation holds a history to the strictest chat template: without the calls and results, the user and the assistant take turns.
func checkAlternation(t *testing.T, history []byte) {
	t.Helper()
	previous := "assistant"
	for i, message := range gjson.ParseBytes(history).Array() {
		role, isResult := message.Get("role").Str, message.Get("content.#.toolResult|0").Exists()
		switch {
		case isResult && message.Get("content.#.text|0").Exists():
			t.Fatalf("message %d has text beside a result:\n%s", i, history)
		case isResult || role == "tool" || strings.Contains(message.Raw, `"call`):
		case role == previous:
			t.Fatalf("message %d is the %s's again:\n%s", i, role, history)
		default:
			previous = role
		}
	}
}

func TestTurnsThatAlternatedStillDoAndTheFormatStays(t *testing.T) {
	input := compact.Input{Count: "chars4"}
	for seed := range uint64(60) {
		random, s := rand.New(rand.NewPCG(seed, 0)), spellings[seed%3]
		var history []object
		for range 3 { // as in a loop
			data, _ := json.Marshal(append(history, s.turns(random, 5)...))
			before, err := read(data)
			if err != nil {
				t.Fatal(err)
			}
			options := []compact.Options{
				{Input: input, Deep: true, Keep: 1 + random.IntN(3), Budget: compact.Budget{Share: 0.3}},
				{Input: input, Keep: 1, Window: 1 + random.IntN(4)},
				{Input: input, Keep: 1, Summarize: true, Budget: compact.Budget{Tokens: 600}},
			}[random.IntN(3)]
			output, err := compacted(data, options)
			if err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, data)
			}
			checkAlternation(t, output)
			after, err := read(output)
			if err != nil || after.Transcripts[0].Format != before.Transcripts[0].Format {
				t.Fatalf("seed %d: no longer %s (%v):\n%s", seed, s.format, err, output)
			}
			start, err := compact.Fresh(t.Context(), bytes.NewReader(output), compact.FreshOptions{Input: input, Keep: random.IntN(4), Next: "Go on."})
			var fresh bytes.Buffer
			if err != nil || start.Write(&fresh) != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, output)
			}
			checkAlternation(t, fresh.Bytes())
			if started, err := read(fresh.Bytes()); err != nil || started.Transcripts[0].Format != after.Transcripts[0].Format {
				t.Fatalf("seed %d: the fresh start is no longer %s (%v):\n%s", seed, s.format, err, &fresh)
			}
			if history = nil; json.Unmarshal(output, &history) != nil {
				t.Fatalf("seed %d: not a list:\n%s", seed, output)
			}
		}
	}
}
