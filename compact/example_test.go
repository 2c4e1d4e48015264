package compact_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/winnow/winnow/compact"
)

func ExampleCompact() {
	output := strings.Repeat(`ok    checked another module\n`, 200) + `error: cart.go is missing`
	history := `[
{"role":"user","content":"Does it build?"},
{"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"build","input":{}}]},
{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1",
"content":"` + output + `"}]}
]`
	result, err := compact.Compact(strings.NewReader(history), compact.Options{Input: compact.Input{Count: "chars4"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Outcomes[0].Before, "tokens became", result.Outcomes[0].After)
	if err := result.Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1462 tokens became 24
	// [
	// {"role":"user","content":"Does it build?"},
	// {"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"build","input":{}}]},
	// {"role":"user","content":[{"type":"tool_result","tool_use_id":"t1",
	// "content":"ok    checked another module [repeated 200 times]\nerror: cart.go is missing"}]}
	// ]
}

func ExampleFresh() {
	history := `{"system": "You are a support agent.", "messages": [
		{"role": "user", "content": "Order A-4471 arrived broken. I paid $650.00."},
		{"role": "assistant", "content": "I will ship a replacement within 3 days."}]}`

	result, err := compact.Fresh(context.Background(), strings.NewReader(history), compact.FreshOptions{
		Next: "Where is my replacement?",
		Pins: []compact.Pin{{Key: "customer", Value: "C-88213"}},
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	// result.Write writes the new history. This prints the facts in its handoff.
	for line := range strings.Lines(result.Starts[0].Handoff) {
		if strings.HasPrefix(line, "- ") {
			fmt.Print(line)
		}
	}
	// Output:
	// - customer: C-88213
	// - order "A-4471" | step 0, user: paid="$650.00"
	// - general | step 1, agent: promise="I will ship a replacement within 3 days."
}
