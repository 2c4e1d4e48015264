package chance

import (
	"math"
	"slices"
)

// An outlier is at least twice what chance is seen to reach, and further from it where runs vary much: so many
// times their median deviation, on a scale of logarithms. The multiples keep false alarms rare on recorded runs.
const leastMargin, groupDeviations, pairDeviations = math.Ln2, 1.5, 8

// fewRuns is the number of runs on a side at which the multiples double, since a few runs can vary little by luck.
const fewRuns = 20

// Outliers returns the indexes of the sizes in these that are far above the others. Ranks cannot tell of those, since a few
// runs get the same ranks however large they are. One is far above the largest of the others or, if the same
// indexes are pairs, it rose by far more than any pair fell.
func Outliers(these, others []float64, paired bool) (indexes []int) {
	these, others = logarithms(these), logarithms(others)
	all, doubt := slices.Concat(these, others), 1+fewRuns/float64(min(len(these), len(others)))
	highest := slices.Max(others) + max(leastMargin, doubt*groupDeviations*deviation(all, median(all)))
	rises, steepest := make([]float64, len(these)), math.Inf(1)
	if paired {
		for i := range rises {
			rises[i] = these[i] - others[i]
		}
		steepest = max(0, -slices.Min(rises)) + max(leastMargin, doubt*pairDeviations*deviation(rises, 0))
	}
	for i, size := range these {
		if size > highest || rises[i] > steepest {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func logarithms(sizes []float64) (logs []float64) {
	const least = 1e-6 // 0 has no logarithm
	for _, size := range sizes {
		logs = append(logs, math.Log(max(size, least)))
	}
	return logs
}

// deviation is the median distance of the values from a centre.
func deviation(values []float64, centre float64) float64 {
	distances := make([]float64, len(values))
	for i, value := range values {
		distances[i] = math.Abs(value - centre)
	}
	return median(distances)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
