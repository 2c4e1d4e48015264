// Package chance says how likely it is that two sets of runs differ by chance alone.
//
// It is a permutation test on ranks, so it assumes nothing about how sizes are spread.
// The runs are dealt to the two sides again and again, and each
// measure's real difference is held against the largest difference of any measure in each deal
// (Westfall and Young's max-T method). That allows for testing many measures at once.
// Outliers finds the few runaway runs that such a test cannot.
package chance

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const deals = 4999

// Result is what a test says of one measure.
type Result struct {
	P    float64
	Rose bool // the later runs rank higher
}

// Paired is Wilcoxon's signed-rank test of each measure. A row has one run's measures, and rows of the same index are a pair.
func Paired(before, after [][]float64) []Result {
	columns := make([][]float64, len(before[0]))
	for m := range columns {
		sizes := make([]float64, len(before))
		for i := range sizes {
			sizes[i] = math.Abs(after[i][m] - before[i][m])
		}
		columns[m] = ranks(sizes)
		for i := range sizes {
			columns[m][i] *= float64(cmp.Compare(after[i][m], before[i][m]))
		}
	}
	signs := slices.Repeat([]float64{1}, len(before))
	return test(columns, signs, func(random *rand.Rand) {
		for i := range signs {
			signs[i] = float64(2*random.IntN(2) - 1)
		}
	})
}

// Unpaired is the Mann-Whitney test of each measure, for runs that do not correspond.
func Unpaired(before, after [][]float64) []Result {
	rows, columns := slices.Concat(before, after), make([][]float64, len(before[0]))
	for m := range columns {
		values := make([]float64, len(rows))
		for i := range rows {
			values[i] = rows[i][m]
		}
		columns[m] = ranks(values)
		for i := range rows {
			columns[m][i] -= float64(len(rows)+1) / 2
		}
	}
	isAfter := append(make([]float64, len(before)), slices.Repeat([]float64{1}, len(after))...)
	return test(columns, isAfter, func(random *rand.Rand) {
		random.Shuffle(len(isAfter), func(i, j int) { isAfter[i], isAfter[j] = isAfter[j], isAfter[i] })
	})
}

// ranks counts from 1 for the least value. Equal values share the mean of their ranks.
func ranks(values []float64) []float64 {
	sorted, ranked := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for i, value := range values {
		less, _ := slices.BinarySearch(sorted, value)
		upTo, _ := slices.BinarySearch(sorted, math.Nextafter(value, math.Inf(1)))
		ranked[i] = float64(less+1+upTo) / 2
	}
	return ranked
}

// test scores each measure by the weighted sum of its column, over the column's length as a vector. Deal changes the weights.
func test(columns [][]float64, weights []float64, deal func(*rand.Rand)) []Result {
	const roundoff = 1e-9
	results, lengths, observed := make([]Result, len(columns)), make([]float64, len(columns)), make([]float64, len(columns))
	for m, column := range columns {
		lengths[m] = max(math.Sqrt(dot(column, column)), roundoff)
		observed[m] = dot(column, weights) / lengths[m]
	}
	random := rand.New(rand.NewPCG(1, 1)) // the same runs always get the same answer
	highest := make([]float64, deals)
	for n := range highest {
		deal(random)
		for m, column := range columns {
			highest[n] = max(highest[n], math.Abs(dot(column, weights))/lengths[m])
		}
	}
	slices.Sort(highest)
	for m, score := range observed {
		lower, _ := slices.BinarySearch(highest, math.Abs(score)-roundoff)
		results[m] = Result{P: float64(deals-lower+1) / (deals + 1), Rose: score > 0}
	}
	return results
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
