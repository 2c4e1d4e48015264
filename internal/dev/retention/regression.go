package retention

import (
	"math"

	"github.com/winnow/winnow/internal/digest"
)

const featureCount = len(digest.Features{})

type vector [featureCount]float64

// example is the values that competed for room at one cut.
type example struct {
	owner      string
	candidates []digest.Features
	needed     []int   // indexes of candidates
	importance float64 // of each needed value
}

// fit is conditional logistic regression by Newton's method: it finds the weights under which the needed values
// take the largest part of the odds at their cuts. The penalty draws each weight towards zero.
func fit(examples []example, penalty float64) digest.Features {
	const mostRounds, closeEnough, longestStep = 30, 1e-3, 1.0
	var weights vector
	for range mostRounds {
		var gradient vector
		var curvature [featureCount]vector
		for i := range weights {
			gradient[i], curvature[i][i] = -penalty*weights[i], penalty
		}
		for _, e := range examples {
			e.addDerivatives(&weights, &gradient, &curvature)
		}
		step, longest := solve(curvature, gradient), 0.0
		for _, s := range step {
			longest = max(longest, math.Abs(s))
		}
		for i := range weights {
			weights[i] += step[i] / max(1, longest/longestStep)
		}
		if longest < closeEnough {
			break
		}
	}
	weights[0] = -meanLogOdds(examples, &weights)
	var rounded digest.Features
	for i, w := range weights {
		rounded[i] = float32(math.Round(w*100) / 100)
	}
	return rounded
}

// odds returns each candidate's odds, and their sum.
func (e *example) odds(weights *vector) (odds []float64, sum float64) {
	odds = make([]float64, len(e.candidates))
	for n := range e.candidates {
		for i, x := range &e.candidates[n] {
			odds[n] += weights[i] * float64(x)
		}
		odds[n] = math.Exp(odds[n])
		sum += odds[n]
	}
	return odds, sum
}

// addDerivatives adds the gradient of the example's log-likelihood, and the lower triangle of its negated Hessian.
func (e *example) addDerivatives(weights, gradient *vector, curvature *[featureCount]vector) {
	odds, sum := e.odds(weights)
	total := e.importance * float64(len(e.needed))
	var mean vector
	for n := range e.candidates {
		features, share := &e.candidates[n], odds[n]/sum
		for i, x := range features {
			if x == 0 {
				continue
			}
			mean[i] += share * float64(x)
			for j, y := range features[:i+1] {
				curvature[i][j] += total * share * float64(x*y)
			}
		}
	}
	for i := range mean {
		for _, n := range e.needed {
			gradient[i] += e.importance * (float64(e.candidates[n][i]) - mean[i])
		}
		for j := range i + 1 {
			curvature[i][j] -= total * mean[i] * mean[j]
		}
	}
}

// meanLogOdds is the logarithm of an average value's odds. The regression leaves their scale open, and the chooser expects it to be 1.
func meanLogOdds(examples []example, weights *vector) float64 {
	var logs, total float64
	for _, e := range examples {
		_, sum := e.odds(weights)
		importance := e.importance * float64(len(e.needed))
		logs, total = logs+importance*math.Log(sum/float64(len(e.candidates))), total+importance
	}
	return logs / total
}

// solve returns x for which a·x = b, by Gaussian elimination. The matrix is positive definite, and given by its lower triangle.
func solve(a [featureCount]vector, b vector) vector {
	for i := range a {
		for j := range i {
			a[j][i] = a[i][j]
		}
	}
	for pivot := range a {
		for row := range a {
			if row == pivot {
				continue
			}
			factor := a[row][pivot] / a[pivot][pivot]
			for column := range a {
				a[row][column] -= factor * a[pivot][column]
			}
			b[row] -= factor * b[pivot]
		}
	}
	for i := range b {
		b[i] /= a[i][i]
	}
	return b
}
