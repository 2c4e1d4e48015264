package transcript

import "math"

// CarryReasoning notes that a call or a reply brings so many tokens of hidden reasoning back with it, as Gemini's do.
func (b *Builder) CarryReasoning(block, tokens int) {
	if b.counter.Method != Chars4 {
		b.Blocks[block].Reasoning = int32(min(max(0, tokens), math.MaxInt32))
	}
}

// CarrySignature is CarryReasoning where only the signature's length is known. The ratio is Claude's, and a guess for others.
func (b *Builder) CarrySignature(block int, signature []byte) {
	const longestDummy = 64 // clients fill in a short word for a signature that they lost
	if len(signature) > longestDummy {
		b.CarryReasoning(block, int(float64(len(signature))/encryptedPerToken))
	}
}
