package estimate

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/winnow/winnow/internal/dev/seeded"
)

func TestCountIsTheSumOfItsCells(t *testing.T) {
	random, weights := rand.New(rand.NewPCG(1, 2)), make([]float64, CellCount)
	for i := range weights {
		weights[i] = float64(random.IntN(8) - 2)
	}
	m, err := Decode(Encode(weights))
	if err != nil {
		t.Fatal(err)
	}
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"word", "Camel", "UPPER", "12345", " ", "        ", "\t", "\r\n", "=", "----------", "((", "\x00", "\xff", "\xe2\x94", "\u00a0", "é", "─", "──", "中", "😀",
	}))
	seeded.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		sum := 0.0
		for cell := range Cells(text) {
			sum += weights[cell]
		}
		if got, want := m.Count(text), int(math.Max(1, sum)); got != want {
			t.Fatalf("%q: got %d, want %d", text, got, want)
		}
	})
}

func TestTheMachineFitsItsTables(t *testing.T) {
	if states, _ := States(); len(states) > maxStates || Classes > 16 {
		t.Errorf("%d states and %d classes", len(states), Classes)
	}
}

func TestDecodeRefusesOtherVersions(t *testing.T) {
	file := string(Encode(make([]float64, CellCount)))
	for _, other := range []string{"", file[:len(file)-2], strings.Replace(file, "1", "2", 1)} {
		if _, err := Decode([]byte(other)); err == nil {
			t.Errorf("accepted a file of %d bytes that starts %.20q", len(other), other)
		}
	}
}
