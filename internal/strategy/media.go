package strategy

import "github.com/winnow/winnow/internal/digest"

// dropMedia takes the images and documents out of old results, and leaves their text.
func dropMedia(v *View) Proposal {
	p := Proposal{Separable: true}
	for _, i := range v.results {
		block := &v.t.Blocks[i]
		// A longer text gets a digest, which leaves the media out as well.
		getsDigest := v.uses(Digest) && block.Tokens-block.MediaTokens > digest.SmallResult
		if block.MediaTokens > 0 && !getsDigest && v.canShorten(i) {
			d := digest.Digest{Mark: v.markFor(i), Kept: v.unmarked(i)}
			d.Mark.Excerpt = d.Kept != ""
			p.Edits = append(p.Edits, v.replacement(i, d))
		}
	}
	return p
}
