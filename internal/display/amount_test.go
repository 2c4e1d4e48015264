package display_test

import (
	"testing"

	"github.com/winnow/winnow/internal/display"
)

func check[N int | float64](t *testing.T, parse func(string) (N, error), accepted map[string]N, refused ...string) {
	t.Helper()
	for text, want := range accepted {
		if got, err := parse(text); err != nil || got != want {
			t.Errorf("%q gave %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range append(refused, "", "-1", "NaN", "Inf", "1e30", "many") {
		if got, err := parse(text); err == nil {
			t.Errorf("%q gave %v; want an error", text, got)
		}
	}
}

func TestParseSize(t *testing.T) {
	check(t, display.ParseSize, map[string]int{"0": 0, "50000": 50_000, "50_000": 50_000, "50k": 50_000, "4.35K": 4350, "1.5M": 1_500_000}, "1.5", "k", "50kb")
}

func TestParseShare(t *testing.T) {
	check(t, display.ParseShare, map[string]float64{"0": 0, "20%": 0.2, "20": 0.2, "0.5%": 0.005, "150%": 1.5}, "0.5", "%")
}

func TestParseDollars(t *testing.T) {
	check(t, display.ParseDollars, map[string]float64{"0": 0, "2.50": 2.5, "$2.50": 2.5}, "$", "2,50")
}
