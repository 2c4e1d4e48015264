package report

import (
	"math"
	"slices"
	"strings"
)

// bar draws part of whole, which would fill barWidth columns.
func bar(part, whole int) string {
	eighths := int(math.Round(8 * barWidth * float64(max(0, min(part, whole))) / float64(max(whole, 1))))
	return strings.Repeat("█", eighths/8) + [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// sparkline draws values in at most width columns.
func sparkline(values []int, width int) string {
	columns := peaks(values, width)
	top := max(1, slices.Max(columns))
	levels := []rune("▁▂▃▄▅▆▇█")
	var line strings.Builder
	for _, value := range columns {
		line.WriteRune(levels[max(0, value*len(levels)-1)/top])
	}
	return line.String()
}

// peaks reduces values to at most n, each the largest of its stretch.
func peaks(values []int, n int) []int {
	points := make([]int, min(len(values), n))
	for i, value := range values {
		point := &points[i*len(points)/len(values)]
		*point = max(*point, value)
	}
	return points
}
