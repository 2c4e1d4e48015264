package strategy

import (
	"errors"
	"slices"

	"github.com/winnow/winnow/internal/facts"
	"github.com/winnow/winnow/internal/texts"
	"github.com/winnow/winnow/internal/transcript"
)

// leastCarried is the least room, in tokens, that case facts or a handoff are given.
const leastCarried = 400

// carryFacts adds the pins, and the case facts of what the window cut, to the first request.
func carryFacts(v *View) Proposal {
	options, cut := facts.Options{Rules: v.FactRules}, v.outsideWindow()
	if !v.PinsInSystem {
		options.Pins = v.Pins
	}
	if len(options.Pins)+len(cut) == 0 {
		return Proposal{}
	}
	for _, i := range cut {
		options.Limit += v.t.Blocks[i].Tokens
	}
	options.Limit = min(max(options.Limit/4, leastCarried), facts.DefaultLimit)

	at := slices.IndexFunc(v.t.Live, func(i int) bool { return isRequest(&v.t.Blocks[i]) && v.editable(i) })
	switch {
	case at >= 0:
		return v.addFacts(v.t.Live[at], cut, options)
	case len(options.Pins) > 0:
		return Proposal{Err: errors.New("the history has no user text to hold the pins; try --pins-in-system")}
	}
	return Proposal{}
}

// pinInSystem adds the pins to the last block of the system prompt, which leaves its cache breakpoints as they are.
func pinInSystem(v *View) Proposal {
	if !v.PinsInSystem || len(v.Pins) == 0 {
		return Proposal{}
	}
	last, options := transcript.None, facts.Options{Pins: v.Pins}
	for i, block := range v.t.LiveBlocks() {
		if v.t.Messages[block.Message].Role != transcript.System {
			break
		}
		if block.Kind == transcript.System && !block.Fixed {
			last = i
		}
	}
	if last != transcript.None {
		return v.addFacts(last, nil, options)
	}
	return Proposal{System: new(facts.Carry(v.t, "", nil, options))}
}

func (v *View) addFacts(i int, cut []int, options facts.Options) Proposal {
	old := v.t.Text(i)
	text := facts.Carry(v.t, old, cut, options)
	if text == old {
		return Proposal{}
	}
	return Proposal{Edits: []Edit{{Block: i, Rewrite: transcript.Rewrite{Text: text, KeepMedia: true}, MayGrow: true}}}
}

func (v *View) outsideWindow() (cut []int) {
	for _, i := range v.t.Live {
		if v.Window > 0 && v.change(i).name == Window {
			cut = append(cut, i)
		}
	}
	return cut
}

// ValuesCut counts the exact values that stood only in what the window cut, and those of them that case facts carry.
func (d *Draft) ValuesCut() (cut, carried int) {
	lost := map[texts.Key]bool{}
	for _, i := range d.outsideWindow() {
		for value := range texts.Values(d.t.Text(i)) {
			lost[texts.KeyOf(value)] = true
		}
	}
	if len(lost) == 0 {
		return 0, 0
	}
	forget := func(text string) {
		for value := range texts.Values(text) {
			delete(lost, texts.KeyOf(value))
		}
	}
	for _, i := range d.t.Live {
		if !d.plan.Removed[i] {
			forget(d.t.Text(i))
		}
	}
	cut = len(lost)
	for i, c := range d.changes {
		if c.name == Facts {
			forget(d.Text(i))
		}
	}
	return cut, cut - len(lost)
}
