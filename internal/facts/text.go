package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
)

const (
	longestPromise = 300
	mostIDsInText  = 12 // more make it a log or a listing
)

// contextKey is the key of the sentence that first named an id, where nothing else says what it is.
const contextKey = "context"

// passage reads the facts in running text.
type passage struct {
	set   *Set
	from  string
	step  int
	topic *Record // what the text has been about, if that is one thing
	// single says that the whole message names one thing, and listed that the line is a field under the topic.
	single, listed bool
}

// fromSpeaker reports whether the user or the agent said it, and not a tool.
func (p *passage) fromSpeaker() bool { return p.from == FromUser || p.from == FromAgent }

// read takes in a text. In a tool's text a subject holds until a blank line; then it is the call's again.
func (p *passage) read(text string) {
	subject, known := p.topic, len(p.set.Records)
	defer func() { p.markBulk(p.set.Records[known:], len(text)) }()
	p.single = p.fromSpeaker() && namesOneThing(text)
	lines := texts.Lines(text)
	if p.from != FromAgent { // an agent's code is its own work, but others paste records in fences
		lines = strings.Lines(text)
	}
	heading := false // the last line announced a list
	for line := range lines {
		line = strings.TrimSpace(line)
		p.listed = isField(line)
		if !p.single && (line == "" && !heading || line != "" && p.fromSpeaker() && !p.listed) {
			p.topic = subject
		}
		heading = p.fromSpeaker() && strings.HasSuffix(strings.TrimRight(line, "*"), ":")
		for sentence := range texts.Sentences(line) {
			p.sentence(sentence)
		}
	}
}

// markBulk sets aside the new ids of a log or a listing, and the hashes in one that somebody pasted.
func (p *passage) markBulk(records []*Record, size int) {
	if len(records) <= mostIDsInText && size < mostResultBytes {
		return
	}
	for _, r := range records {
		if r.ID != "" && (!p.fromSpeaker() || texts.IsHash(r.ID)) {
			r.bulk, r.Discussed = true, false
		}
	}
}

func (p *passage) sentence(text string) {
	values, phrase := scan(text), texts.PhraseOf(texts.Head(text, 2*longestPromise))
	if p.fromSpeaker() && !p.continues(phrase) {
		if topic := p.topic; p.single && !phrase.Contains(otherThings) { // an aside, such as an apology
			defer func() { p.topic = cmp.Or(p.topic, topic) }()
		}
		p.topic = nil
	}
	records, subjects := p.recordIDs(text, values)
	for i, v := range values {
		if v.kind != id {
			p.add(p.owner(text, values, records, subjects, i), Fact{Key: v.label, Value: text[v.start:v.end], kind: v.kind}, phrase)
		}
	}
	if len(values) == 1 && len(subjects) == 1 && p.fromSpeaker() && len(records[0].Facts) == 0 && len(text) > 2*len(records[0].ID) {
		p.set.put(records[0], Fact{Key: contextKey, Value: texts.Clip(strings.ReplaceAll(text, "**", ""), 2*longestDetail), Step: p.step, From: p.from},
			outdatesNothing)
	}
	if len(subjects) > 0 {
		if p.topic = records[subjects[0]]; slices.ContainsFunc(subjects, func(i int) bool { return records[i] != p.topic }) {
			p.topic = nil
		}
	}
	if isPromise(text, phrase, p.from, values) {
		owner := p.topic
		if len(subjects) > 1 { // it is the first thing's, unless a second of its kind shares it
			first := records[subjects[0]]
			if !slices.ContainsFunc(subjects, func(i int) bool { return records[i] != first && records[i].Kind == first.Kind }) {
				owner = first
			}
		}
		p.set.put(p.orGeneral(owner), Fact{
			Key: promise.String(), Value: texts.Clip(strings.ReplaceAll(text, "**", ""), longestPromise), Step: p.step,
			From: p.from,
		}, outdatesNothing)
	}
}

// recordIDs returns the record of each id among values, and which of them other values may belong to.
func (p *passage) recordIDs(text string, values []found) (records []*Record, subjects []int) {
	records = make([]*Record, len(values))
	var people []int
	for i, v := range values {
		if v.kind != id {
			continue
		}
		r := p.set.record(v.label, text[v.start:v.end], p.step)
		records[i], r.Discussed, r.NamedByUser = r, r.Discussed || p.fromSpeaker(), r.NamedByUser || p.from == FromUser && !texts.IsHash(r.ID)
		if parties.Has(r.Kind) {
			people = append(people, i)
		} else if !isContrasted(text[:v.start]) {
			subjects = append(subjects, i)
		}
	}
	if len(subjects) == 0 && p.topic == nil && !p.fromSpeaker() {
		return records, people
	}
	return records, subjects
}

// owner returns the thing that values[i] belongs to, or nil where the sentence leaves any doubt.
func (p *passage) owner(text string, values []found, records []*Record, subjects []int, i int) *Record {
	const mostValues = 40 // more are data, not a sentence
	if len(subjects) == 0 {
		if holder := p.set.recordOfValue[text[values[i].start:values[i].end]]; p.fromSpeaker() && holder != nil && holder.ID != "" && p.topic != nil &&
			!p.topic.holds(text[values[i].start:values[i].end]) {
			return nil // a tool gave it as another thing's
		}
		return p.topic
	}
	if len(values) > mostValues {
		return nil
	}
	joined := func(a, b int) bool { // no conjunction parts two neighbours
		between := text[values[a].end:values[b].start]
		return !strings.Contains(between, ";") && !texts.PhraseOf(between).Contains(texts.Cues{
			"and", "but", "while", "whereas", "or", "other", "another",
			"und", "y", "et",
		})
	}
	first, last := i, i
	for first > 0 && joined(first-1, first) {
		first--
	}
	for last+1 < len(values) && joined(last, last+1) {
		last++
	}
	near := slices.DeleteFunc(slices.Clone(subjects), func(s int) bool { return s < first || s > last })
	listed := len(subjects) > 1 && slices.ContainsFunc(subjects, func(s int) bool { // "A and B cost 5 and 6"
		return slices.Contains(subjects, s+1) && len(texts.Words(text[values[s].end:values[s+1].start])) < 3 && len(near) < len(subjects) &&
			(s == 0 || values[s-1].kind == id || joined(s-1, s) && s+2 < len(values))
	})
	switch {
	case listed:
		return nil
	case len(near) == 1:
		return records[near[0]]
	case len(near) == 0 && len(subjects) == 1 && !texts.PhraseOf(text).Contains(texts.Cues{"other", "another", "second"}):
		return records[subjects[0]]
	case len(near) == 0:
		return nil
	}
	// Several things in one clause: values follow their ids throughout, or lead them throughout.
	at, _ := slices.BinarySearch(near, i)
	switch leads, trails := near[0] > first, near[len(near)-1] < last; {
	case !leads && (at < 2 || near[at-2] != near[at-1]-1):
		return records[near[at-1]]
	case leads && !trails && (at+1 == len(near) || near[at+1] != near[at]+1):
		return records[near[at]]
	}
	return nil
}

func (p *passage) add(owner *Record, f Fact, phrase texts.Phrase) {
	f.Step, f.From = p.step, p.from
	holder := p.set.recordOfValue[f.Value]
	if p.from == FromAgent && (owner == nil && holder != nil && holder.Discussed && f.kind != link || owner != nil && owner.holds(f.Value)) {
		return // it repeats what it was told
	}
	if owner == nil && f.Key != f.kind.String() && phrase.Contains(texts.Cues{"correction", "i meant", "my mistake"}) {
		owner = p.set.onlyOneWith(f)
	}
	owner = p.orGeneral(owner)
	// Words are a poor key, so they replace a value only where they clearly mean the same one.
	corrects := p.from == FromUser && phrase.Contains(texts.Cues{
		"actually", "instead", "correction", "changed", "moved", "i meant", "is now", "sorry",
		"my new",
	}) ||
		p.from == FromAgent && f.Key != f.kind.String() && phrase.Contains(texts.Cues{"correction", "i meant", "is now", "my mistake", "revised"})
	sameThing := corrects || owner.ID != "" && (f.Key != f.kind.String() || f.kind == status)
	var withdrawn []string
	p.set.put(owner, f, func(old *Fact) bool {
		outdated := sameThing && old.Key == f.Key && old.Step < f.Step && (old.fromSpeaker() == p.fromSpeaker() || f.kind == status || f.Key == "balance")
		if outdated && corrects {
			withdrawn = append(withdrawn, old.Value)
		}
		return outdated
	})
	if p.from == FromAgent && phrase.Contains(future) { // a new promise takes the place of the one with the old figure
		owner.Facts = slices.DeleteFunc(owner.Facts, func(old Fact) bool {
			return old.kind == promise && old.From == FromAgent && slices.ContainsFunc(withdrawn, func(value string) bool { return texts.Mentions(old.Value, value) })
		})
	}
}

// onlyOneWith returns the record that a correction is about: the only recent one to have f's key from f's speaker.
func (s *Set) onlyOneWith(f Fact) (only *Record) {
	const recent = 50
	for _, r := range s.Records[max(0, len(s.Records)-recent):] {
		if slices.ContainsFunc(r.Facts, func(old Fact) bool { return old.Key == f.Key && old.From == f.From }) {
			if only != nil {
				return nil
			}
			only = r
		}
	}
	return only
}

// orGeneral returns owner, or without one the record of the source's values that belong to nothing.
func (p *passage) orGeneral(owner *Record) *Record {
	switch {
	case owner != nil:
		return owner
	case p.fromSpeaker():
		return p.set.general()
	}
	return p.set.record(p.from, "", p.step)
}
