package model

import (
	"math"
	"sort"
)

// vision is a rule for the tokens in an image.
type vision uint8

const (
	claudeLargeVision vision = iota
	claudeVision
	gpt4Vision
	gpt5Vision
	gptPatchVision
	gptLargePatchVision
	gemini2Vision
	gemini3Vision
)

const (
	// An image of unknown size is taken to be this many pixels square.
	defaultSide = 1024
	// The middle of the 1,500 to 3,000 that Anthropic gives for a page's text and picture.
	pageTokens = 2250
	// A document with an unknown number of pages is taken to have one for every so many bytes.
	pageBytes = 50_000
)

// MediaTokens returns the tokens that the model sees in an image or a document.
func (m Model) MediaTokens(info Media) int {
	if info.Document {
		pages := info.Pages
		if pages <= 0 {
			pages = max(1, ceilDiv(info.Bytes, pageBytes))
		}
		return pages * m.vision.page()
	}
	if info.Width <= 0 || info.Height <= 0 {
		return m.vision.image(defaultSide, defaultSide)
	}
	return m.vision.image(max(info.Width, info.Height), min(info.Width, info.Height))
}

func (v vision) page() int {
	switch v {
	case gemini2Vision:
		return 256
	case gemini3Vision:
		return 560
	}
	return pageTokens
}

func (v vision) image(long, short int) int {
	switch v {
	case claudeVision:
		return patches(long, short, 28, 1568, 1568)
	case gpt4Vision:
		return 85 + 170*tiles(long, short)
	case gpt5Vision:
		return 70 + 140*tiles(long, short)
	case gptPatchVision:
		return patches(long, short, 32, 2048, 1536)
	case gptLargePatchVision:
		return patches(long, short, 32, 2048, 2500)
	case gemini2Vision:
		return 256
	case gemini3Vision:
		return 1120
	}
	return patches(long, short, 28, 2576, 4784)
}

// patches counts the squares that cover an image, once it is shrunk to fit both limits.
func patches(long, short, patchSide, maxSide, maxPatches int) int {
	cover := func(side int) int {
		return ceilDiv(side, patchSide) * ceilDiv(scale(short, side, long), patchSide)
	}
	return cover(sort.Search(min(long, maxSide), func(side int) bool { return cover(side+1) > maxPatches }))
}

// tiles counts the 512-pixel squares that cover an image, once it is shrunk to fit 2048 by 768.
func tiles(long, short int) int {
	if long > 2048 {
		long, short = 2048, scale(short, 2048, long)
	}
	if short > 768 {
		long, short = scale(long, 768, short), 768
	}
	return ceilDiv(long, 512) * ceilDiv(short, 512)
}

func scale(side, to, from int) int {
	return max(1, int(math.Round(float64(side)*float64(to)/float64(from))))
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
