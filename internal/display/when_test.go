package display

import (
	"testing"
	"time"
)

func TestParseWhen(t *testing.T) {
	now := time.Date(2026, 3, 10, 15, 30, 0, 0, time.FixedZone("east", 9*60*60))
	for text, want := range map[string]string{
		"2026-03-01":           "03-01 00:00 to 03-02 00:00",
		"20260301":             "03-01 00:00 to 03-02 00:00",
		"2026-02":              "02-01 00:00 to 03-01 00:00",
		"yesterday":            "03-09 00:00 to 03-10 00:00",
		"7d":                   "03-03 15:30 to 03-03 15:30",
		"1w":                   "03-03 15:30 to 03-03 15:30",
		"16h":                  "03-09 23:30 to 03-09 23:30",
		"2026-03-01T00:00:00Z": "03-01 09:00 to 03-01 09:00",
		"":                     "", "d": "", "-1d": "", "7": "", "2026-02-30": "",
	} {
		got := ""
		if start, end, err := ParseWhen(text, now); err == nil {
			got = start.In(now.Location()).Format("01-02 15:04") + " to " + end.In(now.Location()).Format("01-02 15:04")
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
