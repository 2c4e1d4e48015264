package chance_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/winnow/winnow/internal/chance"
)

// Of 2^6 ways to sign six changes, and of 20 to split six runs in two, only two are as one-sided as these.
func TestExactValues(t *testing.T) {
	low, high := [][]float64{{1, 7}, {2, 7}, {3, 7}}, [][]float64{{40, 7}, {50, 7}, {9000, 7}}
	paired, unpaired := chance.Paired(slices.Concat(low, low), slices.Concat(high, high)), chance.Unpaired(high, low)
	if math.Abs(paired[0].P-2.0/64) > 0.01 || !paired[0].Rose || math.Abs(unpaired[0].P-2.0/20) > 0.02 || unpaired[0].Rose {
		t.Errorf("paired %v, unpaired %v", paired[0], unpaired[0])
	}
	if paired[1].P != 1 || unpaired[1].P != 1 {
		t.Errorf("a constant gave %v and %v", paired[1], unpaired[1])
	}
}

func TestManyMeasuresRaiseNoMoreAlarmsThanOne(t *testing.T) {
	const rounds, level = 60, 0.1
	random := rand.New(rand.NewPCG(3, 4))
	runs := func() [][]float64 {
		rows := make([][]float64, 10)
		for i := range rows {
			for range 15 {
				rows[i] = append(rows[i], math.Floor(math.Exp(2*random.NormFloat64())))
			}
		}
		return rows
	}
	for _, test := range []func(before, after [][]float64) []chance.Result{chance.Paired, chance.Unpaired} {
		alarms := 0
		for range rounds {
			if slices.ContainsFunc(test(runs(), runs()), func(r chance.Result) bool { return r.P <= level }) {
				alarms++
			}
		}
		if alarms > 2*level*rounds {
			t.Errorf("%d alarms in %d rounds", alarms, rounds)
		}
	}
}

func TestOutliers(t *testing.T) {
	steady, scattered := []float64{10, 12, 9, 11, 14, 8, 10, 13}, []float64{1, 3, 10, 30, 100, 300, 1000, 3000}
	for _, c := range []struct {
		name          string
		these, others []float64
		paired        bool
		want          []int
	}{
		{"among noisy runs", []float64{13, 8, 90, 14, 9, 11, 70, 10}, steady, false, []int{2, 6}},
		{"only a new record", []float64{13, 8, 20, 14, 9, 11, 12, 10}, steady, false, nil},
		{"where runs differ as much anyway", []float64{2, 4, 9, 40, 90, 400, 900, 9000}, scattered, false, nil},
		{"a small task of unchanged ones", []float64{1, 30, 10, 30, 100, 300, 1000, 3000}, scattered, true, []int{1}},
		{"where another fell as far", []float64{1, 30, 10, 30, 10, 300, 1000, 3000}, scattered, true, nil},
	} {
		if got := chance.Outliers(c.these, c.others, c.paired); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
