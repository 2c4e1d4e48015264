package texts

import (
	"cmp"
	"strings"
	"sync"
	"unicode"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

// WithoutAccents also turns full-width letters and ligatures into plain ones.
func WithoutAccents(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f || unicode.Is(unicode.Variation_Selector, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(text)))
}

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

// Stem returns what the forms of an English word in lower case have in common. Memory stores hold these, as they do Terms.
func Stem(word string) string { return english.Stem(BaseForm(word), true) }

// BaseForm undoes an irregular inflection. It is much quicker than Stem, which after that changes only an ending.
func BaseForm(word string) string { return cmp.Or(baseForms()[word], word) }

// IsStopWord is true of a word that says nothing of a query's subject.
func IsStopWord(word string) bool {
	switch word {
	case "could", "would", "might", "must", "shall", "please", "thanks", "also", "let", "us", "ll", "ve", "re", "m", "d",
		"didn", "doesn", "isn", "wasn", "aren", "won", "hi", "hello", "ok", "okay",
		"怎么", "什么", "如何", "为什", "我们", "你们", "这个", "那个", "一个", "一下", "可以", "是否", "帮我":
		return true
	}
	return english.IsStopWord(word)
}
