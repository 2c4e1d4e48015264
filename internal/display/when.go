package display

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseWhen parses the value of --since or --until in now's time zone. A date, a month, "today" and
// "yesterday" last from start up to end, so --since takes start and --until takes end. For a time
// of day, or an age such as 36h, 7d or 2w, the two are the same.
func ParseWhen(text string, now time.Time) (start, end time.Time, err error) {
	text = strings.TrimSpace(text)
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	switch text {
	case "today":
		return today, today.AddDate(0, 0, 1), nil
	case "yesterday":
		return today.AddDate(0, 0, -1), today, nil
	}
	if then, ok := parseAge(text, now); ok {
		return then, then, nil
	}
	for _, form := range []struct {
		layout       string
		months, days int // how long it lasts
	}{
		{time.DateOnly, 0, 1},
		{"20060102", 0, 1},
		{"2006-01", 1, 0},
		{time.RFC3339, 0, 0},
		{"2006-01-02T15:04:05", 0, 0},
		{"2006-01-02T15:04", 0, 0},
		{time.DateTime, 0, 0},
		{"2006-01-02 15:04", 0, 0},
	} {
		if start, err := time.ParseInLocation(form.layout, text, now.Location()); err == nil {
			return start, start.AddDate(0, form.months, form.days), nil
		}
	}
	return start, end, fmt.Errorf("%q is not a date or an age; write it like 2026-03-01, 7d, 12h or today", text)
}

// parseAge returns the time that lies a number of hours, days or weeks before now.
func parseAge(text string, now time.Time) (time.Time, bool) {
	if text == "" {
		return now, false
	}
	n, err := strconv.ParseUint(text[:len(text)-1], 10, 16)
	switch text[len(text)-1] {
	case 'h':
		return now.Add(-time.Duration(n) * time.Hour), err == nil
	case 'd':
		return now.AddDate(0, 0, -int(n)), err == nil
	case 'w':
		return now.AddDate(0, 0, -7*int(n)), err == nil
	}
	return now, false
}
