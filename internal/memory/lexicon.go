package memory

import (
	"strings"
	"sync"
)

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
