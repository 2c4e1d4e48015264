package learn

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/handoff"
	"github.com/winnow/winnow/internal/prose"
)

// mostScanned is how much of a message is searched for cues, in bytes.
const mostScanned = 8 << 10

// wordCount takes two characters of a script without spaces for a word.
func wordCount(text string) int {
	unspaced := 0
	for _, r := range text {
		if prose.IsUnspaced(r) {
			unspaced++
		}
	}
	return max(len(strings.Fields(text)), unspaced/2)
}

// statement returns the task in a request, without the template that a harness put around it.
func statement(request string) string {
	for _, tag := range []string{"pr_description", "issue_description", "problem_statement", "issue", "task", "user_query"} {
		if _, rest, found := strings.Cut(request, "<"+tag+">"); found {
			request, _, _ = strings.Cut(rest, "</"+tag+">")
			break
		}
	}
	for _, marks := range [][2]string{{"PR description:\n", "<instructions>"}, {"\nISSUE:\n", "\nINSTRUCTIONS:"}, {"NEW TASK DESCRIPTION ---------------------", "\n-----"}} {
		if _, rest, found := strings.Cut(request, marks[0]); found {
			request, _, _ = strings.Cut(rest, marks[1])
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(request, "\\\n", "\n"))
}

// wording returns a request without greetings, thanks and pasted output, but with the error in that.
func wording(request string) string {
	const courtesies = " can you help | could you help | can you assist | could you assist "
	const mostWords = 9 // a longer sentence says more than its courtesy
	request = withShortCode(request)
	words := handoff.WithoutPastes(request)
	var kept []string
	for sentence := range prose.Sentences(handoff.Opening(words, mostScanned)) {
		phrase := prose.PhraseOf(sentence)
		if courteous := phrase.Opens(" thank") || phrase.Opens(courtesies) && phrase.Has(" with that | with this "); !isSmallTalk(sentence) && (!courteous || wordCount(sentence) > mostWords) {
			kept = append(kept, sentence)
		}
	}
	text := strings.Join(kept, " ")
	if failure := errorLine(request); !strings.Contains(words, failure) {
		text = strings.Replace(text, "[output]", "["+failure+"]", 1)
	}
	return strings.TrimSpace(strings.TrimPrefix(text, "[output]"))
}

// withShortCode puts a short code block in line, where a command or a message is often the point, and marks the place of a long one.
func withShortCode(text string) string {
	const longest = 160
	parts := strings.Split(prose.Shorten(text, 2*mostScanned), "```")
	for i := 1; i < len(parts)-1; i += 2 {
		_, code, found := strings.Cut(parts[i], "\n")
		if !found {
			code = parts[i]
		}
		if parts[i] = " `" + strings.Join(strings.Fields(code), " ") + "`"; len(parts[i]) > longest {
			parts[i] = " [code]"
			if failure := errorLine(code); failure != "" {
				parts[i] = " `" + failure + "`"
			}
		}
		parts[i-1] = strings.TrimRight(parts[i-1], " \n")
	}
	return strings.Join(parts, "")
}

// errorLine returns the first line of a program's output that names an error, or "".
func errorLine(output string) string {
	for line := range strings.Lines(output) {
		if prose.Phrase(strings.ToLower(line)).Has("error:|panic:|fatal:|exception:") {
			return prose.Clip(line, longestError)
		}
	}
	return ""
}

// isSmallTalk is true of a request that asks for nothing: a greeting, thanks, assent or a check that the model answers.
func isSmallTalk(request string) bool {
	const (
		words = " hi hello hey thanks thank you very much so for your the help ok okay yes yeah yep no nope sure please go ahead on do it that that's all" +
			" continue proceed great good perfect nice cool bye goodbye stop how are doing is sounds looks fine try again let's output there claude "
		probes = " reply with exactly | reply with just | respond with exactly | say exactly "
	)
	head := prose.Head(request, longestProblem)
	return prose.PhraseOf(head).Opens(probes) || !slices.ContainsFunc(prose.Words(head), func(word string) bool { return !prose.Among(word, words) })
}

// isChore is true of a request only to commit or push, whose outcome the repository records.
func isChore(request string) bool {
	const mostWords = 10
	return wordCount(request) <= mostWords && prose.PhraseOf(request).Has(" commit | push ") && !prose.PhraseOf(request).Has(" why | fail| fix | error| how | what ")
}

func isProblem(request string) bool {
	const leastWords = 4
	return wordCount(request) >= leastWords && !isChore(request)
}

// leans reports whether a later request needs an earlier one to be understood.
func leans(request string) bool {
	const (
		alwaysLeans, neverLeans = 12, 60 // words
		openings                = " yes | yeah | no | ok | okay | sure | and | also | then | so | actually | thanks | thank you | great | hmm | oh | that | it | this | i'll | i understand | i appreciate | i see | alright | right | but "
	)
	n := wordCount(request)
	return n < alwaysLeans || n < neverLeans && (prose.PhraseOf(request).Opens(openings) || prose.PhraseOf(request).Has(" it | that | those | these | them | this | instead "))
}

// asksForReading is true of a question whose answer is soon out of date.
func asksForReading(request string) bool {
	const (
		mostWords = 25
		questions = " what | what's | how much | how many | where is | where's | is | check | get | latest "
		readings  = " weather | exchange rate | stock price | share price | news | my balance | account balance | in stock | order status | status of my | my order | what time "
	)
	phrase := prose.PhraseOf(prose.Head(request, longestProblem))
	return wordCount(request) <= mostWords && phrase.Opens(questions) && phrase.Has(readings)
}

// isStanding tells an instruction that outlasts its task from one that only shapes it.
func isStanding(instruction, request string) bool {
	const (
		lasting = " always | never | from now on | going forward | in future | in the future | at all times | whenever | every time | prefer | remember that | remember to | call me | address me |" +
			" niemals | immer | ab jetzt | nunca | siempre | a partir de ahora | jamais | toujours | désormais | всегда | никогда |始终|总是|以后|永远|禁止|务必|常に|必ず|항상|절대"
		forbidding = " don't | dont | do not | avoid | must not | stick to | reply in | answer in | respond in |不要|必须"
		choosing   = " not | instead of | rather than "
		// A wish about the matter at hand.
		wishes  = " i'd prefer | would prefer | i don't | i do not | we don't | for now | this time | that time "
		passing = " yet | right now | today | this | these | that one | it | them | anything | here "
		typed   = 600 // bytes; a longer request is a brief, and its prohibitions are part of the task
	)
	phrase := prose.PhraseOf(instruction)
	first, _ := utf8.DecodeRuneInString(instruction)
	switch {
	case strings.HasSuffix(instruction, ":") || !strings.Contains(request, instruction):
		return false
	case phrase.Has(wishes):
		return phrase.Has(" always | ever | from now on | going forward | in future | in the future | in general ")
	case len(request) > typed: // a lower-case start is the middle of a wrapped sentence
		return phrase.Has(lasting) && !unicode.IsLower(first)
	}
	return phrase.Has(lasting) || !phrase.Has(passing) && (phrase.Has(forbidding) || phrase.Has(" use ") && phrase.Has(choosing))
}

// substance returns what the agent said without its courtesies, questions and plans. A table becomes a line for each row.
func substance(reply string) string {
	const (
		courtesies = " let me | now let | let's | if you | feel free | would you | want me | do you want | should i | is there anything | thank you | thanks | you're welcome | you are welcome |" +
			" have a | safe travels | i apologize | please | could you | can you | i can help | i'd be happy | now i have | i now have | now i understand | now i see | i'm here | i'm glad | glad to | here's the summary | here's a summary | summary of changes "
		cheers = " perfect great excellent good done sure certainly summary ok okay absolutely "
	)
	var lines []string
	for line := range prose.Lines(withShortCode(reply)) {
		if strings.HasPrefix(line, "|") {
			cells := strings.FieldsFunc(line, func(r rune) bool { return r == '|' })
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			if line = strings.Join(cells, ", "); strings.Trim(line, "-:, ") == "" {
				lines = lines[:max(0, len(lines)-1)] // the titles
				continue
			}
		}
		var kept []string
		for sentence := range prose.Sentences(line) {
			words := prose.Words(sentence)
			if len(words) > 0 && (len(words) > 1 || !prose.Among(words[0], cheers)) && !isQuestion(sentence) && !prose.PhraseOf(sentence).Opens(courtesies) {
				kept = append(kept, sentence)
			}
		}
		if line = strings.ReplaceAll(strings.Join(kept, " "), "**", ""); line != "" {
			lines = append(lines, line)
		}
	}
	for i := 0; i < len(lines)-1; i++ { // items and headings run together on one line without this
		if !strings.ContainsAny(prose.Tail(lines[i], len("。")), ".:;!,。：") {
			lines[i] += ";"
		}
	}
	return strings.Join(lines, " ")
}

func isQuestion(sentence string) bool {
	sentence = strings.TrimRight(sentence, "*) ")
	return strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？")
}

// asksUser reports whether a short reply ends by asking, so that the next request is its answer.
func asksUser(reply string) bool {
	const longest = 1200 // bytes; a report's closing offer does not bind the user
	return len(reply) < longest && (strings.ContainsAny(prose.Tail(reply, longestTopic), "?？") || prose.PhraseOf(reply).Has(" please "))
}

// awaitsUser reports whether a reply is a step in a dialogue: it asks for details or consent, and has settled nothing.
func awaitsUser(reply, substance string) bool {
	const (
		needs = " please provide | please confirm | could you please | could you provide | can you provide | can you confirm | i'll need | i need your | i need the | i would need | i will need | please let me know which | please let me know your |" +
			" please let me know how | like to proceed | which option | please specify | please choose | please select "
		brief = 80 // bytes
	)
	return prose.PhraseOf(prose.Shorten(reply, mostScanned)).Has(needs) || isQuestion(reply) && len(substance) < brief
}

// deadEnds returns the sentences that say that something was tried in vain.
func deadEnds(remark string) (sentences []string) {
	const cues = " didn't help | did not help | didn't work | did not work | didn't fix | did not fix | made no difference | had no effect | i tried | made it worse |没有效果|没用|无效"
	for sentence := range prose.AllSentences(prose.Head(remark, mostScanned)) {
		if prose.PhraseOf(sentence).Has(cues) {
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}

// isDeed tells a call that does or tests something from one that looks something up or manages the session.
func isDeed(action handoff.Action) bool {
	const (
		looking = "git status|git diff|git log|git show|git branch|git add|git rev-|git ls-|git grep|git blame|git remote|git merge-base|gh |mkdir|chmod"
		verbs   = " get list search read find view fetch query lookup glob grep ls open scroll goto describe show retrieve screenshot snapshot "
	)
	if action.Program != "" {
		return !prose.Phrase(action.Program).Opens(looking)
	}
	return !action.OnFile && !isPlumbing(action.Tool) && !nameHas(action.Tool, verbs)
}

// isPlumbing is true of the tools with which an agent runs its own session.
func isPlumbing(tool string) bool {
	return tool == "exec" || tool == "SendMessage" || nameHas(tool, " think calculate task agent team ask plan skill wait stdin submit finish killshell output ")
}

// nameHas reports whether a word of a tool's name, or all of it, is in the list.
func nameHas(tool, list string) bool {
	var spaced strings.Builder
	for _, r := range tool {
		if unicode.IsUpper(r) || !unicode.IsLetter(r) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return slices.ContainsFunc(append(strings.Fields(spaced.String()), strings.ToLower(tool)), func(word string) bool { return prose.Among(word, list) })
}

// isInstructive tells a failure that says something about the work from a slip with the agent's own tools.
func isInstructive(action handoff.Action) bool {
	const slips = " request interrupted | sibling tool call | inputvalidationerror | cancelled parallel | aborted by user | requires approval | requested permissions "
	return !action.OnFile && !isPlumbing(action.Tool) && !prose.PhraseOf(action.Error).Has(slips)
}

// causeIn returns an error without the exit status that opens it.
func causeIn(failure string) string {
	if rest, found := strings.CutPrefix(failure, "Exit code "); found {
		return strings.TrimLeft(rest, "0123456789 ")
	}
	return failure
}
