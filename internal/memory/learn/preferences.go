package learn

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

var (
	// orders count at the start of a clause, where they are commands and not remarks.
	orders = texts.Cues{"always", "never", "remember", "prefer", "whenever", "every time", "call me", "address me"}
	// plainOrders are as often about the task in hand, so they count only in a short request that points at nothing.
	plainOrders = texts.Cues{"don't", "dont", "do not", "avoid", "stick to", "reply in", "answer in", "respond in"}
	pointers    = texts.Cues{"yet", "right now", "today", "this", "these", "that one", "it", "them", "anything", "here", "changes"}
	// rules count anywhere.
	rules = texts.Cues{
		"from now on", "going forward", "in future", "in the future", "at all times", "must not", "must never", "must always", "should never",
		"should always", "i prefer", "we never", "we always", "niemals", "bitte immer", "ab jetzt", "nunca", "siempre", "a partir de ahora", "jamais",
		"toujours", "désormais", "всегда", "никогда", "不要", "必须", "始终", "务必", "禁止", "常に", "必ず", "항상", "절대",
	}
	// remarks look like orders and are not, or are wishes about the matter at hand.
	remarks = texts.Cues{
		"never mind", "don't know", "don't worry", "don't think", "don't understand", "don't have", "don't see", "don't remember", "never came",
		"never got", "for now", "this time",
	}
)

// preferencesIn returns the user's sentences that outlast their task. What follows a line that ends in a colon is taken to be quoted.
func (s *Session) preferencesIn(t turn) (preferences []string) {
	const shortest, longest, longestTyped = 12, 400, 600 // bytes; a longer request is a brief
	if s.delegated {                                     // a subagent's requests are another agent's, not the user's
		return nil
	}
	for _, words := range t.Words {
		own, _, _ := strings.Cut(withoutPastes(texts.Head(words, 2*mostScanned)), ":\n")
		for sentence := range texts.AllSentences(own) {
			isBrief := len(words) > longestTyped
			isWrapped := isBrief && texts.IsLower(sentence[0])
			if len(sentence) < shortest || len(sentence) > longest || isWrapped || texts.IsQuestion(sentence) || mentions(sentence, remarks) {
				continue
			}
			isPlain := gives(sentence, plainOrders) || gives(sentence, texts.Cues{"use"}) && mentions(sentence, texts.Cues{"not", "instead of", "rather than"})
			if mentions(sentence, rules) || gives(sentence, orders) || isPlain && !isBrief && !mentions(sentence, pointers) {
				preferences = append(preferences, sentence)
			}
		}
	}
	return preferences
}

// gives reports whether a clause of the sentence opens with one of the orders. "Never arrived" is none.
func gives(sentence string, orders texts.Cues) bool {
	return slices.ContainsFunc(strings.FieldsFunc(sentence, func(r rune) bool { return strings.ContainsRune(",;:(—", r) }), func(clause string) bool {
		words := slices.DeleteFunc(texts.Words(clause), texts.WordList("please also and but just then ok okay oh note btw so now").Has)
		return len(words) > 1 && !strings.HasSuffix(words[1], "ed") && texts.PhraseOfWords(words).StartsWith(orders)
	})
}
