package learn

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/texts"
)

var (
	// orders count at the start of a clause, where they are commands and not remarks.
	orders = texts.Cues{
		"always", "never", "don't", "dont", "do not", "avoid", "remember", "prefer", "whenever", "every time", "stick to", "reply in", "answer in",
		"respond in", "call me", "address me", "use",
	}
	// rules count anywhere.
	rules = texts.Cues{
		"from now on", "going forward", "in future", "in the future", "at all times", "must not", "must never", "must always", "should never",
		"should always", "i prefer", "we never", "we always", "niemals", "bitte immer", "ab jetzt", "nunca", "siempre", "a partir de ahora", "jamais",
		"toujours", "désormais", "всегда", "никогда", "不要", "必须", "始终", "务必", "禁止", "常に", "必ず", "항상", "절대",
	}
	// remarks look like orders and are not, or are wishes about the matter at hand.
	remarks = texts.Cues{
		"never mind", "don't know", "don't worry", "don't think", "don't understand", "don't have", "don't see", "don't remember", "never came",
		"never arrived", "never received", "never got", "for now", "this time",
	}
	// passing ties a mere ban to its task.
	passing = texts.Cues{"yet", "right now", "today", "this", "these", "that one", "it", "them", "anything", "here", "changes"}
)

// preferencesIn returns the user's sentences that outlast their task. What follows a line that ends in a colon is taken to be quoted.
func preferencesIn(words string) (preferences []string) {
	const shortest, longest = 12, 400 // bytes
	own, _, _ := strings.Cut(withoutPastes(texts.Head(words, 2*mostScanned)), ":\n")
	for sentence := range texts.AllSentences(own) {
		if len(sentence) >= shortest && len(sentence) <= longest && !texts.IsQuestion(sentence) && isStanding(sentence, words) {
			preferences = append(preferences, sentence)
		}
	}
	return preferences
}

func isStanding(sentence, request string) bool {
	const longestTyped = 600 // bytes; a longer request is a brief, and its prohibitions are part of the task
	phrase := texts.PhraseOf(sentence)
	isOrder := slices.ContainsFunc(strings.FieldsFunc(sentence, func(r rune) bool { return strings.ContainsRune(",;:(—", r) }), opensWithOrder)
	first, _ := utf8.DecodeRuneInString(sentence)
	switch {
	case phrase.Contains(remarks) || !isOrder && !phrase.Contains(rules):
		return false
	case len(request) > longestTyped && unicode.IsLower(first): // the middle of a wrapped sentence
		return false
	case phrase.Contains(rules), phrase.Contains(texts.Cues{"always", "never", "whenever", "every time", "prefer", "remember", "call me", "address me"}):
		return true
	case phrase.Contains(texts.Cues{"use"}) && !phrase.Contains(texts.Cues{"not", "don't", "instead of", "rather than"}):
		return false
	}
	return len(request) <= longestTyped && !phrase.Contains(passing)
}

func opensWithOrder(clause string) bool {
	words := texts.Words(clause)
	for len(words) > 0 && texts.WordList("please also and but just then ok okay oh note btw so now").Has(words[0]) {
		words = words[1:]
	}
	return len(words) > 1 && !strings.HasSuffix(words[1], "ed") && texts.PhraseOfWords(words).StartsWith(orders)
}
