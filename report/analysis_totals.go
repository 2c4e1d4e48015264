package report

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/analyze"
)

func worthSaying(saving, tokens int) bool { return saving > 0 && saving*100 >= tokens }

// topTools returns the weightiest tools, and one more that adds up the rest.
func topTools(tools []analyze.Tool, options AnalysisOptions) []analyze.Tool {
	if tools = ranked(tools, options, weightOfTool); len(tools) <= options.Top+1 {
		return tools
	}
	rest := analyze.Tool{Tool: fmt.Sprintf("%d others", len(tools)-options.Top)}
	for _, tool := range tools[options.Top:] {
		addTool(&rest, tool)
	}
	return append(slices.Clone(tools[:options.Top]), rest)
}

func addTool(sum *analyze.Tool, tool analyze.Tool) {
	sum.Results += tool.Results
	sum.Tokens += tool.Tokens
	sum.LiveTokens += tool.LiveTokens
	sum.ResentTokens += tool.ResentTokens
	sum.Dollars += tool.Dollars
}
