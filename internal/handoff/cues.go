package handoff

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

const (
	longestSentence = 400
	// Pasted stands where WithoutPastes took out a program's output.
	Pasted = "[output]"
	// mostScanned is how much of a message is searched for cues.
	mostScanned = 16 << 10
)

// listedUnder returns the items of the lists whose headings hold one of the cues.
func listedUnder(text string, cues texts.Cues) (items []string) {
	listing := false
	for line := range texts.Lines(text) {
		switch item := texts.WithoutBullet(line); {
		case line == "":
		case line[0] == '#' || strings.HasSuffix(strings.TrimRight(line, "*"), ":") || strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**"):
			listing = texts.PhraseOf(line).Contains(cues)
		case listing && item != line && item != "":
			items = append(items, gist(item, longestSentence))
		default:
			listing = false
		}
	}
	return items
}

var (
	causeCues = texts.Cues{
		"root cause", "the cause", "caused by", "the culprit", "the bug is", "the problem is", "the issue is", "the real issue", "the real problem",
		"turns out", "ruled out", "ursache", "la causa", "原因",
	}
	choiceCues = texts.Cues{"i decided", "we decided", "my decision", "the decision is", "design decision", "i chose", "i'll go with", "going with"}
	resultCues = texts.Cues{
		"found", "confirmed", "because", "instead of", "rather than", "fixed", "pass", "passes", "passed", "passing", "fails", "failing", "is done",
		"are done", "complete", "committed", "merged", "works", "already", "doesn't", "does not", "isn't", "is not", "refunded", "booked", "cancelled", "the fix",
	}
	planCues = texts.Cues{"let me", "let's", "now let", "i'll", "i will", "i'm going", "now i", "next", "checking", "running"}
	// lookingCues open a sentence in which the agent tells what it is about to look at.
	lookingCues = texts.Cues{
		"i'm checking", "i'm reading", "i'm searching", "i'm looking", "i'm locating", "i'm inspecting", "i'm tracing", "i'm reviewing", "i'm running",
	}
	// deadEndCues say that an approach is given up.
	deadEndCues = texts.Cues{
		"didn't work", "did not work", "won't work", "will not work", "wouldn't work", "can't work", "didn't help", "did not help", "doesn't help",
		"does not help", "didn't fix", "did not fix", "made no difference", "had no effect", "made it worse", "made things worse", "dead end", "red herring",
		"different approach", "another approach", "wrong approach", "ruled out", "rules out", "abandon*", "i reverted", "i'll revert", "let me revert",
		"reverting", "backing out", "backed out", "giving up on", "i tried", "we tried", "not viable", "hat nicht funktioniert", "no funcionó",
	}
	leftCues = texts.Cues{
		"still need*", "still to", "not yet", "haven't yet", "remains to", "left to do", "next step*", "todo", "did not run", "didn't run", "couldn't",
		"could not", "waiting for", "waiting on", "you'll need to", "please send", "please confirm", "please provide", "let me know if you want",
	}
	goAheadCues = texts.Cues{
		"yes", "yeah", "yep", "ok", "okay", "sure", "go", "continue", "proceed", "keep going", "carry on", "do it", "do that", "please do", "try again",
		"sounds good", "looks good", "lgtm", "ja", "weiter", "sí", "oui", "да", "继续", "好", "はい",
	}
)

// findingsIn returns the sentences that state a result or a decision, and whether one is likely to matter after the turn.
func findingsIn(text string) (findings string, lasting bool) {
	const shortest = 25
	var kept []string
	for sentence := range texts.AllSentences(texts.Head(text, mostScanned)) {
		phrase := texts.PhraseOf(sentence)
		isCause := (phrase.Contains(causeCues) || phrase.Contains(choiceCues)) && !phrase.StartsWith(texts.Cues{"let me", "now let"})
		isPlan := strings.HasSuffix(sentence, ":") || phrase.StartsWith(planCues) || phrase.StartsWith(lookingCues) ||
			phrase.Contains(texts.Cues{"let me", "will", "to ensure", "next step"})
		if len(sentence) >= shortest && (isCause || !isPlan && phrase.Contains(resultCues)) {
			kept, lasting = append(kept, sentence), lasting || isCause
		}
	}
	return strings.Join(kept, " "), lasting
}

// isAgenda reports whether a remark between calls holds a list, which the agent then works through.
func isAgenda(remark string) bool {
	const fewest = 3
	items := 0
	for line := range texts.Lines(texts.Head(remark, mostScanned)) {
		items += oneIf(line != "" && line[0] != '#' && texts.WithoutBullet(line) != line)
	}
	return items >= fewest
}

// hasDecision reports whether the agent names a cause or a choice. A cause matters until it is fixed, and a choice for good.
func hasDecision(text string) bool { return texts.PhraseOf(text).Contains(causeCues) || isChoice(text) }

func isChoice(text string) bool { return texts.PhraseOf(text).Contains(choiceCues) }

func isGuess(finding string) bool {
	return !isChoice(finding) && (strings.HasSuffix(finding, "?") || texts.PhraseOf(finding).Contains(texts.Cues{"seems like", "might be", "maybe", "perhaps"}))
}

// isGoAhead reports whether a request opens by agreeing, and so means little without the answer before it.
func isGoAhead(request string) bool {
	return texts.PhraseOf(strings.TrimLeft(texts.Head(request, longestSubject), "1.:) ")).StartsWith(goAheadCues)
}

// offersOptions reports whether an answer ends by asking the user to choose.
func offersOptions(answer string) bool {
	return strings.HasSuffix(answer, "?") && texts.PhraseOf(texts.Tail(answer, longestSubject)).Contains(texts.Cues{"which", "or", "prefer"})
}

// withoutAnnouncement drops the last sentences of a remark that only say what the agent does next, unless they give a reason.
func withoutAnnouncement(remark string) string {
	sentences := slices.Collect(texts.AllSentences(texts.Head(remark, mostScanned)))
	for _, sentence := range slices.Backward(sentences) {
		phrase, at := texts.PhraseOf(sentence), strings.LastIndex(remark, sentence)
		announces := strings.HasSuffix(sentence, ":") || phrase.StartsWith(planCues) || phrase.StartsWith(texts.Cues{"now", "time to"})
		explains := hasDecision(sentence) || phrase.Contains(texts.Cues{"because", "since", "instead", "rather than"})
		if at < 0 || (!announces || explains) && !phrase.StartsWith(lookingCues) {
			break
		}
		remark = strings.TrimSpace(remark[:at])
	}
	return remark
}

// abandonmentIn returns the sentence in which the agent gives an approach up, with those around it that say what and why.
func abandonmentIn(text string) string {
	sentences := slices.Collect(texts.AllSentences(texts.Head(text, mostScanned)))
	i := slices.IndexFunc(sentences, func(sentence string) bool {
		phrase := texts.PhraseOf(sentence)
		isOwnWork := len(text) < 2*longestSentence || phrase.Contains(texts.Cues{"i", "i'll", "we", "me", "my"}) // a long answer explains other things too
		return isOwnWork && phrase.Contains(deadEndCues) && !strings.HasSuffix(sentence, "?") && !phrase.Contains(texts.Cues{"if"})
	})
	if i < 0 {
		return ""
	}
	return gist(strings.Join(sentences[max(0, i-1):min(len(sentences), i+2)], " "), longestSentence)
}

// continuesTask reports whether a request carries on the task that a reply stopped in: it says to go ahead or,
// early in the session, it answers the reply's question. Later replies often end on a question that only offers more.
func continuesTask(reply, request string, early bool) bool {
	const few, some = 5, 12 // words
	words := texts.Words(texts.Head(request, longestSentence))
	phrase := texts.PhraseOfWords(words)
	if phrase.Contains(texts.Cues{"now", "next"}) && !phrase.Contains(texts.Cues{"continue"}) {
		return false
	}
	return early && strings.HasSuffix(strings.TrimRight(reply, "*_ "), "?") && len(words) <= 3*some ||
		phrase.StartsWith(goAheadCues) && len(words) <= some || strings.HasSuffix(request, "?") && len(words) < few
}

// isDecision reports whether an old request says what the user wants, as a question or a bare "let's do this" does not.
func isDecision(request string) bool {
	const fewest, few = 3, 6 // words
	wishes := texts.Cues{
		"let's", "lets", "i'd like", "i would like", "i want", "i'd suggest", "i suggest", "i'm fine", "go with", "option", "we should",
		"we need", "we don't", "don't", "no need", "can leave", "can skip", "by default", "the default", "decided", "should be", "should use",
	}
	for sentence := range texts.AllSentences(request) {
		words := texts.Words(sentence)
		if len(words) < fewest || !isProse(sentence) || len(words) < few && texts.WordList("this that it").Has(words[len(words)-1]) {
			continue
		}
		phrase := texts.PhraseOfWords(words)
		isWish := phrase.Contains(wishes) && !phrase.Contains(texts.Cues{"let's say", "let's see"}) || phrase.StartsWith(texts.Cues{"leave", "skip"})
		states := !strings.HasSuffix(sentence, "?") && !isForOneRequest(sentence) && (isWish || hasCommand(sentence))
		if states || phrase.Contains(texts.Cues{"instead", "rather"}) && !phrase.Contains(texts.Cues{"whether", "why"}) {
			return true
		}
	}
	return false
}

// openItemsIn returns what a reply asks of the user or says is left.
func openItemsIn(reply string) (items []string) {
	const most, shortest = 8, 20
	reply = texts.Tail(reply, mostScanned)
	items = listedUnder(reply, slices.Concat(leftCues, texts.Cues{"to do", "remaining", "open item*", "open question*", "follow up*"}))
	for sentence := range texts.AllSentences(reply) {
		heads := strings.HasSuffix(sentence, ":") || strings.HasSuffix(sentence, "**")
		if len(sentence) > shortest && !heads && (texts.IsQuestion(sentence) || texts.PhraseOf(sentence).Contains(leftCues)) {
			if item := gist(sentence, longestSentence); !slices.ContainsFunc(items, func(listed string) bool { return strings.Contains(listed, item) }) {
				items = append(items, item)
			}
		}
	}
	return last(items, most)
}
