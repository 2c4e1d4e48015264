package compact_test

import (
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
{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":"` + output + `"}]}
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
	// 1462 tokens became 34
	// [
	// {"role":"user","content":"Does it build?"},
	// {"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"build","input":{}}]},
	// {"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":"[winnow/1 build: excerpt of 1457 tokens]\nok    checked another module\n… 199 more like this\nerror: cart.go is missing"}]}
	// ]
}
