package learn

import (
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

// withoutCourtesies returns what the agent said without its courtesies, questions and plans.
func withoutCourtesies(reply string) string {
	var (
		courtesies = texts.Cues{
			"let me", "now let", "let's", "if you", "feel free", "would you", "want me", "do you want", "should i", "is there anything",
			"thank you", "thanks", "you're welcome", "you are welcome", "have a", "safe travels", "i apologize", "please", "could you", "can you",
			"i can help", "i'd be happy", "now i have", "i now have", "now i understand", "now i see", "i'm here", "i'm glad", "talk to you",
			"take care", "looking forward", "if there's anything", "if there is anything", "no response requested", "glad to", "here's the summary",
			"here's a summary", "summary of changes",
		}
		cheers texts.WordList = "perfect great excellent good done sure certainly summary ok okay absolutely"
	)
	var lines []string
	for line := range strings.Lines(texts.Head(strings.TrimPrefix(reply, "THOUGHT:"), mostScanned)) {
		var kept []string
		for sentence := range texts.Sentences(strings.Trim(line, "`| \t\n")) {
			words := texts.Words(sentence)
			if len(words) > 0 && (len(words) > 1 || !cheers.Has(words[0])) && !isQuestion(sentence) && !texts.PhraseOf(sentence).StartsWith(courtesies) {
				kept = append(kept, sentence)
			}
		}
		if line = strings.ReplaceAll(strings.Join(kept, " "), "**", ""); line != "" {
			lines = append(lines, line)
		}
	}
	for i := 0; i < len(lines)-1; i++ { // items and headings run together on one line without this
		if !strings.ContainsAny(texts.Tail(lines[i], len("。")), ".:;!,。：") {
			lines[i] += ";"
		}
	}
	return strings.Join(lines, " ")
}

func isQuestion(sentence string) bool {
	return texts.IsQuestion(strings.TrimRight(sentence, "*) "))
}

// asksUser reports whether a short reply ends by asking, so that the next request is its answer.
func asksUser(reply string) bool {
	const longest = 1200 // bytes; a report's closing offer does not bind the user
	return len(reply) < longest && (texts.HasQuestion(texts.Tail(reply, longestTopic)) || texts.PhraseOf(reply).Contains(texts.Cues{"please"}))
}

// findingsIn returns the sentences that name a cause or a choice, or say that something was tried in vain.
func findingsIn(remark string) (sentences []string) {
	cues := texts.Cues{
		"didn't help", "did not help", "didn't work", "did not work", "didn't fix", "did not fix", "made no difference", "had no effect",
		"i tried", "made it worse", "没有效果", "没用", "无效",
		"root cause", "the cause", "caused by", "the culprit", "the bug is", "the problem is", "the issue is", "the real issue", "the real problem",
		"turns out", "ruled out", "ursache", "la causa", "原因", "i decided", "we decided", "i chose", "i'll go with", "going with",
	}
	for sentence := range texts.AllSentences(texts.Head(remark, mostScanned)) {
		if texts.PhraseOf(sentence).Contains(cues) {
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}
