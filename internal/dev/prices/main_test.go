package main

import (
	"encoding/json"
	"testing"
)

func TestTable(t *testing.T) {
	var providers []provider
	if err := json.Unmarshal([]byte(`[
		{"id": "together_ai", "models": [
			{"id": "acme/Plum-2", "context_window": 5, "prices": {"input_mtok": 3, "output_mtok": 4}},
			{"id": "acme/pear-1:free", "prices": {}},
			{"id": "acme/voice-1", "prices": {"audio_hours": 3}}]},
		{"id": "mistral", "models": [{
			"id": "plum-2-preview", "match": {"or": [{"equals": "plum-2-0613"}, {"starts_with": "prune"}]}, "context_window": 1000,
			"price_variants": [{"when": {"service_tier": "priority"}, "prices": {"input_mtok": 2}}],
			"prices": [
				{"prices": {"input_mtok": {"base": 2, "tiers": [{"start": 500, "price": 4}]}, "output_mtok": 8, "cache_read_mtok": 0.2}},
				{"constraint": {"start_date": "2026-03-13"}, "prices": {"input_mtok": 1, "output_mtok": 8}}]}]}
	]`), &providers); err != nil {
		t.Fatal(err)
	}
	table := tableOf(providers)
	if err := table.apply("prune,,9,9,9,9,9,,,,,,,\nplum-*,,,,,,,,,,,,64,\n"); err != nil {
		t.Fatal(err)
	}
	const want = `pear-1-free,,,,,,,,,,,,,
plum-2,,2,8,0.2,2,2,500,2,1,2,,64,1000
plum-2,2026-03-13,1,8,1,1,1,,,,2,,64,1000
prune,,9,9,9,9,9,,,,,,,
together/plum-2,,3,4,3,3,3,,,,,,,1000
`
	if got := table.String(); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	if table.apply("fig-*,,,,,,,,,,,,64,\n") == nil {
		t.Error("an overlay's row that matches nothing should be an error")
	}
}
