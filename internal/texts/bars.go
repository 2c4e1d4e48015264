package texts

import "strings"

// These take cues in one string. Cues and WordList replace them.

// Has reports whether the phrase holds one of the cues, which are separated by
// bars. A space at either end of a cue stands for the edge of a word.
func (p Phrase) Has(cues string) bool {
	for cue := range strings.SplitSeq(cues, "|") {
		if strings.Contains(string(p), cue) {
			return true
		}
	}
	return false
}

// Opens reports whether the phrase starts with one of the cues.
func (p Phrase) Opens(cues string) bool {
	for cue := range strings.SplitSeq(cues, "|") {
		if strings.HasPrefix(string(p), cue) {
			return true
		}
	}
	return false
}

// Among reports whether word is in a list that has a space on both sides of each entry.
func Among(word, list string) bool { return word != "" && strings.Contains(list, " "+word+" ") }
