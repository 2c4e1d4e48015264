package digest

import (
	"math"

	"github.com/winnow/winnow/internal/texts"
)

// The features of a value, which say how likely the agent is to need it. Counts and steps are logarithms.
const (
	featureBias           = iota // always 1
	featureAge                   // steps since it last stood in a result
	featureSpan                  // steps from the first result that has it to the last
	featureLines                 // lines that it stands in
	featureSmallestResult        // values in the smallest result that has it: a short result answers a pointed question
	featureProximity             // how close it stands to something that the user or agent mentioned
	featureStems                 // how much the words that it is made of were mentioned lately
	featureFileName
	featureReference
	featureMixed // it has digits, and is no reference
	featureCalled
	featureDeclared
	featureInError
	featureUncommented
	featureDistinct
	featureCount
)

// Features holds a number for each feature: its measure for one value, or its weight.
type Features [featureCount]float32

// FeatureNames are the names of the constants above, which the fitter writes into weights.go.
var FeatureNames = [featureCount]string{
	"Bias", "Age", "Span", "Lines", "SmallestResult", "Proximity", "Stems",
	"FileName", "Reference", "Mixed", "Called", "Declared", "InError", "Uncommented", "Distinct",
}

// Observe is given the features of the values that compete for room, unless it is nil. Only the fitter sets it.
var Observe func(texts.Key, Features)

const (
	// mentionHalfLife is the number of steps over which a mention loses half its force.
	mentionHalfLife = 14
	// proximityDecay is what is left of a mention's force from one line to the next.
	proximityDecay = 0.6
)

func (n *Notes) features(v *value) Features {
	when := func(is bool) float32 { return float32(oneIf(is)) }
	return Features{
		featureBias:           1,
		featureAge:            logSteps(n.step - v.lastStep),
		featureSpan:           logSteps(v.lastStep - v.firstStep),
		featureLines:          log2(float32(v.lines)),
		featureSmallestResult: log2(float32(min(v.smallestResult, 4000))),
		featureProximity:      v.proximity,
		featureStems:          n.stemMentions(v),
		featureFileName:       when(v.spelling == fileName),
		featureReference:      when(v.spelling == reference),
		featureMixed:          when(v.spelling == mixed || v.spelling == opaque),
		featureCalled:         when(v.traits&called != 0),
		featureDeclared:       when(v.traits&declares != 0),
		featureInError:        when(v.traits&failure != 0),
		featureUncommented:    when(v.traits&uncommented != 0),
		featureDistinct:       when(v.traits&distinct != 0),
	}
}

// odds is how likely a value is to be needed, where an average one has 1.
func (f *Features) odds() float32 {
	logOdds := float32(0)
	for i, weight := range &Weights {
		logOdds += float32(weight * f[i]) // the conversion keeps every processor's rounding the same
	}
	return float32(math.Exp(float64(logOdds)))
}

// stemMentions returns the largest share, among a value's stems, of the values with that stem that were mentioned lately.
func (n *Notes) stemMentions(v *value) (share float32) {
	for _, key := range v.stems {
		if s := n.stems[key]; s.mentions > 0 {
			share = max(share, s.mentions*decay(n.step-s.updatedAt)/float32(s.values+2))
		}
	}
	return share
}

// weigh sets the weights of the documents' values, and what their units' own worth is multiplied by.
func (n *Notes) weigh(documents []document) {
	const worthAging = -0.26 // old errors and outlines matter less
	n.result++
	for i := range documents {
		d := &documents[i]
		d.setScales(float32(math.Exp(float64(worthAging * logSteps(n.step-int32(d.Step))))))
		for _, id := range d.values {
			if v := &n.values[id]; v.lastResult != n.result && v.visible <= 0 {
				features := n.features(v)
				v.weight, v.lastResult = features.odds(), n.result
			}
		}
	}
	if Observe != nil {
		for key, id := range n.index {
			if v := &n.values[id]; v.lastResult == n.result {
				Observe(key, n.features(v))
			}
		}
	}
}

// weighMentions raises the units that hold something which the user or agent mentioned,
// and notes how close each value stands to one. A word that is everywhere says little.
func (n *Notes) weighMentions(d *document) {
	relevance := make([]float32, len(d.units))
	for i := range d.units {
		for _, id := range d.valuesOf(int32(i)) {
			if v := &n.values[id]; v.mentioned > 0 {
				recency := mentionHalfLife / (mentionHalfLife + float32(max(0, n.step-v.mentioned)))
				relevance[i] += recency / float32(math.Sqrt(float64(v.lines)))
			}
		}
		u, own := &d.units[i], relevance[i]
		if u.parent != noParent && int(u.parent) < i && d.units[u.parent].traits&declares != 0 && u.cost > fillerTokens {
			own += relevance[u.parent] / float32(1+i-int(u.parent)) // the body of something that was mentioned
		}
		if u.traits&repetitive == 0 {
			u.worth += worthTopic * min(own, 2)
		}
	}
	for i := 1; i < len(relevance); i++ {
		relevance[i] = max(relevance[i], d.decayBefore(i)*relevance[i-1])
	}
	for i := len(relevance) - 1; i >= 0; i-- {
		if i+1 < len(relevance) {
			relevance[i] = max(relevance[i], d.decayBefore(i+1)*relevance[i+1])
		}
		for _, id := range d.valuesOf(int32(i)) {
			v := &n.values[id]
			v.proximity = max(v.proximity, min(relevance[i], 1))
			v.smallestResult = uint16(min(int(v.smallestResult), len(d.values)))
			if d.units[i].traits&repetitive == 0 {
				v.traits |= distinct
			}
		}
	}
}

// decayBefore is what is left of a mention's force between a unit and the one before. The clauses of a line count as one.
func (d *document) decayBefore(i int) float32 {
	if u := &d.units[i]; d.clipped && u.traits&joined != 0 && int(u.parent) == i-1 {
		return 1
	}
	return proximityDecay
}

// decay is what is left of a mention after some steps.
func decay(steps int32) float32 { return float32(math.Exp2(-float64(max(steps, 0)) / mentionHalfLife)) }

func logSteps(steps int32) float32 { return log2(1 + float32(steps)/4) }

func log2(x float32) float32 {
	if x <= 1 {
		return 0
	}
	return float32(math.Log2(float64(x)))
}
