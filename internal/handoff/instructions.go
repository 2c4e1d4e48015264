package handoff

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

var (
	// commandCues count at the start of a clause, where they are commands and not remarks.
	commandCues = texts.Cues{
		"always", "never", "don't", "dont", "do not", "only", "avoid", "remember", "keep", "prefer", "stop", "ensure", "no more", "under no", "whenever",
		"every time", "stick to", "stick with", "reply in", "answer in", "respond in", "write in", "call me", "address me", "important", "rule", "no new",
		"without asking", "ask me", "ask before", "use",
	}
	// ruleCues count anywhere.
	ruleCues = texts.Cues{
		"from now on", "going forward", "in future", "in the future", "at all times", "make sure", "be sure to", "you must", "must not", "must never",
		"must always", "must stay", "must be", "must remain", "should never", "should always", "you should not", "you shouldn't", "i prefer", "i'd prefer",
		"i would prefer", "i don't want", "i do not want", "i only want", "we don't want", "we never", "we always", "not allowed", "is off limits",
		"as you go", "on the go", "along the way", "after each", "after every", "before each", "before every",
		"niemals", "bitte nicht", "bitte immer", "bitte nur", "auf keinen fall", "ab jetzt", "nunca", "siempre", "a partir de ahora", "jamais", "toujours",
		"désormais", "всегда", "никогда", "不要", "必须", "始终", "务必", "禁止", "常に", "必ず", "ないで", "항상", "절대",
	}
	// remarkCues look like commands and are not.
	remarkCues = texts.Cues{
		"never mind", "don't know", "more information", "don't worry", "don't think", "don't understand", "don't have", "don't see", "don't remember",
		"only if", "keep going", "stop it", "never came", "never arrived", "never received", "never got",
	}
	ruleHeadings = texts.Cues{"rules", "constraints", "requirements", "guidelines", "conventions", "always", "never"}
	// quotationCues, before a colon, announce somebody else's words.
	quotationCues = texts.Cues{
		"said", "says", "wrote", "writes", "replied", "commented", "comment*", "review*", "feedback", "output", "log", "logs", "error", "warning", "message",
		"report", "email", "thread", "pasted", "paste", "i got", "i get", "readme",
	}
)

// instructionsIn returns the sentences that tell the agent how to work from now on.
func instructionsIn(request string) (instructions []string) {
	const shortest = 12
	request, _, _ = strings.Cut(request, "\n---\nname: ") // a pasted skill, whose rules are for its own task
	request = withoutQuotations(WithoutPastes(request))
	instructions = listedUnder(request, ruleHeadings)
	for sentence := range texts.AllSentences(request) {
		if len(sentence) > longestSentence || len(sentence) < shortest || strings.ContainsAny(sentence[len(sentence)-1:], "?:") || !isProse(sentence) {
			continue
		}
		if strings.Contains(request, "# "+sentence+"\n") && len(strings.Fields(sentence)) < 3 { // a heading
			continue
		}
		if phrase := texts.PhraseOf(sentence); !phrase.Contains(remarkCues) && (phrase.Contains(ruleCues) || hasCommand(sentence)) {
			instructions = append(instructions, sentence)
		}
	}
	return instructions
}

// isForOneRequest reports whether an instruction ends with its request: it says so, or it forbids all work, as "Do not make changes." does.
func isForOneRequest(instruction string) bool {
	const banOnWork texts.WordList = "please just do not don't dont make any change changes edit edits modify touch write implement fix " +
		"the file files code anything or yet"
	words := texts.Words(instruction)
	phrase := texts.PhraseOfWords(words)
	return phrase.Contains(texts.Cues{"this time", "just yet", "anything yet"}) ||
		!slices.ContainsFunc(words, func(word string) bool { return !banOnWork.Has(word) })
}

func hasCommand(sentence string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(sentence, func(r rune) bool { return strings.ContainsRune(",;:(—", r) }), isCommand)
}

func isCommand(clause string) bool {
	const leads texts.WordList = "please also and but just then ok okay oh note btw so now"
	words := texts.Words(clause)
	for len(words) > 0 && leads.Has(words[0]) {
		words = words[1:]
	}
	return len(words) > 1 && !strings.HasSuffix(words[1], "ed") && texts.PhraseOfWords(words).StartsWith(commandCues)
}

// withoutQuotations drops the prose that a user pasted from somebody else. That is what follows an announcement such as "the
// reviewer wrote:", and the body of a long document that a short remark introduces. A short last paragraph is the user's again.
func withoutQuotations(request string) string {
	const remark, document = 200, 1500 // bytes
	paragraphs := strings.Split(request, "\n\n")
	for i, paragraph := range paragraphs {
		own, announced := cutAnnouncement(paragraph)
		isReview := len(request) > document && i == 0 && len(paragraph) < remark &&
			texts.PhraseOf(paragraph).Contains(texts.Cues{"review*", "feedback", "comment*"})
		if !announced && !isReview {
			continue
		}
		kept, rest := append(slices.Clone(paragraphs[:i]), own), paragraphs[i+1:]
		if announced && len(rest) > 0 && strings.HasSuffix(strings.TrimSpace(paragraph), ":") {
			rest = rest[1:] // the quotation itself
		}
		if len(rest) > 0 && len(rest[len(rest)-1]) < remark {
			kept = append(kept, rest[len(rest)-1])
		}
		return strings.Join(kept, "\n\n")
	}
	return request
}

// cutAnnouncement returns a paragraph up to the colon that announces a quotation, or all of it.
func cutAnnouncement(paragraph string) (own string, announced bool) {
	const lookBack = 60
	for at := 0; ; {
		i := strings.IndexByte(paragraph[at:], ':')
		if i < 0 {
			return paragraph, false
		}
		before := texts.Tail(paragraph[at:at+i], lookBack)
		before = before[strings.LastIndexAny(before, ".!?\n")+1:]
		at += i + 1
		phrase := texts.PhraseOf(before)
		if (at == len(paragraph) || paragraph[at] <= ' ') && phrase.Contains(quotationCues) && !phrase.Contains(ruleHeadings) &&
			!phrase.Contains(texts.Cues{"i said", "my", "me", "when", "every", "each", "rule"}) {
			return paragraph[:at], true
		}
	}
}

func (h *Handoff) addInstructions(words string) {
	const most = 60
	for _, instruction := range instructionsIn(words) {
		h.Instructions = append(slices.DeleteFunc(h.Instructions, func(old string) bool { return old == instruction }), instruction)
		if len(h.Instructions) > most { // the first and the latest matter most
			h.Instructions = slices.Delete(h.Instructions, most/2, most/2+1)
		}
	}
}
