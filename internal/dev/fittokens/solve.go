package main

import "math"

// entry is a non-zero element of a sparse vector.
type entry struct {
	index int32
	value float32
}

// equation says that the terms, weighed by the unknowns, should add up to target, give or take noise.
type equation struct {
	terms         []entry
	target, noise float64
}

func dot(terms []entry, x []float64) float64 {
	sum := 0.0
	for _, t := range terms {
		sum += float64(t.value) * x[t.index]
	}
	return sum
}

// solve is ridge regression: unknown i is expected to be within spread[i] of zero.
// It is repeated with less weight on the equations that fit worst, so that odd texts do not steer it.
func solve(equations []equation, spread []float64) []float64 {
	x := make([]float64, len(spread))
	weights := make([]float64, len(equations))
	for round := range 3 {
		for i, eq := range equations {
			weights[i] = 1 / (eq.noise * eq.noise)
			if round > 0 {
				weights[i] /= max(1, math.Abs(dot(eq.terms, x)-eq.target)/(1.5*eq.noise))
			}
		}
		descend(x, equations, weights, spread)
	}
	return x
}

// descend improves x by conjugate gradients on the normal equations, scaled by their diagonal.
func descend(x []float64, equations []equation, weights, spread []float64) {
	n := len(x)
	residual, diagonal, direction, image := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for j := range x {
		diagonal[j] = 1 / (spread[j] * spread[j])
		residual[j] = -x[j] * diagonal[j]
	}
	for i, eq := range equations {
		addTo(residual, eq.terms, weights[i]*(eq.target-dot(eq.terms, x)))
		for _, t := range eq.terms {
			diagonal[t.index] += weights[i] * float64(t.value) * float64(t.value)
		}
	}
	previous := math.Inf(1)
	for range 120 {
		size := 0.0
		for j, r := range residual {
			size += r * r / diagonal[j]
		}
		if size < 1e-9 {
			return
		}
		for j, r := range residual {
			direction[j] = r/diagonal[j] + size/previous*direction[j]
			image[j] = direction[j] / (spread[j] * spread[j])
		}
		for i, eq := range equations {
			addTo(image, eq.terms, weights[i]*dot(eq.terms, direction))
		}
		curvature := 0.0
		for j, d := range direction {
			curvature += d * image[j]
		}
		for j, d := range direction {
			x[j] += size / curvature * d
			residual[j] -= size / curvature * image[j]
		}
		previous = size
	}
}

func addTo(sum []float64, terms []entry, factor float64) {
	for _, t := range terms {
		sum[t.index] += factor * float64(t.value)
	}
}
