package digest

import (
	"math"

	"github.com/winnow/winnow/internal/values"
)

// What a unit is worth in itself, on the scale where an ordinary unseen identifier is worth 1.
var (
	worthFailure     = tune("wFail", 12.0)
	worthStatus      = tune("wStatus", 6.0)
	worthDeclaration = tune("wDecl", 1.5)
	worthHeader      = tune("wHeader", 2.0)
	worthHunk        = tune("wHunk", 1.0)
	worthOpening     = tune("wOpen", 1.5)
	worthRun         = tune("wRun", 1.5)
	worthClaim       = tune("wClaim", 6.0)
	worthField       = tune("wField", 1.5)
	worthTopic       = tune("wTopic", 1.0)
)

// How a value's weight follows from what is known of it.
var (
	recurrence   = tune("recur", 1.0)
	frequency    = tune("freq", 0.3)
	halfLife     = tune("half", 20)
	oldFloor     = tune("floor", 0.15)
	ifDeclared   = tune("decl", 1.5)
	ifNear       = tune("near", 2.0)
	ifFile       = tune("file", 1.0)
	ifCode       = tune("code", 0.4)
	ifNumber     = tune("num", 0.3)
	ifDate       = tune("date", 0.5)
	ifEcho       = tune("echo", 0.1)
	ifInCode     = tune("incode", 1)
	ifFailure    = tune("infail", 1)
	ifListed     = tune("listed", 1)
	ifChanged    = tune("changed", 1)
	nearbyFalls  = tune("falls", 0.6)
	mentionLife  = tune("mhalf", 10)
	mentionFloor = tune("mfloor", 0.1)
)

// recency falls from 1 for the latest step towards floor.
func (n *Notes) recency(step int32, halfLife, floor float32) float32 {
	return floor + (1-floor)*halfLife/(halfLife+float32(max(0, n.step-step)))
}

// weight is how much it would add to make a value visible.
func (n *Notes) weight(v *value) float32 {
	if v.visible > 0 {
		return 0
	}
	w := n.recency(v.step, halfLife, oldFloor) * (1 + ifNear*v.nearness)
	w *= 1 + recurrence*log2(v.results) + frequency*log2(v.lines/v.results)
	switch v.form {
	case values.FileName:
		w *= ifFile
	case values.Code:
		w *= ifCode
	case values.Number:
		w *= ifNumber
	case values.Date:
		w *= ifDate
	}
	for _, f := range [...]struct {
		trait  trait
		factor float32
	}{{declares, ifDeclared}, {code, ifInCode}, {failure, ifFailure}, {listed, ifListed}, {changed, ifChanged}} {
		if v.traits&f.trait != 0 {
			w *= f.factor
		}
	}
	return w
}

func log2(n uint16) float32 {
	if n <= 1 {
		return 0
	}
	return float32(math.Log2(float64(n)))
}

// relate raises the units that hold something which the user or agent
// mentioned, and the values around them. A word that is everywhere says little.
func (n *Notes) relate(d *document) {
	bearing := make([]float32, len(d.units))
	for i := range d.units {
		for _, id := range d.valuesOf(int32(i)) {
			if v := &n.values[id]; v.mentioned > 0 {
				bearing[i] += n.recency(v.mentioned, mentionLife, mentionFloor) / float32(math.Sqrt(float64(v.lines)))
			}
		}
		if d.units[i].traits&echoes == 0 {
			d.units[i].worth += worthTopic * min(bearing[i], 2)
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
			n.values[id].nearness = max(n.values[id].nearness, min(bearing[i], 1))
		}
	}
}
