package related

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/texts"
)

// These are grammar: the words that tie a sentence to what came before it, or cut it off, whatever it is about.
var (
	changesOfSubject = texts.Cues{
		"unrelated", "new topic", "new subject", "different topic", "different subject", "another topic", "off topic",
		"change of topic", "change of subject", "changing the subject", "changing topic*", "switching topic*", "switching gears",
		"something else entirely", "completely different", "different project", "forget all", "forget everything",
		"anderes thema", "neues thema", "otro tema", "autre sujet", "outro assunto", "другая тема", "换个话题", "別の話", "別件",
	}
	backReferences = texts.Cues{
		"above", "earlier", "so far", "as before", "last time", "the same", "the previous", "the other", "the rest", "again", "instead", "still",
		"you just", "you said", "you mentioned", "you suggested", "you wrote", "you made", "you found", "you did", "did you", "have you",
		"your", "go ahead", "go on", "carry on", "keep going", "continue", "proceed", "undo", "retry",
		"dafür", "dazu", "damit", "davon", "nochmal", "weiter", "lo mismo", "de nuevo", "otra vez", "continúa", "sigue",
		"la même chose", "encore", "продолж*", "ещё раз",
		"继续", "刚才", "上面", "这个", "那个", "它", "それ", "これ", "その", "続け", "さっき", "그것", "그거", "계속", "방금",
	}
	pronouns    = texts.Cues{"it", "it's", "its", "this", "these", "that", "that's", "those", "they", "them", "eso", "esto", "ça", "cela", "isso", "это", "этого"}
	connectives = texts.Cues{"now", "also", "and", "then", "next", "but", "yes", "no", "ok", "okay", "jetzt", "ahora", "maintenant", "теперь"}
)

// cutAnnouncement removes an opening clause that only says that the subject changes. "Unrelated tests fail" is none.
func cutAnnouncement(text string) (rest string, found bool) {
	const (
		mostClauses                = 2 // "Thanks. New topic: …"
		beside      texts.WordList = `a an on of for and now ok okay so quick totally completely entirely something note question task request
			one thing that this all about else`
	)
	rest = strings.Replace(text, " - ", " – ", 1)
	for range mostClauses {
		end := strings.IndexAny(rest, ":,.;!—–\n：，。")
		if end < 0 {
			break
		}
		_, size := utf8.DecodeRuneInString(rest[end:])
		clause := texts.PhraseOf(rest[:end])
		cue := clause.Find(changesOfSubject)
		others := texts.Words(strings.Replace(string(clause), cue, "", 1))
		if rest = rest[end+size:]; cue != "" && !slices.ContainsFunc(others, func(word string) bool { return !beside.Has(word) }) {
			return rest, true
		}
	}
	return text, false
}

// referenceIn returns the words that point at something outside a request, or "". After a change of subject, a pronoun is taken to mean the new one.
func referenceIn(text string, changesSubject bool) string {
	phrase := texts.PhraseOf(text)
	if cue := phrase.Find(backReferences); cue != "" || changesSubject {
		return cue
	}
	if cue := phrase.Find(pronouns); cue != "" || !phrase.StartsWith(connectives) {
		return cue
	}
	return texts.Words(text)[0]
}

// namesIn returns a text's ids, identifiers and file names, but no product's name: JavaScript and iPhone are plain words.
func namesIn(text string) (names []string) {
	const shortestCamelCase, most = 11, 32
	for value, form := range texts.WholeValues(text) {
		isProduct := form == texts.Identifier && len(value) < shortestCamelCase && !strings.Contains(value, "_")
		if !isProduct && len(names) < most && !slices.Contains(names, value) {
			names = append(names, value)
		}
	}
	return names
}

// topicsOf returns the words that can tell a request's subject, by their stems. Scripts without spaces give pairs of characters.
func topicsOf(text string) map[string]string {
	topics := map[string]string{}
	for term, kind := range texts.Terms(text) {
		if !texts.IsStopWord(term) && (kind == texts.Pair || kind == texts.Whole && len(term) > 1 && !texts.IsDigit(term[0])) {
			topics[texts.Stem(term)] = term
		}
	}
	return topics
}
