package reader

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/jsonspan"
)

// Number reads a number, which may be in quotes, and gives 0 for anything else.
func Number(v jsonspan.Value) float64 {
	n, _ := strconv.ParseFloat(string(LeafText(v)), 64) // 0 if it is none
	return n
}

// UnixTime reads a time since 1970 in seconds, or in any thousandth part of them down to nanoseconds.
func UnixTime(n float64) time.Time {
	const latest = 1e11 // seconds: the year 5138
	if !(n > 0 && n < latest*1e9) {
		return time.Time{}
	}
	for n >= latest {
		n /= 1000
	}
	return time.UnixMicro(int64(n * 1e6)).UTC()
}

// AnyTime reads a time as tracing libraries write it: a number, seconds and nanoseconds in a pair, or text that may lack a zone.
func AnyTime(v jsonspan.Value) time.Time {
	if pair := slices.Collect(v.Items()); len(pair) == 2 {
		return UnixTime(Number(pair[0]) + Number(pair[1])/1e9)
	}
	text := strings.Replace(v.Str(), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at
		}
	}
	return UnixTime(Number(v))
}
