package synth_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/analyze"
	"github.com/winnow/winnow/internal/dev/synth"
)

func written(t *testing.T, write func(io.Writer, uint64, synth.Limit) error, limit synth.Limit) []byte {
	t.Helper()
	var history bytes.Buffer
	if err := write(&history, 1, limit); err != nil {
		t.Fatal(err)
	}
	return history.Bytes()
}

// A history that winnow half understands would be measured as a fast one.
func TestHistoriesAreValidAndLive(t *testing.T) {
	limit := synth.Limit{Steps: 100}
	for format, write := range map[string]func(io.Writer, uint64, synth.Limit) error{"claude-code": synth.Log, "anthropic": synth.Document} {
		history := written(t, write, limit)
		if !bytes.Equal(history, written(t, write, limit)) {
			t.Errorf("%s: the same seed gave other bytes", format)
		}
		file, err := analyze.Read(bytes.NewReader(history), analyze.Options{})
		if err != nil {
			t.Fatal(err)
		}
		profile, live := file.Profiles[0], map[string]bool{}
		for _, result := range profile.Results {
			if result.Live {
				live[result.ID] = true
			}
		}
		if profile.Format != format || len(live) != limit.Steps || len(file.Warnings) > 0 {
			t.Errorf("%s: read as %s, with %d live ids and the warnings %q", format, profile.Format, len(live), file.Warnings)
		}
		for _, finding := range profile.Findings {
			if finding.Rule == "invalid-history" {
				t.Errorf("%s: %s", format, finding.Message)
			}
		}
	}
}

func TestLogProportions(t *testing.T) {
	const size = 10e6
	log := written(t, synth.Log, synth.Limit{Bytes: size})
	var lines, results, copies float64
	for line := range bytes.Lines(log) {
		lines++
		if shown := gjson.GetBytes(line, "toolUseResult"); shown.Exists() {
			copies += float64(len(shown.Raw))
			results += float64(len(gjson.GetBytes(line, "message.content.0.content").Raw))
		}
	}
	within := func(what string, got, least, most float64) {
		if got < least || got > most {
			t.Errorf("%s: %.2f, want %v to %v", what, got, least, most)
		}
	}
	within("size over the limit", float64(len(log))/size, 1, 1.02)
	within("bytes a line", size/lines, 2000, 5000)
	within("copies over results", copies/results, 1.7, 2.5)
}
