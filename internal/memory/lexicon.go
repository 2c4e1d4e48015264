package memory

import (
	"strings"
	"sync"

	"github.com/kljensen/snowball/english"
)

// irregular has a word, and then the forms of it that a stemmer cannot trace.
const irregular = `break broke broken
build built
buy bought
choose chose chosen
find found
freeze froze frozen
hang hung
hide hid hidden
index indices
keep kept
lose lost
pay paid
run ran
send sent
throw threw thrown
write wrote written`

var baseForms = sync.OnceValue(func() map[string]string {
	bases := map[string]string{}
	for line := range strings.Lines(irregular) {
		forms := strings.Fields(line)
		for _, form := range forms[1:] {
			bases[form] = forms[0]
		}
	}
	return bases
})

func baseForm(word string) string {
	if base, ok := baseForms()[word]; ok {
		return base
	}
	return word
}

// isStopWord is true of a word that says nothing of a query's subject.
func isStopWord(word string) bool {
	switch word {
	case "could", "would", "might", "must", "shall", "please", "thanks", "also", "let", "us", "ll", "ve", "re", "m", "d",
		"didn", "doesn", "isn", "wasn", "aren", "won", "hi", "hello", "ok", "okay",
		"怎么", "什么", "如何", "为什", "我们", "你们", "这个", "那个", "一个", "一下", "可以", "是否", "帮我":
		return true
	}
	return english.IsStopWord(word)
}

// particles are the characters of Chinese grammar. A pair with one in it is seldom a word.
const particles = "的了是在和与吗呢吧啊把被我你他她它们这那请么就都也很"

// vague words help to rank, but sharing one does not make a record bear on a request.
const vague = `add always another back change check code continue create day done explain file find first fix get give go
good help issue keep know last like look make need never new next one problem proceed project put really run say see set show
simply something start still sure take tell thing think time today try two update use user want way work write yes`

var vagueTerms = sync.OnceValue(func() map[string]bool {
	terms, stems := map[string]bool{}, stemmer{}
	for word := range strings.FieldsSeq(vague) {
		terms[stems.term(word)] = true
	}
	return terms
})
