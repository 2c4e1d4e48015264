package digest

import "math"

// What a unit is worth in itself, on the scale where an ordinary unseen identifier is worth 1.
const (
	worthFailure     = 6.0
	worthStatus      = 3.0
	worthDeclaration = 0.7
	worthHeader      = 2.0
	worthHunk        = 0.5
	worthChange      = 0.2
	worthOpening     = 0.8
	worthRun         = 1.5
	worthClaim       = 6.0
	worthField       = 0.8
	worthTopic       = 0.5
	// ifEcho is what is left of the values in a line that is like several before it.
	ifEcho = 0.3
	// ifComment lets a name be shown by its declaration, and not by the comment above that.
	ifComment = 0.5
)

const (
	// mentionLife is the number of steps over which a mention fades by half.
	mentionLife = 14
	// nearbyFalls is what is left of a mention's bearing from one line to the next.
	nearbyFalls = 0.6
)

// weight is how likely a value is to be needed, against an ordinary one. The
// terms are log-odds, rounded from a regression on what agents went on to use.
func (n *Notes) weight(v *value) float32 {
	odds := ageOdds(n.step-v.step) - 0.4 +
		0.3*log2(float32(v.lines)) + // it recurs, within results and across them
		0.1*log2(float32(v.results)) +
		0.25*(8-log2(float32(min(v.company, 4000)))) + // a short result answers a pointed question
		0.55*v.nearness + 1.1*v.interest + 2*n.affinity(v) +
		[...]float32{exported: 0.3, constant: 0.7, fileName: 1.1, reference: 0.8, opaque: -0.6, date: 0.2, topic: 0}[v.spelling]
	for _, term := range [...]struct {
		trait trait
		odds  float32
	}{{called, 0.5}, {quoted, 0.3}, {failure, 0.5}, {prose, 0.4}, {uncommented, 0.4}} {
		if v.traits&term.trait != 0 {
			odds += term.odds
		}
	}
	return float32(math.Exp(float64(odds)))
}

// affinity is how much of a value is made of words that recent mentions were made of.
func (n *Notes) affinity(v *value) float32 {
	sum, stems := float32(0), 0
	for _, key := range v.stems {
		if key != 0 {
			s := n.stems[key]
			sum += s.mentions * fade(n.step-s.updatedAt) / float32(s.values+2)
			stems++
		}
	}
	return sum / float32(max(stems, 1))
}

// ageOdds is what age takes from the log-odds of being needed.
func ageOdds(steps int32) float32 { return -0.26 * log2(1+float32(steps)/4) }

// weigh sets the weights of the documents' values, and what their units' own worth is multiplied by.
func (n *Notes) weigh(documents []document, emphasis float32) {
	n.result++
	for i := range documents {
		d := &documents[i]
		d.emphasis = emphasis * float32(math.Exp(float64(ageOdds(n.step-int32(d.Step)))))
		for _, id := range d.values {
			if v := &n.values[id]; v.lastResult != n.result && v.visible <= 0 {
				v.weight, v.lastResult = n.weight(v), n.result
			}
		}
	}
}

// fade is what is left of a mention after some steps.
func fade(steps int32) float32 { return float32(math.Exp2(-float64(max(steps, 0)) / mentionLife)) }

func log2(x float32) float32 {
	if x <= 1 {
		return 0
	}
	return float32(math.Log2(float64(x)))
}

// relate raises the units that hold something which the user or agent
// mentioned, and the values around them. A word that is everywhere says little.
func (n *Notes) relate(d *document) {
	bearing, interest := make([]float32, len(d.units)), float32(0)
	for i := range d.units {
		for _, id := range d.valuesOf(int32(i)) {
			if v := &n.values[id]; v.mentioned > 0 {
				recency := mentionLife / (mentionLife + float32(max(0, n.step-v.mentioned)))
				bearing[i] += recency / float32(math.Sqrt(float64(v.lines)))
				if v.spelling != topic {
					interest += recency / float32(len(d.values)+5)
				}
			}
		}
		u, own := &d.units[i], bearing[i]
		if u.parent != noParent && int(u.parent) < i && d.units[u.parent].traits&declares != 0 && u.cost > fillerTokens {
			own += bearing[u.parent] / float32(1+i-int(u.parent)) // the body of something that was mentioned
		}
		if u.traits&echoes == 0 {
			u.worth += worthTopic * min(own, 2)
		}
	}
	for i := 1; i < len(bearing); i++ {
		bearing[i] = max(bearing[i], nearbyFalls*bearing[i-1])
	}
	for i := len(bearing) - 1; i >= 0; i-- {
		if i+1 < len(bearing) {
			bearing[i] = max(bearing[i], nearbyFalls*bearing[i+1])
		}
		for _, id := range d.valuesOf(int32(i)) {
			v := &n.values[id]
			v.nearness, v.interest = max(v.nearness, min(bearing[i], 1)), max(v.interest, interest)
			v.company = uint16(min(int(v.company), len(d.values)))
		}
	}
}
