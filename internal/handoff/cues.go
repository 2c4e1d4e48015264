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

// instructionsIn returns the sentences that tell the agent how to work from now on.
func instructionsIn(request string) (instructions []string) {
	const (
		// These count at the start of a clause, where they are commands and not remarks.
		commands = " always | never | don't | dont | do not | only | avoid | remember | keep | prefer | stop | ensure | no more | use only | under no | whenever | every time | " +
			"stick to | stick with | reply in | answer in | respond in | write in | call me | address me | important | rule | no new | without asking | ask me | ask before | use "
		anywhere = " from now on | going forward | in future | in the future | at all times | make sure | be sure to | you must | must not | must never | must always | must stay | must be | must remain |" +
			" should never | should always | you should not | you shouldn't | i prefer | i'd prefer | i would prefer | i don't want | i do not want | i only want | we don't want | we never | we always |" +
			" not allowed | is off limits | niemals | bitte nicht | bitte immer | bitte nur | auf keinen fall | ab jetzt | nunca | siempre | a partir de ahora | jamais | toujours |" +
			" désormais | всегда | никогда |不要|必须|始终|务必|禁止|常に|必ず|ないで|항상|절대"
		remarks = " never mind | don't know | more information | don't worry | don't think | don't understand | don't have | don't see | don't remember | only if | keep going | stop it | never came | never arrived | never received | never got "
		leads   = " please also and but just then ok okay oh note btw so now "
	)
	request = WithoutPastes(request)
	instructions = listedUnder(request, " rules | constraints | requirements | guidelines | conventions | always | never ")
	for sentence := range texts.AllSentences(request) {
		phrase := texts.PhraseOf(texts.Head(sentence, longestSentence))
		if len(sentence) > longestSentence || len(sentence) < 12 || strings.ContainsAny(sentence[len(sentence)-1:], "?:") || phrase.Has(remarks) || !isProse(sentence) {
			continue
		}
		commanding := phrase.Has(anywhere)
		for _, clause := range strings.FieldsFunc(sentence, func(r rune) bool { return strings.ContainsRune(",;:(—", r) }) {
			words := texts.Words(clause)
			for len(words) > 0 && texts.Among(words[0], leads) {
				words = words[1:]
			}
			commanding = commanding || len(words) > 1 && !strings.HasSuffix(words[1], "ed") && texts.Phrase(" "+strings.Join(words, " ")+" ").Opens(commands)
		}
		if commanding {
			instructions = append(instructions, sentence)
		}
	}
	return instructions
}

// listedUnder returns the items of the lists whose headings hold one of the cues.
func listedUnder(text, cues string) (items []string) {
	listing := false
	for line := range texts.Lines(text) {
		switch item := texts.WithoutBullet(line); {
		case line == "":
		case line[0] == '#' || strings.HasSuffix(strings.TrimRight(line, "*"), ":") || strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**"):
			listing = texts.PhraseOf(line).Has(cues)
		case listing && item != line && item != "":
			items = append(items, gist(item, longestSentence))
		default:
			listing = false
		}
	}
	return items
}

// WithoutPastes puts Pasted in place of the paragraphs of a request that are a program's output, unless that is all of it.
func WithoutPastes(request string) string {
	var kept []string
	for paragraph := range strings.SplitSeq(texts.Shorten(request, mostScanned), "\n\n") {
		lines := strings.Split(paragraph, "\n")
		isOutput := func(line string) bool { return !isProse(texts.WithoutBullet(strings.TrimSpace(line))) }
		first := slices.IndexFunc(lines, isOutput)
		if first >= 0 && (slices.ContainsFunc(lines[first+1:], isOutput) || strings.Contains(lines[first], "❯")) {
			lines = append(lines[:first], Pasted)
		}
		if text := strings.Join(lines, "\n"); text != Pasted || len(kept) == 0 || !strings.HasSuffix(kept[len(kept)-1], Pasted) {
			kept = append(kept, text)
		}
	}
	if len(kept) == 1 && kept[0] == Pasted {
		return texts.Head(request, longestSubject)
	}
	return strings.Join(kept, "\n\n")
}

// isProse tells a sentence from a line of pasted code or output.
func isProse(sentence string) bool {
	head, _, _ := strings.Cut(sentence, " ")
	return !strings.ContainsAny(head, "[{}<=$❯│") && !strings.HasSuffix(head, `":`) && strings.Count(head, ":") < 2 && !strings.Contains(sentence, "   ") && !strings.HasSuffix(sentence, "{") && !strings.HasSuffix(sentence, ";") &&
		!texts.Among(strings.ToLower(head), " error: warning: fatal: hint: remote: panic: usage: ")
}

// findingsIn returns the sentences that state a result or a decision, and whether one is likely to matter after the turn.
func findingsIn(text string) (findings string, lasting bool) {
	const (
		causes = " root cause | the cause | caused by | the culprit | the bug is | the problem is | the issue is | the real issue | the real problem | turns out | " +
			"i decided | we decided | decision | i chose | i'll go with | going with | ruled out | ursache | la causa |原因"
		results = " found | confirmed | because | instead of | rather than | fixed | pass | passes | passed | passing | fails | failing | is done | are done | complete | " +
			"committed | merged | works | already | doesn't | does not | isn't | is not | refunded | booked | cancelled | the fix "
		plans = " let me | let's | now let | i'll | i will | i'm going | now i | next | checking | running "
	)
	var kept []string
	for sentence := range texts.AllSentences(texts.Head(text, mostScanned)) {
		phrase := texts.PhraseOf(sentence)
		strong := phrase.Has(causes) && !phrase.Opens(" let me | now let ")
		if len(sentence) >= 25 && (strong || !strings.HasSuffix(sentence, ":") && phrase.Has(results) && !phrase.Opens(plans) && !phrase.Has(" let me | will | to ensure | next step ")) {
			kept, lasting = append(kept, sentence), lasting || strong
		}
	}
	return strings.Join(kept, " "), lasting
}

// openItemsIn returns what a reply asks of the user or says is left.
func openItemsIn(reply string) (items []string) {
	const (
		most = 8
		left = " still need| still to | not yet | haven't yet | remains to | left to do | next step| todo | did not run | didn't run | couldn't | could not | waiting for | waiting on | " +
			"you'll need to | please send | please confirm | please provide | let me know if you want "
	)
	reply = texts.Tail(reply, mostScanned)
	items = listedUnder(reply, left+"| to do | remaining | open item| open question| follow up")
	for sentence := range texts.AllSentences(reply) {
		asks := strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？")
		heads := strings.HasSuffix(sentence, ":") || strings.HasSuffix(sentence, "**")
		if len(sentence) > 20 && !heads && (asks || texts.PhraseOf(sentence).Has(left)) {
			if item := gist(sentence, longestSentence); !slices.ContainsFunc(items, func(listed string) bool { return strings.Contains(listed, item) }) {
				items = append(items, item)
			}
		}
	}
	return items[max(0, len(items)-most):]
}

// withOneLiners turns a fenced block of one line, which is often the answer itself, into inline code.
func withOneLiners(text string) string {
	parts := strings.Split(text, "```")
	for i := 1; i < len(parts); i += 2 {
		if _, code, _ := strings.Cut(strings.TrimSpace("."+parts[i]), "\n"); code != "" && !strings.Contains(code, "\n") {
			parts[i] = "`" + strings.TrimSpace(code) + "`"
		} else {
			parts[i] = "```" + parts[i] + "```"
		}
	}
	return strings.Join(parts, "")
}

// withoutLocalLinks leaves only the text of Markdown's links to files.
func withoutLocalLinks(text string) string {
	parts := strings.Split(text, "](")
	for i := 1; i < len(parts); i++ {
		if target, rest, closed := strings.Cut(parts[i], ")"); closed && !strings.Contains(target, "://") && strings.ContainsAny(target, "/:") && !strings.Contains(target, " ") {
			parts[i] = "]" + rest
		} else {
			parts[i] = "](" + parts[i]
		}
	}
	return strings.Join(parts, "")
}

// gist puts text on one line of about n bytes, without its code, tables and markup.
func gist(text string, n int) string {
	var lines []string
	for line := range texts.Lines(withOneLiners(texts.Shorten(text, mostScanned))) {
		if strings.Trim(line, "-: ") != "" && line[0] != '|' {
			lines = append(lines, strings.TrimLeft(line, "# "))
		}
	}
	line := strings.Join(lines, " ")
	if line == "" {
		line = text
	}
	if cheer, rest, _ := strings.Cut(line, "! "); rest != "" && !strings.Contains(cheer, " ") {
		line = rest
	}
	return cut(texts.Clip(withoutLocalLinks(strings.ReplaceAll(line, "**", "")), 2*mostScanned), n)
}

// cut keeps a line's opening, where a report gives its result, and if there is room its end, where it asks or proposes.
func cut(line string, n int) string {
	const roomForEnd, ellipsis = 450, " … "
	if len(line) <= n+len(ellipsis) {
		return line
	}
	if n < roomForEnd {
		return texts.Clip(line, n)
	}
	return strings.Replace(texts.Shorten(line, n), texts.Gap, ellipsis, 1)
}
