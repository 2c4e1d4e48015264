package digest

import "slices"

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
	worthClause      = 0.5 // of going on with a line that is shown in part
	// repetitiveFactor is what is left of the values in a line that is like several before it.
	repetitiveFactor = 0.3
	// commentFactor lets a name be shown by its declaration, and not by the comment above that.
	commentFactor = 0.5
)

// setScales sets what a document's units count for beside exact values. The less room
// there is, the more of it goes to values, but errors and reports' claims keep their place.
func (d *document) setScales(ageFactor float32) {
	const (
		usualScale, tightScale, scarceScale = 0.8, 0.4, 0.15
		essentialFactor, failedFactor       = 2.5, 2
	)
	scale := float32(usualScale)
	if d.tight {
		scale = tightScale
	}
	d.worthScale, d.essentialScale = ageFactor*scale, ageFactor*scale*essentialFactor
	scarce := d.clipped && !d.bare // quotations are all that is left of their steps, so their outlines keep their worth
	if scarce && !d.Report {
		d.worthScale = ageFactor * scarceScale
	}
	switch {
	case d.tight && d.Mark.Failed:
		d.essentialScale *= failedFactor
	case scarce && !slices.ContainsFunc(d.units, func(u unit) bool { return u.traits&failure != 0 }):
		d.essentialScale = d.worthScale // the placeholder already says that it went well
	}
}
