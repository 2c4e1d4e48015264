package related

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"

	"github.com/winnow/winnow/internal/texts"
)

// Cues are for texts.Phrase, and lists for texts.Among.
const (
	changesOfSubject = " unrelated | new topic | different topic | another topic | change of topic | change of subject | off topic | switching gears | something else entirely |" +
		" completely different | different question | separate question | new task | different project | forget all | forget that | forget about | never mind all |" +
		" anderes thema | andere frage | otro tema | otra cosa | autre sujet | autre chose | другая тема |换个话题|另一个问题|別の話|別件"
	backReferences = " the above | as above | you just | we just | you said | you mentioned | you suggested | you wrote | you made | you changed | you added | you found | you did | did you | have you | were you |" +
		" we did | we discussed | we have done | we've done | so far | earlier | the same | as before | last time | the previous | the last one | the first one | the second one | the other | the rest |" +
		" again | instead | go ahead | go on | carry on | keep going | continue | proceed | what's next | what is next | what's left | undo | retry | still | your fix | your change| your suggestion | your answer |" +
		" dafür | dazu | damit | davon | daran | nochmal | noch einmal | weiter | rückgängig | lo mismo | lo anterior | de nuevo | otra vez | continúa | sigue | hazlo | arréglalo | la même chose | pareil | encore |" +
		" de novo | di nuovo | продолж| ещё раз | еще раз | этого | то же |继续|刚才|上面|这个|那个|它|同样|再试|为此|もっと|それ|これ|その|続け|さっき|先ほど|もう一度|그것|그거|계속|방금|다시"
	replies = " yes | yeah | yep | no | nope | but | sure | i understand | i see | well | hmm | sounds | i'd prefer | i would prefer | i'd rather | i was hoping | ja | nein | sí | oui | да | нет "
	// continuers open a next step, though a new subject may follow them too.
	continuers = " now | also | and | but | then | next | ok | okay | yes | yeah | yep | no | nope | great | good | nice | thanks | thank you | perfect | hmm | wait | actually | so | why | what about | how about | looks | lgtm |" +
		" jetzt | und | ja | nein | danke | ahora | y | sí | gracias | también | maintenant | et | oui | merci | agora | ora | теперь | да | нет | 现在| 然后| 好的| 再| 次に| では| はい| 이제"
	// openers start a request that stands on its own.
	openers = " write a | write an | write me | give me | make me | make a | create a | create an | draft | compose | plan a | plan my | tell me | recommend | suggest a | suggest some | explain | translate | help me |" +
		" what | what's | who | where | when | which | how | why do | why does the | why is the | why are | is | are | find me | list | summarize the | i need a | i want to learn | teach me | book a | design a | solve | convert |" +
		" schreib| erkläre | wie | was | escribe | dame | cuál | qué | cómo | écris | donne | quelle | quel | comment | напиши | как "
	// edits presuppose something to change.
	edits = " fix | add | remove | delete | rename | change | update | revert | move | use | make the | try | run | rerun | re run | check | verify | double check | apply | drop | replace | clean | simplify | shorten | split | merge |" +
		" commit | push | ship | finish | implement the | show me the | show the | open the | send the | cancel | switch | bump | handle | füge | ändere | entferne | behebe | añade | agrega | cambia | arregla | corrige | ajoute | supprime | добавь | исправь "
	emptyIts = " time is it | is it going | is it safe | is it true | is it possible | is it ok | is it legal | is it worth | is it better | is it normal | is it bad | does it take | will it rain | it mean to | it like to | it cost to | gibt es | spät ist es "

	pronouns        = " them those they they're that's its ones "
	underDiscussion = " approach fix change changes solution issue issues problem error errors bug result results output code function test tests branch pr commit diff file files answer option options " +
		"implementation draft summary suggestion findings comment comments review task tasks "
	writeUps    = " postmortem post mortem retrospective retro summary recap report writeup timeline handoff handover notes status update runbook ticket draft team brief "
	introducers = " a an my some our ein eine einen un una une "
	times       = " morning afternoon evening week weekend month year summer winter spring autumn fall days season monday tuesday wednesday thursday friday saturday sunday "

	softwareWork = " test tests lint linter commit push pr pull merge rebase branch diff changelog readme doc docs document build ci refactor bug error fail failur coverag coverage release deploy review " +
		"benchmark regress comment typo function flag log compil warn format code suite edge unit repo dependency pruebas テスト 测试 테스트 тесты "
	serviceWork = " refund order deliveri delivery receipt confirm cancel account invoice payment charge ship track address book ticket manager supervisor agent human label return fee status email money "

	commonWords = `i me my we our us you your he she his her it its they them their this that these those there here a an the some any all each every both no not none one two three other another
		and or but so if then than as because while of to in on at by for with from about into over under up down out off before after between without per via
		is are was were be been being am do does did done doing have has had can could will would shall should may might must don't doesn't didn't isn't can't won't i'm i'd i'll i've it's that's what's let's lets
		what which who whom where when why how many much more most less very too also just only now again still yet please thanks thank ok okay yes yeah hi hello hey well really actually quick quickly
		make get got give take go going come put let use try want need like know think see look show tell say ask help find keep write create add explain describe suggest recommend list work run start
		good great nice best better bad new old first last next same different short long small big simple easy thing things something anything way time day today tomorrow question mean means
		able seem seems either having actual kind bit least someone nothing believe understand appreciate would
		der die das den dem des ein eine einen einem und oder ist sind ich du mir mich wir sie es nicht mit für von zu im auf über wie was bitte jetzt auch noch kannst mach hinzu schreibe schreib
		el la los las un una unos de del al en con por para que qué es son se lo su mi y o cómo cuál favor ahora puedes escribe dame sobre
		le les une du des et ou est sont je tu vous moi pour sur dans avec quel quelle comment plaît maintenant peux écris
		и в на с не что как мне для по это теперь пожалуйста напиши`
)

var common = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(commonWords) {
		set[word] = true
	}
	return set
})

func isCommon(word string) bool { return common()[word] }

// topicWords returns the words that can tell a subject. Scripts without spaces give pairs of characters.
func topicWords(text string) (words []string) {
	for _, word := range texts.Words(text) {
		if word = strings.TrimSuffix(strings.Trim(word, "'"), "'s"); strings.ContainsFunc(word, texts.IsUnspaced) {
			words = appendUnspaced(words, word)
		} else if len(word) > 1 && !isCommon(word) && !unicode.IsDigit(rune(word[0])) {
			words = append(words, word)
		}
	}
	return words
}

func appendUnspaced(words []string, run string) []string {
	words = append(words, topicWords(strings.Map(func(r rune) rune {
		if texts.IsUnspaced(r) {
			return ' '
		}
		return r
	}, run))...)
	previous := rune(0)
	for _, r := range run {
		if !texts.IsUnspaced(r) || unicode.Is(unicode.Hiragana, r) || strings.ContainsRune("的了吗呢请我你一个是在和把给帮", r) {
			r = 0
		} else if previous != 0 {
			words = append(words, string([]rune{previous, r}))
		}
		previous = r
	}
	return words
}

const shortestStem = 3

// stemOf stems English, and cuts the ending off a long word of another alphabet.
func stemOf(word string) string {
	const longest = 6
	if utf8.RuneCountInString(word) == len(word) {
		return english.Stem(word, false)
	}
	runes := []rune(word)
	return string(runes[:min(len(runes), longest)])
}

// namesIn returns a text's identifiers and file names, but no product's: JavaScript and iPhone are plain words.
func namesIn(text string) (names []string) {
	const shortestCamel = 11
	for word := texts.NextWord(text, 0); word.Start < len(text); word = texts.NextWord(text, word.End) {
		name := text[word.Start:word.End]
		called := strings.HasPrefix(text[word.End:], "(") || strings.HasPrefix(text[word.End:], "`")
		if word.Form == texts.FileName && !texts.Among(strings.ToLower(name), " node.js next.js vue.js ") || word.Form == texts.Identifier && (called || len(name) >= shortestCamel || strings.Contains(name, "_")) {
			names = append(names, name)
		}
	}
	return names
}
