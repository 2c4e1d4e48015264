// Package facts collects the exact values of a case (ids, amounts, dates,
// statuses, promises) and carries them in a block that no summarizer rewrites.
package facts

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/secret"
	"github.com/winnow/winnow/internal/texts"
)

// The sources of a fact, other than a tool's name.
const (
	FromUser  = "user"
	FromAgent = "agent"
)

// mostPerRecord bounds a record, and with it the work of adding to one.
const mostPerRecord = 120

// Pin is a fact that the user gave, and that is never left out.
type Pin = struct{ Key, Value string }

// Fact is one value, and the step that it is true as of.
type Fact struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	Step  int    `json:"step"`
	From  string `json:"from"`

	kind kind
}

// isSpeaker reports whether a fact's source is the user or the agent, and not a tool.
func isSpeaker(from string) bool { return from == FromUser || from == FromAgent }

// Record is the facts of one thing. Those that belong to nothing have no Kind and no ID.
type Record struct {
	Kind string `json:"kind,omitempty"`
	ID   string `json:"id,omitempty"`
	// Discussed says that the user or the agent named it, or that a call was about it.
	Discussed bool `json:"discussed"`
	// NamedByUser says that the user named it. Such a thing outlasts any number of others that are looked up.
	NamedByUser bool   `json:"named_by_user"`
	Facts       []Fact `json:"facts"`

	step int // of the latest fact or mention
}

// Set is the facts of one conversation. The zero Set is empty and ready.
type Set struct {
	Pins    []Pin
	Records []*Record
	// StepsBefore is added to the history's step numbers, so that they go on
	// counting from the start of the conversation after earlier steps are cut.
	StepsBefore int
	Rules       []Rule
	// OnlyRules says to collect nothing but what the Rules ask for.
	OnlyRules bool

	evicted       int // exact values that a full record had no room for
	byID          map[string]*Record
	recordOfValue map[string]*Record // where each value that a tool gave is
}

// Pin adds pins, each in place of an earlier one with its key. Secrets in them are masked.
func (s *Set) Pin(pins ...Pin) {
	for _, pin := range pins {
		pin = Masked(pin)
		if i := slices.IndexFunc(s.Pins, func(p Pin) bool { return p.Key == pin.Key }); i >= 0 {
			s.Pins[i] = pin
		} else {
			s.Pins = append(s.Pins, pin)
		}
	}
}

// Masked returns a pin as a Set holds it.
func Masked(pin Pin) Pin { return Pin{pin.Key, mask(pin.Key, pin.Value)} }

// mask hides a value that is a secret by its shape or by its key.
func mask(key, value string) string {
	named := key + "="
	if strings.Trim(value, texts.Digits) == "" && texts.WordList("order tracking").Has(wordsOf(key)[0]) { // it may pass for a card's by chance
		return value
	}
	if masked, ok := strings.CutPrefix(secret.Mask(named+value), named); ok {
		return secret.Mask(masked)
	}
	return secret.Mask(value)
}

// KeepToolRecords drops what work on code is full of: links, hashes, and figures that came up in passing.
// It keeps promises, what rules asked for, and the things that a tool gave facts of.
func (s *Set) KeepToolRecords() {
	s.Records, s.byID = slices.DeleteFunc(s.Records, func(r *Record) bool {
		fromTool := r.ID != "" && slices.ContainsFunc(r.Facts, func(f Fact) bool { return !isSpeaker(f.From) && f.kind != link })
		r.Facts = slices.DeleteFunc(r.Facts, func(f Fact) bool { return s.worth(r, &f) != committed && (!fromTool || f.kind == link) })
		return len(r.Facts) == 0
	}), nil
}

// Len counts the pins, and the ids and other exact values that were found, but not the details that are kept beside them.
func (s *Set) Len() int {
	n := len(s.Pins) + s.evicted
	for _, r := range s.Records {
		if r.ID != "" {
			n++
		}
		for _, f := range r.Facts {
			if f.kind != detail {
				n++
			}
		}
	}
	return n
}

// identity tells records apart. Order 7 and customer 7 are two things, but A-4471 is one whatever it is called.
func identity(kind, id string) string {
	if id != "" && id[0] == '#' && len(id) < 7 {
		return id
	}
	if id = strings.TrimPrefix(id, "#"); len(id) < 5 || !texts.IsID(id) && strings.ToUpper(id) != id || strings.Trim(id, texts.Digits) == "" && len(id) < 8 {
		return kind + " " + id
	}
	return id
}

// record returns the record of a thing, which is new if need be.
func (s *Set) record(kind, id string, step int) *Record {
	if s.byID == nil {
		s.byID, s.recordOfValue = map[string]*Record{}, map[string]*Record{}
		for _, r := range s.Records {
			s.byID[identity(r.Kind, r.ID)] = r
		}
	}
	id = mask(kind+"_id", id)
	r := s.byID[identity(kind, id)]
	if r == nil {
		r = &Record{Kind: kind, ID: strings.Clone(id), Facts: []Fact{}}
		s.byID[identity(kind, r.ID)], s.Records = r, append(s.Records, r)
	} else if r.Kind == unknownKind {
		r.Kind = kind
	}
	r.step = max(r.step, step)
	return r
}

// general returns the record of the facts that belong to nothing.
func (s *Set) general() *Record {
	r := s.record("", "", 0)
	r.Discussed = true
	return r
}

// put adds a fact in place of those that it outdates.
func (s *Set) put(r *Record, f Fact, outdates func(old *Fact) bool) {
	f.Value = strings.Clone(mask(f.Key, f.Value))
	f.kind = kindOf(f.Key, f.Value)
	r.Facts = slices.DeleteFunc(r.Facts, func(old Fact) bool { return old.Key == f.Key && old.Value == f.Value || outdates(&old) })
	r.Facts, r.step = append(r.Facts, f), max(r.step, f.Step)
	if !isSpeaker(f.From) {
		s.recordOfValue[f.Value] = r
	}
	if len(r.Facts) > mostPerRecord {
		least := 0
		for i := range r.Facts {
			if s.worth(r, &r.Facts[i]) < s.worth(r, &r.Facts[least]) {
				least = i
			}
		}
		if r.Facts[least].kind != detail {
			s.evicted++
		}
		r.Facts = slices.Delete(r.Facts, least, least+1)
	}
}

func outdatesNothing(*Fact) bool { return false }

// keyOf makes a name safe to write without quotes.
func keyOf(name string) string {
	const longest = 48
	return strings.Map(func(r rune) rune {
		if isWordRune(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, strings.Clone(texts.Head(secret.Mask(name), longest)))
}
