package main

import (
	"errors"
	"fmt"
)

// The ways in which a figure must stand to its target.
const (
	atLeast = ">="
	atMost  = "<="
	under   = "<"
)

// figure is one row's result.
type figure struct {
	value, target float64
	relation      string
	unit          string // a format for the value
	from          string // the measurements behind it
}

func (f figure) measured() string { return fmt.Sprintf(f.unit, f.value) }

func (f figure) goal() string { return f.relation + " " + fmt.Sprintf(f.unit, f.target) }

func (f figure) verdict() string {
	met := map[string]bool{atLeast: f.value >= f.target, atMost: f.value <= f.target, under: f.value < f.target}
	if met[f.relation] {
		return "yes"
	}
	return "MISSED"
}

// ratio is how many times as long one run took as another.
func ratio(of, to usage, relation string, target float64, from string) figure {
	return figure{value: of.wall.Seconds() / to.wall.Seconds(), target: target, relation: relation, unit: "%.2fx", from: from}
}

// peak is the most memory that a run held.
func peak(of usage, targetMB float64, from string) (figure, error) {
	if of.peak == 0 {
		return figure{}, errors.New("this system does not report a process's peak memory")
	}
	return figure{value: megabytes(of.peak), target: targetMB, relation: under, unit: "%.0f MB", from: from}, nil
}

func megabytes(bytes int64) float64 { return float64(bytes) / mb }
