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

// synonyms has, on each line, words that people use for one another when they
// speak of software and of customer service. It widens queries, and is not in
// the index, so it can change without a new schema version.
const synonyms = `error exception failure fault crash panic traceback
bug defect fault regression
fail break crash
fix repair resolve solve patch correct
wrong incorrect invalid bad
missing absent lack omit lose
slow latency sluggish lag performance
fast quick speed performance
hang freeze stall stuck deadlock timeout
flaky intermittent sporadic unreliable
memory ram oom heap
delete remove drop erase purge
duplicate twice double repeat
change modify edit alter update switch
create generate make
start launch boot startup
stop halt terminate kill abort
restart reboot relaunch
revert rollback undo restore
upgrade bump update
install setup
deploy release ship rollout publish
build compile
test spec
check verify validate confirm
config configuration settings option
env environment
prod production
db database sql postgres postgresql mysql sqlite
repo repository codebase
dir directory folder
doc docs documentation readme manual
dependency package library module
function func method
argument arg parameter param flag option
auth authentication login signin logon
permission access authorization privilege
password credential passphrase
certificate cert tls ssl
url link address endpoint
k8s kubernetes
js javascript script
css stylesheet styling
html markup
comment remark note
title heading header
mutex lock
ts typescript
py python
go golang
ci pipeline workflow
cli terminal shell console
ui interface frontend
image picture photo screenshot
chart graph plot diagram
show display render print
parse decode deserialize
encode serialize marshal
empty blank null nil none
string text
number integer numeric digit
list array
dict dictionary map
concurrent parallel async thread race
limit cap quota maximum throttle
big large huge
small tiny short
search find lookup query
save store persist
fetch download retrieve
sort order rank
format style lint
indent indentation tabs whitespace
prefer like favor preference
customer client shopper
buy purchase order
refund reimburse repay return
exchange swap replace
cancel revoke
damage break defective faulty
delivery shipment shipping parcel package
delay late
pay payment charge billing invoice
price cost fee fare
discount coupon voucher
booking reservation
flight trip plane airline
baggage bag luggage suitcase
passenger traveler
phone mobile cell
email mail
item product
hide conceal invisible unlisted
suppress silence ignore mute disable
command subcommand cmd
changelog release news
duration interval timedelta elapsed
dump serialize export
round truncate precision
enable activate toggle
review audit inspect
refactor restructure rewrite simplify
rename move relocate
warning alert notice
retry reattempt backoff
sync mirror replicate
webpage page site website
color colour`

var synonymTerms = sync.OnceValue(func() map[string][]string {
	related, stems := map[string][]string{}, stemmer{}
	for line := range strings.Lines(synonyms) {
		var terms []string
		for word := range strings.FieldsSeq(line) {
			terms = append(terms, stems.term(word))
		}
		for _, term := range terms {
			related[term] = append(related[term], terms...)
		}
	}
	return related
})
