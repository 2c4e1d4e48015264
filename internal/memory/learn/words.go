package learn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/texts"
)

// This file picks from what the user and the agent said.

// mostScanned is how much of a message is read, in bytes.
const mostScanned = 8 << 10

var (
	troubles = texts.Cues{
		"why", "error*", "fail*", "bug*", "debug*", "fix*", "broke*", "break*", "crash*", "hang*", "stuck", "slow*", "wrong*", "problem*", "issue*",
		"missing", "lost", "leak*", "time out", "times out", "timing out", "timeout*", "flaky", "twice", "down", "damaged", "conflict*", "blocked",
		"can't", "cannot", "unable", "doesn't", "does not", "isn't", "is not", "won't", "not working", "no longer",
		"fehler*", "warum", "erreur*", "错误", "失败", "报错", "超时", "问题", "为什么", "エラー", "ошибк*",
	}
	// discoveries name a cause or a choice, or say that something was tried in vain.
	discoveries = texts.Cues{
		"didn't help", "did not help", "didn't work", "did not work", "didn't fix", "did not fix", "made no difference", "had no effect",
		"i tried", "made it worse", "没有效果", "没用", "无效",
		"root cause", "the cause", "caused by", "the culprit", "the bug is", "the problem is", "the issue is", "the real issue", "the real problem",
		"turns out", "ruled out", "ursache", "la causa", "原因", "i decided", "we decided", "i chose", "i'll go with", "going with",
	}
)

func mentions(text string, cues texts.Cues) bool {
	return texts.PhraseOf(texts.Head(text, mostScanned)).Contains(cues)
}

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

// opening returns about the first n bytes of a text, on one line.
func opening(text string, n int) string {
	return texts.Opening(texts.SingleSpaced(texts.Head(text, mostScanned)), n)
}

// withoutPastes puts the first error in a paste, if it has one, in its place.
func withoutPastes(request string) (words string) {
	for _, passage := range agent.SplitPastes(request) {
		if passage.Pasted {
			errors := slices.DeleteFunc(strings.Split(passage.Text, "\n"), func(line string) bool { return !agent.NamesError(line) })
			passage.Text = " [" + cmp.Or(texts.Clip(cmp.Or(errors...), longestError), "output") + "]\n"
		}
		words += passage.Text
	}
	return words
}

// result is what the reply says besides courtesies and questions, or "" if the agent did nothing but ask.
func (t turn) result() string {
	courtesies := texts.Cues{"let me", "if you", "feel free", "please", "thank*", "you're welcome", "have a", "i apologize"}
	var kept []string
	for line := range strings.Lines(strings.NewReplacer("**", "", "```", "").Replace(texts.Head(t.Reply, mostScanned))) {
		line = strings.Trim(line, "| \t\n")
		sentences := slices.DeleteFunc(slices.Collect(texts.Sentences(line)), func(s string) bool {
			isCheer := strings.HasSuffix(s, "!") && wordCount(s) < aSentence
			return isCheer || !strings.ContainsFunc(s, texts.InWord) || texts.IsQuestion(s) || texts.PhraseOf(s).StartsWith(courtesies)
		})
		if line = strings.Join(sentences, " "); line != "" && !strings.ContainsAny(texts.Tail(line, len("。")), ".:;!,。：") {
			line += ";" // items and headings would run together
		}
		kept = append(kept, line)
	}
	text := strings.TrimSuffix(opening(strings.Join(kept, " "), longestOutcome), ";")
	if !t.acted() && wordCount(t.Reply) < anAnalysis && texts.EndsWithQuestion(t.Reply) && !mentions(text, discoveries) {
		return ""
	}
	return text
}

// findings are the dead ends and the causes that the agent named on the way, and its result leaves out.
func (t turn) findings(result string) string {
	var found []string
	for _, remark := range t.Remarks {
		for sentence := range texts.AllSentences(texts.Head(remark, mostScanned)) {
			if sentence = opening(sentence, longestFinding); mentions(sentence, discoveries) && !strings.Contains(result, sentence) {
				found = appendLatest(found, sentence, mostFindings)
			}
		}
	}
	return strings.Join(found, " ")
}
