package related

import "github.com/winnow/winnow/internal/texts"

// This file holds grammar: the words that tie a sentence to what came before it, whatever it is about.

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
	impersonalIts = texts.Cues{"time is it", "is it going to", "is it true", "is it possible", "does it take to", "does it mean to", "it cost to"}
	replies       = texts.Cues{
		"yes", "yeah", "yep", "no", "nope", "but", "sure", "i see", "i understand", "sounds", "looks", "ja", "nein", "sí", "oui", "да", "нет",
	}
	// edits presuppose something to change.
	edits = texts.Cues{
		"fix", "add", "remove", "delete", "rename", "change", "update", "revert", "move", "use", "try", "run", "rerun", "check", "verify", "apply",
		"drop", "replace", "clean", "simplify", "shorten", "split", "merge", "commit", "push", "ship", "finish", "cancel", "switch", "bump", "handle",
	}
	wishes = texts.Cues{"i need", "i want", "i'd like", "i would like", "help me"}
)

const (
	// announcementWords may stand beside a change of subject: "on a totally unrelated note".
	announcementWords texts.WordList = `a an on of for and now ok okay so quick totally completely entirely something note question task
		request one thing that this all about else`

	courtesies  texts.WordList = "please hi hello hey can could would you bitte"
	connectives texts.WordList = "now also and then next so ok okay thanks great good nice perfect hmm wait actually jetzt ahora maintenant теперь"
	pronouns    texts.WordList = "it it's its this these that that's those they they're them their ones eso esto ça cela isso это этого"
	times       texts.WordList = "morning afternoon evening week weekend month year summer winter spring autumn"
	// sharedContext speaks of the speaker's work or situation as known.
	sharedContext texts.WordList = "we we're we've we'll us our let's here anyone anything everyone else"
	pastTense     texts.WordList = "was were did went happened been"

	// askingWords open a question or an order.
	askingWords texts.WordList = `what what's who who's whom whose where when which why how is are do does did should
		write draft compose create make design invent draw give tell teach show explain describe define summarize summarise compare list name
		recommend suggest find plan book prepare translate convert solve calculate help`
	// vagueWords are no function words, but tell no subject either.
	vagueWords texts.WordList = `could would may might must shall let also yet really just much many please thanks ok okay yes hi hello
		get got take go going come put use try want need like know think see look say ask keep add work start
		good great nice best better bad new old first last next different short long small big simple easy quick
		one two three thing things something anything way time day today tomorrow question mean ll ve re don doesn didn isn`
)
