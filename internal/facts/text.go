package facts

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/agent"
	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
)

const longestPromise = 300

// passage reads the facts in running text. A value belongs to the one thing that its line, sentence or clause names, or that
// heads its list of fields. With any doubt it belongs to nothing: the words are quoted elsewhere, and a wrong owner would be a false fact.
type passage struct {
	set   *Set
	from  string
	step  int
	topic *Record // the thing that heads the lines, if one does
}

// read takes in a text. In a tool's text a subject holds until a blank line; then it is the call's again.
func (p *passage) read(text string) {
	subject, spoken := p.topic, isSpeaker(p.from)
	text = secret.Mask(text)
	lines := texts.Lines(text)
	if p.from != FromAgent { // an agent's code is its own work, but others paste records in fences
		lines = strings.Lines(withoutLogs(text, spoken))
	}
	heading := false // the last line announced a list
	for line := range lines {
		if line = strings.TrimSpace(line); line == "" && !heading || line != "" && spoken && !isField(line) {
			p.topic = subject
		}
		heading = spoken && strings.HasSuffix(strings.TrimRight(line, "*"), ":")
		wanders := spoken && len(slices.DeleteFunc(scan(line), func(v found) bool { return v.kind != id || parties.Has(v.label) })) > 1
		for sentence := range texts.Sentences(line) {
			if wanders {
				p.topic = nil
			}
			p.sentence(sentence)
		}
	}
}

// isField reports whether a line gives one property, as "- Total: $650.00" does under an order's id.
func isField(line string) bool {
	const mostWords = 3
	label, value, _ := strings.Cut(texts.WithoutBullet(line), ":")
	return strings.Trim(value, "* ") != "" && len(texts.Words(label)) <= mostWords
}

func (p *passage) sentence(text string) {
	doubts := texts.Cues{
		"other", "another", "also", "second", "both", "all", "combined", "together", "unlike", "except", "than", "budget", "balance",
		"ander*", "otro", "autre*", "另",
	}
	values, phrase := scan(text), texts.PhraseOf(texts.Head(text, 2*longestPromise))
	named := make([]*Record, len(values)) // the things that values can belong to
	var subjects []*Record
	for i, v := range values {
		if v.kind != id {
			continue
		}
		r := p.set.record(v.label, v.text, p.step)
		r.Discussed, r.NamedByUser = r.Discussed || isSpeaker(p.from), r.NamedByUser || p.from == FromUser && !texts.IsHash(r.ID)
		if !parties.Has(r.Kind) && !slices.Contains(subjects, r) {
			named[i], subjects = r, append(subjects, r)
		}
	}
	if len(subjects) > 0 {
		p.topic = subjects[0]
	}
	promisedOf := p.topic
	if len(subjects) > 1 && subjects[1].Kind == promisedOf.Kind || phrase.Contains(doubts) {
		promisedOf = nil
	}
	owners := slices.Repeat([]*Record{promisedOf}, len(values))
	if len(subjects) > 1 {
		owners = ownersByClause(values, named)
	}
	for i, v := range values {
		if v.kind != id {
			p.add(owners[i], Fact{Key: v.label, Value: v.text, kind: v.kind})
		}
	}
	if isPromise(text, phrase, p.from, values) {
		p.add(promisedOf, Fact{Key: string(promise), Value: texts.Clip(strings.ReplaceAll(text, "**", ""), longestPromise), kind: promise})
	}
	if len(subjects) > 1 || promisedOf == nil || texts.WordList("flight item product sku payment").Has(promisedOf.Kind) { // a part does not own the total
		p.topic = nil
	}
}

// ownersByClause gives each value the thing in its clause, if every clause with a thing has just one, and a value too.
func ownersByClause(values []found, named []*Record) []*Record {
	conjunctions := texts.Cues{"and", "but", "while", "or", "und", "y", "et"}
	owners := make([]*Record, len(values))
	for start, end := 0, 1; end <= len(values); end++ {
		if end < len(values) && !strings.ContainsAny(values[end].lead, ",;") && !texts.PhraseOf(values[end].lead).Contains(conjunctions) {
			continue
		}
		things := slices.DeleteFunc(slices.Clone(named[start:end]), func(r *Record) bool { return r == nil })
		if len(things) > 1 || len(things) == end-start {
			return make([]*Record, len(values))
		}
		for ; start < end; start++ {
			if len(things) == 1 {
				owners[start] = things[0]
			}
		}
	}
	return owners
}

func (p *passage) add(owner *Record, f Fact) {
	f.Step, f.From = p.step, p.from
	holder := p.set.recordOfValue[f.Value]
	isKnown := owner == nil && holder != nil && holder.Discussed && f.kind != link ||
		owner != nil && slices.ContainsFunc(owner.Facts, func(old Fact) bool { return old.Value == f.Value })
	switch {
	case p.from == FromAgent && isKnown:
		return // it repeats what it was told
	case owner == nil && isSpeaker(p.from):
		owner = p.set.general()
	case owner == nil:
		owner = p.set.record(p.from, "", p.step)
	}
	// Words are a poor key, so they replace a value only where they clearly mean the same one.
	sameThing := owner.ID != "" && (f.Key != string(f.kind) || f.kind == status)
	p.set.put(owner, f, func(old *Fact) bool {
		return sameThing && old.Key == f.Key && old.Step < f.Step && (isSpeaker(old.From) == isSpeaker(p.from) || f.kind == status || f.Key == "balance")
	})
}

// withoutLogs drops the stack frames and log lines in a text, and in what was spoken the whole of a paste that has any. A pasted record stays.
func withoutLogs(text string, spoken bool) string {
	var kept strings.Builder
	for _, passage := range agent.SplitPastes(text) {
		lines := slices.Collect(strings.Lines(passage.Text))
		others := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return texts.HasDigit(line) && agent.IsLogLine(strings.TrimSpace(line)) })
		if !spoken || !passage.Pasted || len(others) == len(lines) {
			kept.WriteString(strings.Join(others, ""))
		}
	}
	return kept.String()
}
