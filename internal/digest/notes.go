package digest

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/tokens"
)

// shortestTopic is the length from which a plain word of the user's may say what the task is about.
const shortestTopic = 5

// Notes is what is known of a transcript's values: where they are visible, and
// how likely each is to be needed. It can be kept up as a transcript grows.
type Notes struct {
	tokenizer tokens.Tokenizer
	index     map[texts.Key]valueID
	values    []value
	stems     map[uint16]stem
	topics    map[uint32]valueID // the user's plain words
	step      int32              // the latest
	result    int32              // counts the results that were read
}

type valueID uint32

// value is what is known of an exact value, or of a plain word of the user's.
type value struct {
	visible             int32 // how often it stands in text that stays
	lastResult          int32
	firstStep, lastStep int32 // of the results that it stood in
	mentioned           int32 // 1 more than the step when the user or agent last wrote it, or 0
	weight              float32
	proximity           float32 // from 0 to 1: how close it has stood to something that was mentioned
	smallestResult      uint16  // the fewest values in a result that has it
	results, lines      uint16
	stems               [3]uint16 // the first of the words that make it up, or 0
	traits              trait
	spelling            spelling
}

// stem is a word within identifiers, such as "parse" in parseRefs.
type stem struct {
	values    int32   // how many have it
	mentions  float32 // of those, how many were mentioned, each counting less as it ages
	updatedAt int32
}

// NewNotes starts on a transcript.
func NewNotes(tokenizer tokens.Tokenizer) *Notes {
	untracked := value{visible: math.MaxInt32 / 2, spelling: topic} // has the id 0, which stands for all that there is no room for
	return &Notes{tokenizer: tokenizer, index: map[texts.Key]valueID{}, topics: map[uint32]valueID{}, stems: map[uint16]stem{}, values: []value{untracked}}
}

// Clone returns a copy that can be added to without changing n.
func (n *Notes) Clone() *Notes {
	clone := *n
	clone.index, clone.stems, clone.topics = maps.Clone(n.index), maps.Clone(n.stems), maps.Clone(n.topics)
	clone.values = slices.Clone(n.values)
	return &clone
}

func (n *Notes) id(text string, word texts.Word) valueID {
	key := texts.KeyOf(text[word.Start:word.End])
	id, known := n.index[key]
	if !known && len(n.values) < mostValues {
		id = valueID(len(n.values))
		v := value{spelling: spellingOf(text[word.Start:word.End], word.Form), smallestResult: math.MaxUint16}
		if v.spelling != opaque {
			v.stems = stemsOf(text[word.Start:word.End])
		}
		for _, key := range v.stems {
			if s := n.stems[key]; key != 0 {
				s.values++
				n.stems[key] = s
			}
		}
		n.index[key], n.values = id, append(n.values, v)
	}
	return id
}

// Mention notes text that the user or the agent wrote, which stays visible.
func (n *Notes) Mention(text string, step int, byUser bool) {
	n.step = max(n.step, int32(step))
	for word := texts.NextWord(text, 0); word.Start < len(text); word = texts.NextWord(text, word.End) {
		if word.Form != texts.Plain {
			v := &n.values[n.id(text, word)]
			n.mentionStems(v, int32(step))
			v.visible, v.mentioned = v.visible+1, int32(step)+1
		} else if byUser && word.End-word.Start >= shortestTopic {
			key := topicKey(text[word.Start:word.End])
			if _, known := n.topics[key]; !known && len(n.values) < mostValues {
				n.topics[key] = valueID(len(n.values))
				n.values = append(n.values, value{visible: 1, spelling: topic})
			}
			n.values[n.topics[key]].mentioned = int32(step) + 1
		}
	}
}

// mentionStems counts a mention of a value for its stems. Each value adds at most 1, so only what has decayed is added again.
func (n *Notes) mentionStems(v *value, step int32) {
	renewed := float32(1)
	if v.mentioned > 0 {
		renewed -= decay(step + 1 - v.mentioned)
	}
	for _, key := range v.stems {
		if s := n.stems[key]; key != 0 && renewed > 0 {
			s.mentions, s.updatedAt = s.mentions*decay(step-s.updatedAt)+renewed, step
			n.stems[key] = s
		}
	}
}

// Show notes other text that stays visible.
func (n *Notes) Show(text string) { n.changeVisibility(text, 1) }

// Hide takes back Show, Mention or a digest, for text that is no longer visible.
func (n *Notes) Hide(text string) { n.changeVisibility(text, -1) }

func (n *Notes) changeVisibility(text string, times int32) {
	for word := texts.NextWord(text, 0); word.Start < len(text); word = texts.NextWord(text, word.End) {
		if word.Form != texts.Plain {
			v := &n.values[n.id(text, word)]
			v.visible = max(0, v.visible+times)
		}
	}
}

// topicKey is the same for a word in any case and with most endings.
func topicKey(word string) uint32 {
	key := uint32(0)
	for i := range shortestTopic + 1 {
		key *= 37
		if i < len(word) && (i < len(word)-1 || word[i] != 's') {
			key += uint32(word[i] | 0x20)
		}
	}
	return key
}

// collect gives a document's last unit the values and topics in its text.
func (n *Notes) collect(d *document, text string, traits trait) {
	const lookBack = 32 // for a repeat within the unit, which keeps a huge one linear
	first := len(d.values)
	for word := texts.NextWord(text, 0); word.Start < len(text); word = texts.NextWord(text, word.End) {
		id, found := valueID(0), word.Form != texts.Plain
		if found && d.isJSON && word.Form == texts.Identifier && word.Start == 1 && strings.HasPrefix(text[word.End:], `":`) {
			continue // a field's name comes with its value, and is no reason to keep that
		}
		if found {
			id = n.id(text, word)
		} else if word.End-word.Start >= shortestTopic && len(n.topics) > 0 {
			id, found = n.topics[topicKey(text[word.Start:word.End])]
		}
		if !found || slices.Contains(d.values[max(first, len(d.values)-lookBack):], id) {
			continue
		}
		v := &n.values[id]
		if v.lastResult != n.result {
			v.lastResult, v.results = n.result, increment(v.results)
		}
		if v.lines == 0 {
			v.firstStep = int32(d.Step)
		}
		v.lines, v.lastStep = increment(v.lines), int32(d.Step)
		v.traits |= traits | traitsAt(text, word, traits)
		d.values = append(d.values, id)
	}
	d.units[len(d.units)-1].valuesEnd = uint32(len(d.values))
}

// traitsAt returns the traits that a word has from the characters beside it.
func traitsAt(text string, word texts.Word, line trait) (traits trait) {
	if line&comment == 0 {
		traits = uncommented
	}
	if word.End < len(text) && text[word.End] == '(' {
		traits |= called
	}
	return traits
}

// increment adds 1, up to the largest number that fits.
func increment(n uint16) uint16 { return n + min(1, math.MaxUint16-n) }
