package analyze_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/winnow/winnow/analyze"
)

func statementOf(t *testing.T, options analyze.BillingOptions, histories ...string) analyze.Statement {
	t.Helper()
	billing, err := analyze.NewBilling(options)
	if err != nil {
		t.Fatal(err)
	}
	for _, history := range histories {
		file, err := analyze.Read(strings.NewReader(history), analyze.Options{ForBilling: true})
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range file.Profiles {
			billing.Add(p)
		}
	}
	return billing.Statement()
}

func claudeLog(model, usage string) string {
	return fmt.Sprintf(`{"type":"user","uuid":"u","parentUuid":null,"message":{"role":"user","content":"Hi."}}
{"type":"assistant","uuid":"a","parentUuid":"u","timestamp":"2026-03-01T20:00:00Z","message":{"role":"assistant","model":%q,"content":"Hello.","usage":{%s}}}
`, model, usage)
}

func TestAllThatWasBilledIsOnTheBill(t *testing.T) {
	const plain = `"input_tokens":100000,"output_tokens":4000` // $0.60 on Opus 5, and $0.12 on Haiku 4.5
	opus := func(more string) string { return claudeLog("claude-opus-5", plain+more) }
	chat := func(usage, beside string) string {
		return `{"model":"gpt-6.1-sol","messages":[{"role":"user","content":"Hi."},{"role":"assistant","content":"Hello.","usage":{` + usage + `}` + beside + `}]}`
	}
	for name, c := range map[string]struct {
		history string
		dollars float64
	}{
		"plain":      {opus(""), 0.6},
		"fast":       {opus(`,"speed":"fast"`), 1.2},
		"fast in US": {opus(`,"speed":"fast","inference_geo":"us"`), 1.32},
		"batch":      {opus(`,"service_tier":"batch"`), 0.3},
		"searches":   {opus(`,"server_tool_use":{"web_search_requests":3}`), 0.63},
		"compaction": {opus(`,"iterations":[{"type":"compaction",` + plain + `},{"type":"message",` + plain + `}]`), 1.2},
		"advisor":    {opus(`,"iterations":[{"type":"message",` + plain + `},{"type":"advisor_message","model":"claude-haiku-4-5",` + plain + `}]`), 0.72},
		"fallback":   {opus(`,"iterations":[{"type":"message",` + plain + `},{"type":"fallback_message","model":"claude-haiku-4-5",` + plain + `}]`), 0.12},
		"paused after a compaction": {
			claudeLog("claude-opus-5", `"input_tokens":0,"output_tokens":0,"iterations":[{"type":"compaction",`+plain+`}]`), 0.6,
		},
		"two short passes are no long prompt": {
			claudeLog("claude-sonnet-4-5",
				`"input_tokens":300000,"iterations":[{"type":"message","input_tokens":150000},{"type":"message","input_tokens":150000}]`), 0.9,
		},
		"OpenAI's cache writes":   {chat(`"prompt_tokens":100000,"prompt_tokens_details":{"cache_write_tokens":100000}`, ""), 0.25},
		"input without its cache": {chat(`"prompt_tokens":10000,"prompt_tokens_details":{"cached_tokens":100000}`, ""), 0.03},
		"flex":                    {chat(`"prompt_tokens":100000`, `,"service_tier":"flex"`), 0.1},
		"ultrafast":               {chat(`"prompt_tokens":100000`, `,"service_tier":"ultrafast"`), 1.2},
		"a cache for twelve hours": {
			chat(`"prompt_tokens":100000,"prompt_tokens_details":{"cache_write_tokens":100000}`, `,"prompt_cache_options":{"ttl":"12h"}`), 0.5,
		},
		"LangChain's cache writes": {
			`[{"type":"human","content":"Hi."},{"type":"ai","content":"Hello.","response_metadata":{"model":"claude-opus-5"},"usage_metadata":{"input_tokens":200000,
			"input_token_details":{"cache_creation":0,"ephemeral_5m_input_tokens":100000,"ephemeral_1h_input_tokens":100000}}}]`, 1.625,
		},
	} {
		if got := statementOf(t, analyze.BillingOptions{}, c.history).Total.Dollars; math.Abs(got-c.dollars) > 1e-6 {
			t.Errorf("%s: $%v, want $%v", name, got, c.dollars)
		}
	}
}

func TestExtraCallsHaveTheirOwnKind(t *testing.T) {
	history := claudeLog("claude-opus-5", `"input_tokens":9,"iterations":[{"type":"compaction","input_tokens":9000},{"type":"message","input_tokens":9}]`)
	if dearest := statementOf(t, analyze.BillingOptions{}, history).Total.Sources[0]; dearest.Kind != "extra" {
		t.Errorf("the dearest source is %+v", dearest)
	}
}

func TestDaysAreLocal(t *testing.T) {
	options := analyze.BillingOptions{By: "day", Location: time.FixedZone("Tokyo", 9*60*60)}
	if got := statementOf(t, options, claudeLog("claude-opus-5", `"input_tokens":9`)).Groups[0].Key; got != "2026-03-02" {
		t.Errorf("the day is %s", got)
	}
}

func TestSourcesAddUpToTheirGroup(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/transcripts/*.json*")
	var histories []string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		histories = append(histories, string(text))
	}
	statement := statementOf(t, analyze.BillingOptions{By: "model"}, histories...)
	if statement.Total.Dollars == 0 {
		t.Fatal("the samples cost nothing")
	}
	for _, g := range append(statement.Groups, statement.Total) {
		tokens, dollars := 0, 0.0
		for _, source := range g.Sources {
			tokens, dollars = tokens+source.InputTokens, dollars+source.Dollars
		}
		if tokens != g.InputTokens || math.Abs(dollars-g.Dollars) > 1e-6 {
			t.Errorf("%s: its sources have %d tokens and $%v, and it has %d and $%v", g.Key, tokens, dollars, g.InputTokens, g.Dollars)
		}
	}
}
