package report_test

import (
	"log"
	"os"
	"strings"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/report"
)

func ExampleNewAnalysis() {
	history := `[{"role":"user","content":"What is here?"},
		{"role":"assistant","content":[{"type":"tool_use","id":"t1","name":"ls","input":{"path":"src"}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":"cart.go\norder.go"}]}]`
	file, err := analyze.Read(strings.NewReader(history), analyze.Options{Input: analyze.Input{Name: "history.json", Count: "chars4"}})
	if err != nil {
		log.Fatal(err)
	}
	out, err := report.NewAnalysis(os.Stdout, report.AnalysisOptions{Format: "csv"})
	if err != nil {
		log.Fatal(err)
	}
	if err := out.Add(file.Profiles[0]); err != nil {
		log.Fatal(err)
	}
	if err := out.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// source,id,tool,step,line,tokens,bytes,live,error,resent,resent_tokens,dollars,call,format,model,count_method,session,parent,schema,program
	// history.json,t1,ls,1,3,4,16,true,false,0,0,,src,anthropic,,chars4,,,1,
}
