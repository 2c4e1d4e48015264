package analyze_test

import (
	"bytes"
	"fmt"
	"log"
	"os"

	"github.com/winnow/winnow/analyze"
)

func ExampleRead() {
	history, err := os.Open("../testdata/transcripts/incident.json")
	if err != nil {
		log.Fatal(err)
	}
	file, err := analyze.Read(history, analyze.Options{Input: analyze.Input{Name: "incident.json"}})
	_ = history.Close()
	if err != nil {
		log.Fatal(err)
	}
	profile := file.Profiles[0]
	largest := profile.Results[0]
	fmt.Printf("%s at step %d was sent %d times\n", largest.Tool, largest.Step, largest.Resent)
	for _, finding := range profile.Findings[:2] {
		fmt.Printf("%s: %s\n", finding.Rule, finding.Fix)
	}
	// Output:
	// query_logs at step 4 was sent 37 times
	// stale-result: winnow compact incident.json -o incident.small.json
	// oversized-result: winnow compact incident.json --max-result-tokens 4000 -o incident.small.json
}

func ExampleGate() {
	gate, err := analyze.NewGate(analyze.GateOptions{Limits: []analyze.Limit{{Name: "max-result-tokens", Max: 10_000}}})
	if err != nil {
		log.Fatal(err)
	}
	history, err := os.ReadFile("../testdata/transcripts/incident.json")
	if err != nil {
		log.Fatal(err)
	}
	file, err := analyze.Read(bytes.NewReader(history), analyze.Options{})
	if err != nil {
		log.Fatal(err)
	}
	gate.Judge(file)
	for _, violation := range gate.Outcome().Verdicts[0].Violations {
		fmt.Println(violation.Level, violation.Rule, violation.Tool, violation.ID)
	}
	// Output:
	// error max-result-tokens query_logs toolu_04
}
