package report_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/report"
)

const marker = "zqxj"

// plantMarker adds the marker to every string of some JSON values, but for the names of tools and the words that give a format its shape.
// It keeps the text's lines and how it opens, so that readers still see commands, tags and notices in it.
func plantMarker(t *testing.T, history []byte) []byte {
	kept := strings.Fields("type role subtype kind name tool toolName tool_name function_name timestamp created_at hookEvent message_type status source")
	word := regexp.MustCompile(`[A-Za-z]{3,}$|[A-Za-z]{3,} `)
	var plant func(key string, value any) any
	plant = func(key string, value any) any {
		switch v := value.(type) {
		case map[string]any:
			for key := range v {
				v[key] = plant(key, v[key])
			}
		case []any:
			for i := range v {
				v[i] = plant(key, v[i])
			}
		case string:
			if slices.Contains(kept, key) || key == "arguments" && !strings.Contains(v, " ") {
				return v
			}
			if marked := word.ReplaceAllString(v, marker+"${0}"); marked != v && key != "model" {
				return marked
			}
			return v + marker
		}
		return value
	}
	var marked bytes.Buffer
	decoder := json.NewDecoder(bytes.NewReader(history))
	for decoder.UseNumber(); decoder.More(); {
		var value any
		must(t, decoder.Decode(&value))
		must(t, json.NewEncoder(&marked).Encode(plant("", value)))
	}
	return marked.Bytes()
}

// markedProfiles reads every sample, and some histories with what the samples lack, with the marker in their text and their names.
func markedProfiles(t *testing.T, options analyze.Options) (profiles []*analyze.Profile) {
	histories := [][]byte{clientLog(t), []byte(`[
		{"task_id": "one", "messages": [{"role": "user", "content": "<private-notes>Hello.</private-notes>"}, {"role": "assistant", "content": "Yes."}]},
		{"task_id": "two", "messages": ` + string(callsTo("lookup", 3, func(int) string { return "Error: no such account" })) + `}]`,
	), []byte(`{"history": [{"role": "user", "content": "Go.", "agent": "main"},
		{"role": "assistant", "content": "Run it.", "action": "deploy now", "thought": "", "agent": "main"},
		{"role": "user", "content": "ok", "agent": "main"}], "trajectory": [], "environment": "swe_main"}`)}
	must(t, filepath.WalkDir("../testdata", func(path string, _ fs.DirEntry, err error) error {
		if folder := filepath.Base(filepath.Dir(path)); (folder == "transcripts" || folder == "samples") && strings.HasPrefix(filepath.Ext(path), ".json") {
			history, err := os.ReadFile(path)
			histories = append(histories, history)
			return err
		}
		return err
	}))
	for i, history := range histories {
		options.Input.Name = "/" + marker + "/" + strings.Repeat("x", i) + marker + ".json"
		if i%2 == 0 {
			options.SessionName = "@" + marker
		}
		file, err := analyze.Read(bytes.NewReader(plantMarker(t, history)), options)
		if options.SessionName = ""; err == nil {
			profiles = append(profiles, file.Profiles...)
		}
	}
	if len(profiles) < len(histories)*3/4 {
		t.Fatalf("only %d of %d histories can be read with the marker", len(profiles), len(histories))
	}
	return profiles
}

// expectNoText renders a report with NoText, which must not have the marker.
func expectNoText(t *testing.T, format string, render func(report.AnalysisOptions) string) (shared string) {
	t.Helper()
	shared = render(report.AnalysisOptions{Format: format, Top: 1000, NoText: true})
	if at := strings.Index(shared, marker); at >= 0 {
		t.Errorf("%s holds text: %s", format, shared[max(0, at-100):min(len(shared), at+40)])
	}
	return shared
}

func TestNoTextLeavesOutAllOfATranscriptsText(t *testing.T) {
	profiles := markedProfiles(t, analyze.Options{Detail: true})
	for _, format := range report.AnalysisFormats() {
		for _, p := range profiles {
			expectNoText(t, format, func(options report.AnalysisOptions) string { return renderProfiles(t, options, p) })
		}
		renderAll := func(options report.AnalysisOptions) string { return renderProfiles(t, options, profiles...) }
		if !strings.Contains(expectNoText(t, format, renderAll), "query_logs") {
			t.Errorf("%s has lost the names of tools", format)
		}
		if !strings.Contains(renderAll(report.AnalysisOptions{Format: format}), marker) {
			t.Errorf("%s has no marker even with its text, so the profiles were changed", format)
		}
	}
}

func TestNoTextLeavesOutTheTextOfABill(t *testing.T) {
	profiles := markedProfiles(t, analyze.Options{ForBilling: true})
	for _, by := range analyze.Groupings() {
		statement := statementOf(t, by, profiles...)
		for _, format := range report.AnalysisFormats() {
			expectNoText(t, format, func(options report.AnalysisOptions) string { return renderBill(t, statement, options) })
		}
		if !strings.Contains(renderBill(t, statement, report.AnalysisOptions{Format: "json"}), marker) {
			t.Errorf("the bill by %s has no marker even with its text", by)
		}
	}
}
