package learn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// mostScanned is how much of a message is searched for cues, in bytes.
const mostScanned = 8 << 10

// wordCount takes two characters of a script without spaces for a word.
func wordCount(text string) int {
	unspaced := 0
	for _, r := range text {
		if texts.IsUnspaced(r) {
			unspaced++
		}
	}
	return max(len(strings.Fields(text)), unspaced/2)
}

// requestText returns a request without greetings, thanks and pasted output, but with the error in that.
func requestText(request string) string {
	courtesies := texts.Cues{"can you help", "could you help", "can you assist", "could you assist"}
	const mostWords = 9 // a longer sentence says more than its courtesy
	words := withoutPastes(request)
	var kept []string
	for sentence := range texts.Sentences(opening(words, mostScanned)) {
		phrase := texts.PhraseOf(sentence)
		courteous := phrase.StartsWith(texts.Cues{"thank*"}) || phrase.StartsWith(courtesies) && phrase.Contains(texts.Cues{"with that", "with this"})
		if !isSmallTalk(sentence) && (!courteous || wordCount(sentence) > mostWords) {
			kept = append(kept, sentence)
		}
	}
	return strings.Join(kept, " ")
}

// withoutPastes puts the error in a paste, if it has one, in its place.
func withoutPastes(request string) (words string) {
	for _, passage := range agent.SplitPastes(request) {
		if passage.Pasted {
			passage.Text = " [" + cmp.Or(errorLine(passage.Text), "output") + "]\n"
		}
		words += passage.Text
	}
	return words
}

// errorLine returns the first line of a program's output that names an error, or "".
func errorLine(output string) string {
	for line := range strings.Lines(output) {
		if agent.NamesError(line) {
			return texts.Clip(line, longestError)
		}
	}
	return ""
}

// isSmallTalk is true of a request that asks for nothing: a greeting, thanks, assent, a check that the model answers, or a client's notice.
func isSmallTalk(request string) bool {
	var (
		words texts.WordList = `hi hello hey thanks thank you very much so for your the help ok okay yes yeah yep no nope sure please go ahead on do it
		that that's all continue proceed great good perfect nice cool bye goodbye stop how are doing is sounds looks fine try
		again let's output there claude talk soon take care`
		probes = texts.Cues{
			"reply with exactly", "reply with just", "respond with exactly", "say exactly", "base directory for this skill",
			"full transcript available at",
		}
	)
	head := texts.Head(request, longestProblem)
	return texts.PhraseOf(head).StartsWith(probes) || !slices.ContainsFunc(texts.Words(head), func(word string) bool { return !words.Has(word) })
}

// isChore is true of a request only to commit or push, whose outcome the repository records.
func isChore(request string) bool {
	const mostWords = 10
	return wordCount(request) <= mostWords && mentions(request, texts.Cues{"commit", "push"}) &&
		!mentions(request, problemWords) && !mentions(request, texts.Cues{"how", "what", "hook*", "reject*"})
}

func isProblem(request string) bool {
	const leastWords = 4
	return wordCount(request) >= leastWords && !isChore(request)
}

// isFollowUp reports whether a later request needs an earlier one to be understood.
func isFollowUp(request string) bool {
	const shortestStandalone, longestFollowUp = 12, 40 // words
	openings := texts.Cues{
		"yes", "yeah", "no", "ok", "okay", "sure", "and", "also", "then", "so", "actually", "thanks", "thank you", "great", "hmm", "oh",
		"i'll", "i understand", "i appreciate", "i see", "alright", "right", "but",
	}
	references := texts.Cues{"it", "that", "those", "these", "them", "this", "instead"}
	n := wordCount(request)
	return n < shortestStandalone || n < longestFollowUp && (texts.PhraseOf(request).StartsWith(openings) || mentions(request, references))
}
